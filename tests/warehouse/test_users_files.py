"""Nothing of the user's is overwritten or deleted unasked, in the file or beside it."""

import shutil
import stat
import subprocess
import sys

import duckdb
import pytest

ANSWERS = "subject,cue,response\n1,猫,犬\n2,猫,犬\n"
LOAD = "load recollection --study s --relation r"


@pytest.fixture
def study(lab, file):
    file(ANSWERS, "wave/a.csv")
    lab(f"{LOAD} wave")
    return lab


@pytest.mark.parametrize("name", ["late.csv", "late.xlsx", "late.parquet", "renamed/a.csv"])
def test_an_export_overwrites_answers_only_when_told_to(study, file, tmp_path, name):
    shutil.move(tmp_path / "wave", tmp_path / "renamed")
    path = file(ANSWERS, name)
    path.chmod(0o600)
    assert "--replace" in study(f"export recollections --to {name}", fails=True)
    assert path.read_text() == ANSWERS
    study(f"export recollections --to {name} --replace")
    assert path.read_bytes() != ANSWERS.encode()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["page.html", "figure.svg intersection", "model.vec"])
def test_pages_figures_and_vectors_spare_the_users_files_too(cli, file, demo_file, name):
    path = file("mine", name.split()[0])
    assert "--replace" in cli(f"export --db {demo_file} --to {name}", fails=True)
    assert [each.read_text() for each in path.parent.iterdir()] == ["mine"]


def test_an_earlier_export_is_replaced_until_someone_changes_it(study, file, tmp_path):
    own = file("my ratings", "out/relevancies.csv")
    study("export --to out")
    shutil.move(tmp_path / "out", out := tmp_path / "moved")
    study("exclude 2 --study s")
    study("export --to moved")
    assert "犬,1,1" in (out / "recollections.csv").read_text()
    assert (out / own.name).read_text() == "my ratings"

    study("drop exclusion s/2")
    with (out / "steps.csv").open("a") as edited:
        edited.write("my note\n")
    before = {path: path.read_bytes() for path in out.iterdir()}
    assert "steps.csv" in study("export --to moved", fails=True)
    assert {path: path.read_bytes() for path in out.iterdir()} == before

    shutil.copy(out / "recollections.csv", out / "kept.csv")
    study("export recollections --to moved/kept.csv", fails=True)


def test_the_users_folders_and_drafts_beside_the_warehouse_stay(cli, file):
    file(ANSWERS)
    names = ["pilot.tmp/notes.txt", ".kotokura-scratch-mine/notes.txt", ".draft-1-a.csv"]
    own = [file("mine", name) for name in names]
    for line in (f"{LOAD} data.csv", "export recollections --to a.csv", "drop study s"):
        cli(f"{line} --db pilot")
    assert [path.read_text() for path in own] == ["mine"] * 3
    log = file("mine", "other.wal")
    assert "other.wal" in cli(f"{LOAD} data.csv --db other", fails=True)
    assert log.read_text() == "mine"


def test_a_dead_runs_scratch_folder_is_cleared_and_a_live_ones_is_not(study, tmp_path):
    script = (
        "import pathlib; from kotokura.warehouse.scratch import Scratch\n"
        "held = Scratch(pathlib.Path()); (held.path / 'draft').touch(); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stdout.readline()
        study("upgrade")
        assert len(list(tmp_path.glob(".*/draft"))) == 1
        process.kill()
    study("upgrade")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["kotokura.duckdb", "wave"]


def test_the_users_tables_have_no_effect(study, file, tmp_path):
    for name in ("result", "frame", "rows", "chosen", "inflected_forms"):
        study.rows(f"CREATE TABLE {name} AS SELECT 'mine' AS study")
    file("subject,cue,response\n3,猫,犬\n", "b.csv")
    study(f"{LOAD} b.csv --append")
    study("sheets relevancy --study s --subjects 1 --to sheets.csv")
    study("export recollections --to out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1:] == ["s,r,猫,犬,3,3"]
    assert study("report recollections --format csv").splitlines()[1:] == ["s,r,猫,犬,3,3"]
    assert study.rows("FROM frame") == [("mine",)]


def test_a_table_with_one_of_our_names_is_said_plainly_and_never_exported(study):
    study.rows("DROP VIEW subjects; CREATE TABLE subjects AS SELECT 'mine' AS name")
    for line in ("upgrade", "exclude 1 --study s", "report subjects"):
        message = study(line, fails=True)
        assert "table of your own named subjects" in message and "upgrade" not in message
    study("export --to out")
    study.rows(message.rpartition(": ")[2].rstrip(".\n"))
    study("upgrade")
    assert study.rows("FROM my_subjects") == [("mine",)]
    study.rows("DROP VIEW study_words; CREATE TABLE study_words AS SELECT 'mine' AS name")
    assert "named study_words" in study("export --to out", fails=True)


@pytest.mark.parametrize("own", ["VIEW input_states AS SELECT 1", "TABLE step_inputs (a INT)"])
def test_a_name_that_a_new_release_takes_is_not_taken_from_the_user(cli, tmp_path, own):
    from tests.warehouse.test_steps import old_file

    old_file(path := tmp_path / "kotokura.duckdb", 6)
    with duckdb.connect(path) as connection:
        connection.execute(f"CREATE {own}")
    before = path.read_bytes()
    assert f"of your own named {own.split()[1]}" in cli("upgrade", fails=True)
    assert path.read_bytes() == before


def test_a_redefined_macro_is_restored_and_shown(study):
    study.rows("CREATE OR REPLACE MACRO x_log_x(y) AS y + 41")
    assert "(y + 41)" in study("upgrade")
    assert study.rows("SELECT x_log_x(1)") == [(0,)]


def test_a_redefined_view_is_kept_even_with_a_comment_of_its_own(study):
    study.rows(
        "CREATE OR REPLACE VIEW gold_standard AS SELECT 42; COMMENT ON VIEW gold_standard IS 'x'"
    )
    assert "my_gold_standard" in study("exclude 1 --study s")
    assert study.rows("FROM my_gold_standard") == [(42,)]
