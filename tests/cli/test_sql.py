"""`kotokura sql` writes nowhere, and stops when it is asked to."""

import json
import os
import shutil
import signal
import subprocess
import threading
import time
from contextlib import suppress

import duckdb
import psutil
import pytest
from typer.testing import CliRunner

from kotokura.cli.main import app
from kotokura.warehouse import KotokuraError
from tests.conftest import COMMAND

COPYING = "WITH x AS (COPY (SELECT 1) TO 'mine.csv') FROM x"
SERIALIZED = f"json_execute_serialized_sql(json_serialize_sql($a${COPYING}$a$))"
LOGGING = "enable_logging(storage := 'file', storage_path := 'logs')"
ENDLESS_JOIN = "FROM range(10000000) AS a, range(10000000) AS b WHERE hash(a.range, b.range) = 1"
ENDLESS_CALL = (
    "SELECT jaro_similarity(repeat('a', 20000000 + range), repeat('b', 20000000)) FROM range(2)"
)


@pytest.fixture(scope="module")
def originals(tmp_path_factory, empty_file):
    folder = tmp_path_factory.mktemp("originals")
    shutil.copy(empty_file, folder / "kotokura.duckdb")
    (folder / "mine.csv").write_text("word,n\ncat,1\ndog,2\n")
    with duckdb.connect(folder / "o.duckdb") as other:
        other.execute(
            f"CREATE TABLE words AS FROM '{folder}/mine.csv';"
            f"COPY words TO '{folder}/mine.parquet';"
            f"CREATE MACRO writer() AS TABLE FROM {SERIALIZED};"
            "CREATE VIEW innocent AS FROM writer()"
        )
    (folder / "dump").mkdir()
    (folder / "dump/schema.sql").write_text("COPY (SELECT 1) TO 'mine.csv';")
    (folder / "dump/load.sql").write_text("")
    return folder


@pytest.fixture
def sql(originals, tmp_path, monkeypatch):
    """Runs the command in this process, in a folder that is also the user's home."""
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    return lambda *arguments: CliRunner().invoke(app, ["sql", *arguments])


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "script",
    [
        "EXPLAIN ANALYZE COPY (SELECT 1) TO 'mine.csv'",
        "/* 猫 */ explain (analyze, format json) copy (SELECT 1) TO 'mine.csv'",
        COPYING,
        COPYING.replace(" ", "\u3000"),
        f"CREATE TEMP TABLE t AS {COPYING}",
        f"PIVOT 'mine.csv' ON n IN ({COPYING})",
        "COPY (PIVOT 'mine.csv' ON word) TO 'out.csv'",
        "ATTACH 'o.duckdb' AS o (READ_WRITE); CREATE OR REPLACE TABLE o.words AS SELECT 1",
        "ATTACH 'new.duckdb' (READ_WRITE)",
        "ATTACH 'new.duckdb' (READ_ONLY false)",
        "CREATE TABLE t AS PIVOT 'mine.csv' ON word",
        f"FROM {SERIALIZED}",
        f"FROM system.main.{SERIALIZED}",
        f"CREATE TEMP MACRO m() AS TABLE FROM {SERIALIZED}; PIVOT m() ON count",
        f"FROM \"Query\" /**/ ('FROM {SERIALIZED[:9]}' || $${SERIALIZED[9:]}$$)",
        "ATTACH 'o.duckdb' AS o; FROM o.writer()",
        "ATTACH 'o.duckdb' AS o; USE o; FROM query_table('innocent')",
        f"CALL {LOGGING}",
        f"CREATE TEMP MACRO m() AS TABLE FROM {LOGGING}; FROM m()",
        "CALL enable_profiling(format := 'json', save_location := 'mine.csv')",
        "PRAGMA enable_profiling = 'json'; PRAGMA profiling_output = 'mine.csv'",
        "PRAGMA enable_profiling",
        "SET log_query_path = 'mine.csv'",
        "SET temp_directory = 'dump'",
        "RESET lock_configuration; SET log_query_path = 'mine.csv'",
        "SET allowed_configs = ['log_query_path']; SET log_query_path = 'mine.csv'",
        "CREATE PERSISTENT SECRET s (TYPE http)",
        "PRAGMA import_database('dump')",
        "IMPORT DATABASE 'dump'",
        "EXPORT DATABASE 'out'",
        "INSTALL nothing FROM './dump'",
        "EXPLAIN ANALYZE INSTALL nothing FROM './dump'",
        "SELECT error('This ran.'); DELETE FROM words",
    ],
)
def test_a_script_that_could_write_is_refused(sql, tmp_path, script):
    before = contents(tmp_path)
    error = sql(f"{script}; SELECT 1").exception
    assert contents(tmp_path) == before
    assert isinstance(error, KotokuraError) and "only reads" in str(error)


