import subprocess
import sys

import duckdb
import numpy as np
import pytest

from kotokura.etl.analogy.run import run_analogies
from kotokura.etl.corpus.load import load_text
from kotokura.etl.vectors.settings import TrainingSettings
from kotokura.etl.vectors.train import train
from kotokura.warehouse import KotokuraError, KotokuraWarning, Step, Warehouse, definitions, schema
from tests.samples import add_model, add_pairs

QUICK = TrainingSettings(epochs=1, dimensions=8)


@pytest.fixture
def filled(warehouse, file):
    load_text(warehouse, [file("猫と犬と鳥と魚。" * 9, "a.txt")])
    train(warehouse, "trained", QUICK)
    add_model(warehouse, "imported", "猫犬鳥魚", np.eye(4))
    add_pairs(warehouse, "p", ["猫犬", "鳥魚"])
    run_analogies(warehouse)
    return warehouse


def test_the_same_input_is_reused_and_other_input_needs_replace(filled, file):
    assert load_text(filled, [file("猫と犬と鳥と魚。" * 9, "moved.txt")]).reused
    assert train(filled, "trained", QUICK).reused
    with pytest.raises(KotokuraError, match=r"epochs 1, not 2.*--replace"):
        train(filled, "trained", TrainingSettings(epochs=2, dimensions=8))
    with pytest.raises(KotokuraError, match="--replace"):
        load_text(filled, [file("別の文。", "a.txt")])


def test_replacing_drops_what_was_computed_from_it_and_no_more(filled, file):
    outcome = load_text(filled, [file("別の文。", "a.txt")], replace=True)
    assert outcome.dropped == (
        "corpus",
        "model trained",
        "analogies trained/p/3cosadd",
        "analogies trained/p/neighbour",
        "analogies trained/p/placebo",
    )
    for view in ("vectors", "analogy_results"):
        assert filled.column(f"SELECT DISTINCT model FROM {view}") == ["imported"]


def test_a_step_records_how_it_was_made(filled):
    [step] = filled.records("FROM steps WHERE name = 'trained'")
    assert (step["seed"], step["needs"]) == (1, [filled.find("corpus", "corpus")])
    assert '"epochs": 1' in step["settings"]
    assert '"unidic-lite": "1.0.8"' in step["versions"]
    assert step["seconds"] > 0


def test_a_failing_step_changes_nothing(filled):
    def work(_):
        filled.connection.execute("DELETE FROM words")
        raise KeyboardInterrupt

    before = [filled.rows(f"FROM {table}") for table in ("steps", "words", "vectors")]
    with pytest.raises(KeyboardInterrupt):
        filled.run(Step("model", "trained"), work, replace=True)
    assert [filled.rows(f"FROM {table}") for table in ("steps", "words", "vectors")] == before


def test_dropping_frees_space_and_keeps_the_users_own_objects(warehouse):
    add_model(
        warehouse, "big", map(str, range(20_000)), np.random.default_rng(1).random((20_000, 100))
    )
    warehouse.connection.execute(
        "CREATE TABLE mine AS SELECT step_id FROM steps; CREATE VIEW my_view AS FROM mine;"
        "CREATE MACRO twice(x) AS 2 * x; DROP VIEW gold_standard; CHECKPOINT"
    )
    warehouse.close()
    size = warehouse.path.stat().st_size
    with Warehouse.open(warehouse.path, write=True) as again:
        again.drop([again.find("model", "big")])
    assert warehouse.path.stat().st_size < size / 2
    with Warehouse.open(warehouse.path) as again:
        assert again.rows("SELECT twice(step_id) FROM my_view") == [(2,)]
        assert again.query("FROM gold_standard").is_empty()
        assert (
            again.value("SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal")
            == "v1.4.0+"
        )


def test_views_are_recreated_only_when_they_have_changed(warehouse):
    def oid():
        return warehouse.value("SELECT view_oid FROM duckdb_views() WHERE view_name = 'findings'")

    before = oid()
    assert not warehouse.path.with_suffix(".duckdb.wal").exists()
    warehouse.connection.execute("CREATE OR REPLACE VIEW tokens AS SELECT 1")
    with pytest.warns(KotokuraWarning, match="Yours is now named my_tokens"):
        schema.update(warehouse.connection, len(definitions.migrations()))
    assert oid() != before
    assert warehouse.rows("FROM my_tokens") == [(1,)]
    assert "word" in warehouse.query("FROM tokens").columns


def old_file(path, version):
    """As the release with that many migrations left it, with a row in every table."""
    fillers = {"VARCHAR": "'語'", "TIMESTAMP": "'2020-01-01'"}
    with duckdb.connect(path) as connection:
        for migration in definitions.migrations()[:version]:
            connection.execute(migration)
        connection.execute(f"UPDATE schema_version SET version = {version}")
        tables = [
            name for (name,) in connection.sql("SHOW TABLES").fetchall() if "schema" not in name
        ]
        for table in tables:
            kinds = map(str, connection.table(table).types)
            row = ["[1]" if "[]" in kind else fillers.get(kind, "1") for kind in kinds]
            connection.execute(f"INSERT INTO {table} VALUES ({', '.join(row)})")
        return {table: connection.table(table).fetchall() for table in tables}


@pytest.mark.parametrize("version", range(1, len(definitions.migrations())))
def test_a_file_at_each_earlier_version_keeps_every_row(tmp_path, version):
    rows = old_file(tmp_path / "old.duckdb", version)
    with Warehouse.open(tmp_path / "old.duckdb", write=True) as warehouse:
        for table, kept in rows.items():
            # A migration may add columns, and the inputs that a step has since.
            now = warehouse.rows(f"FROM {table}")[: len(kept) if table == "step_inputs" else None]
            assert [row[: len(kept[0])] for row in now] == kept, table
        assert schema.version(warehouse.connection) == len(definitions.migrations())
        assert warehouse.rows("FROM gold_standard") == []


def test_a_failed_migration_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    old_file(path := tmp_path / "old.duckdb", 2)
    before, broken = (
        path.read_bytes(),
        (*definitions.migrations(), "DROP TABLE words; SELECT error('x')"),
    )
    monkeypatch.setattr(definitions, "migrations", lambda: broken)
    with pytest.raises(duckdb.Error):
        Warehouse.open(path, write=True)
    assert path.read_bytes() == before


def test_reading_an_old_file_names_upgrade(tmp_path, kotokura):
    old_file(tmp_path / "kotokura.duckdb", 2)
    for command in ("report", "status"):
        assert "kotokura upgrade" in kotokura(command, fails=True).stderr


@pytest.mark.parametrize("write", [False, True])
def test_a_newer_or_foreign_file_is_refused_untouched(warehouse, file, write):
    warehouse.connection.execute("UPDATE schema_version SET version = 999")
    warehouse.close()
    for path, message in (
        (warehouse.path, "newer kotokura"),
        (file("a,b\n1,2\n"), "not a kotokura"),
    ):
        before = path.read_bytes()
        with pytest.raises(KotokuraError, match=message):
            Warehouse.open(path, write=write)
        assert path.read_bytes() == before


def test_a_file_in_use_gets_one_line(warehouse, kotokura):
    for command in ("status", "upgrade"):
        message = kotokura(command, "--db", warehouse.path, fails=True).stderr
        assert "open in another program" in message
        assert message.count("\n") == 1


def test_reading_loads_no_heavy_library(demo_file):
    script = (
        "import sys; from kotokura.cli.main import app\n"
        "for command in (['status'], ['report'], ['explain', '書く'], ['sql', 'SELECT 1']):\n"
        f"    app([*command, '--db', {str(demo_file)!r}], standalone_mode=False)\n"
        "sys.exit(sorted({'polars', 'gensim', 'numba', 'altair', 'MeCab'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