def test_attaching_a_missing_file_does_not_make_it(sql, tmp_path):
    assert "does not exist" in str(sql("ATTACH 'new.duckdb'; SELECT 1").exception)
    assert not (tmp_path / "new.duckdb").exists()


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("PIVOT 'mine.csv' ON word USING sum(n)", "cat,dog\n1,2\n"),
        ("CREATE TEMP TABLE t AS PIVOT 'mine.csv' ON word USING sum(n); FROM t;", "1,2\n"),
        ("UNPIVOT (SELECT 1 AS a) ON a", "name,value\na,1\n"),
        ("DESCRIBE 'mine.parquet'", "word,VARCHAR"),
        ("SUMMARIZE 'mine.csv'", "word,VARCHAR,cat,dog"),
        ("SELECT '猫;' AS a; -- The end.", "a\n猫;\n"),
        ("SHOW TABLES", "findings"),
        ("EXPLAIN (SELECT 1)", "physical_plan"),
        ("EXPLAIN (FORMAT json) SELECT 1", "physical_plan"),
        ("EXPLAIN ANALYZE PIVOT 'mine.csv' ON word", "analyzed_plan"),
        ("PRAGMA table_info('words')", "word_id"),
        ("CALL pragma_version()", "library_version"),
        ("SET VARIABLE n = (SELECT max(n) FROM 'mine.csv'); SELECT getvariable('n') * 21", "42"),
        ("SET threads = 1; SET memory_limit = '1GiB'; SELECT current_setting('threads')", "\n1\n"),
        ("SET TimeZone = 'Asia/Tokyo'; SELECT hour(to_timestamp(0))", "\n9\n"),
        (
            "CREATE TEMP MACRO m(x) AS x * 2; CREATE TEMP VIEW v AS SELECT m(21) AS a; FROM v",
            "a\n42\n",
        ),
        ("SELECT 'COPY t TO x; query(1)' AS copy -- copy", "copy\nCOPY t TO x; query(1)\n"),
        ("WITH query(copy) AS (SELECT 1) SELECT copy FROM query AS checkpoint(copy)", "copy\n1\n"),
        ("ATTACH 'o.duckdb' AS o (READ_ONLY); FROM o.words", "cat,1"),
        ("ATTACH 'o.duckdb'; FROM o.words", "cat,1"),
    ],
)
def test_a_script_that_reads_runs(sql, script, expected):
    done = sql(script, "--format", "csv")
    assert done.exception is None
    assert expected in done.stdout


def test_every_statement_runs_and_not_just_the_last(sql):
    assert "first" in str(sql("SELECT error('first'); SELECT 1").exception)


def test_a_pivot_prints_in_every_format(sql):
    pivot = "PIVOT 'mine.csv' ON word USING min(n)"
    assert json.loads(sql(pivot, "--format", "json").stdout) == [{"cat": 1, "dog": 2}]
    assert "| 1 | 2 |" in sql(pivot, "--format", "markdown").stdout
    assert sql(pivot).stdout.split()[-2:] == ["1", "2"]


@pytest.mark.parametrize(
    ("query", "number"),
    [
        (ENDLESS_JOIN, signal.SIGINT),
        (ENDLESS_JOIN, signal.SIGTERM),
        (ENDLESS_CALL, signal.SIGINT),
    ],
    ids=["ctrl-c", "sigterm", "one huge call"],
)
def test_a_signal_stops_a_query_that_would_take_hours(originals, tmp_path, query, number):
    process = psutil.Popen(
        [COMMAND, "sql", query, "--format", "csv"],
        cwd=originals,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        # A shell starts background jobs, as these tests may be, with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        # The scratch folder is made just before the query starts.
        while process.poll() is None and not list(tmp_path.iterdir()):
            time.sleep(0.01)
        busy = process.cpu_times().user + 0.3
        while process.poll() is None and process.cpu_times().user < busy:
            time.sleep(0.01)
        process.send_signal(number)
        errors = process.communicate(timeout=20)[1]
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert (process.returncode, errors.strip()) == (130, b"")
    assert not list(tmp_path.iterdir())


@pytest.fixture
def interruptible():
    from kotokura.cli.interrupts import interruptible

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield interruptible
    signal.signal(signal.SIGINT, before)


def run_until_ctrl_c(warehouse):
    def press():
        busy = time.process_time() + 0.2
        while time.process_time() < busy:
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=press).start()
    warehouse.rows(ENDLESS_JOIN)


def test_a_stopped_write_is_rolled_back(warehouse, interruptible):
    threads = threading.active_count()
    with (
        pytest.raises(KeyboardInterrupt),
        interruptible(warehouse.connection, is_read_only=False),
        warehouse.transaction(),
    ):
        warehouse.connection.execute("CREATE TABLE half AS SELECT 1")
        run_until_ctrl_c(warehouse)
    assert signal.set_wakeup_fd(-1) == -1
    assert threading.active_count() <= threads
    warehouse.close()
    with duckdb.connect(warehouse.path) as connection:
        assert ("half",) not in connection.execute("SHOW TABLES").fetchall()


def test_a_command_that_catches_errors_of_duckdb_still_stops(warehouse, interruptible):
    with pytest.raises(KeyboardInterrupt), interruptible(warehouse.connection, is_read_only=False):
        with suppress(duckdb.Error):
            run_until_ctrl_c(warehouse)
        warehouse.rows(ENDLESS_JOIN)


def test_the_command_runs_off_the_main_thread(sql):
    results = []
    thread = threading.Thread(target=lambda: results.append(sql("SELECT 6 * 7")))
    thread.start()
    thread.join()
    assert "42" in results[0].stdout
