"""What is dropped leaves the tables, and the file's bytes too."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from kotokura.warehouse import KotokuraWarning, Warehouse
from tests.samples import add_pairs

LOAD = "load recollection --study s --relation r --append"
WORD = b"privateword"


@pytest.fixture
def study(lab, file):
    file("subject,cue,response\n1,猫,犬\n2,猫,犬\n", "stays.csv")
    file(f"subject,cue,response\n3,猫,{WORD.decode()}\n3,海,青\n4,海,青\n", "withdrew.csv")
    lab(f"{LOAD} stays.csv withdrew.csv")
    assert WORD in lab.path.read_bytes()
    return lab


def test_a_subject_who_withdraws_leaves_only_the_pairs_on_sheets(study):
    study("sheets relevancy --study s --once 0 --controls 0 --subjects 1 --to out.csv")
    study("drop recollection s/withdrew")
    assert sorted(study.rows("SELECT DISTINCT word FROM written_words")) == sorted(zip("猫犬海青"))
    assert study.rows("SELECT target FROM sampled_pairs ORDER BY 1") == [("犬",), ("青",)]
    assert WORD not in study.path.read_bytes()


@pytest.mark.parametrize("write", ["exclude 1 --study s", "drop recollection s/withdrew"])
def test_the_next_write_finishes_what_a_kill_cut_short(study, tmp_path, write):
    """The drop dies with its copy made, as it is about to put that in the file's place."""
    script = (
        "import os, pathlib, signal; from kotokura.cli.main import app\n"
        "pathlib.Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)\n"
        "app(['drop', 'recollection', 's/withdrew'])"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    status = study("status")
    study(write, fails=write.startswith("drop"))
    assert WORD not in study.path.read_bytes()
    assert sorted(each.name for each in tmp_path.iterdir()) == [
        "kotokura.duckdb",
        "stays.csv",
        "withdrew.csv",
    ]
    assert "still be in the file's bytes" in status and "bytes" not in study("status")


def test_where_it_cannot_be_done_every_write_says_so_until_it_can(study):
    study.rows(
        "CREATE TABLE tree (id INT PRIMARY KEY, parent INT REFERENCES tree (id));"
        "INSERT INTO tree VALUES (1, NULL); INSERT INTO tree VALUES (2, 1)"
    )
    for line in ("drop recollection s/withdrew", "exclude 1 --study s"):
        assert "still in the bytes" in study(line)
    study.rows("CREATE TABLE plain AS FROM tree; DROP TABLE tree")
    assert "Warning" not in study("upgrade")
    assert WORD not in study.path.read_bytes()
    assert study.rows("FROM plain") == [(1, None), (2, 1)]


@pytest.mark.parametrize("name", ["a?b#c.duckdb", "it's [a] *.duckdb", "fresh.duckdb"])
def test_the_files_name_does_not_matter(study, name):
    path = study.path.rename(study.path.with_name(name))
    assert "Warning" not in study(f'drop recollection s/withdrew --db "{name}"')
    assert WORD not in path.read_bytes()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to someone else")
def test_the_file_keeps_its_owner_and_mode(study):
    os.chown(study.path, 1234, 4321)
    study.path.chmod(0o640)
    study("drop recollection s/withdrew")
    found = study.path.stat()
    assert (found.st_uid, found.st_gid, found.st_mode & 0o777) == (1234, 4321, 0o640)
    assert WORD not in study.path.read_bytes()


def test_it_works_where_no_open_file_can_be_renamed_as_on_windows(study, monkeypatch):
    def replace(source, target):
        if {str(source), str(target)} & {each.path for each in psutil.Process().open_files()}:
            raise PermissionError(13, "The file is being used by another process")
        os.replace(source, target)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", replace)
    assert "Warning" not in study("drop recollection s/withdrew")
    assert WORD not in study.path.read_bytes()


def test_a_second_connection_does_not_swap_the_file_under_the_first(study, file):
    with Warehouse.open(study.path, write=True) as first:
        first.drop([first.find("recollection", "s/withdrew")])
        with pytest.warns(KotokuraWarning, match="more than once"):
            Warehouse.open(study.path, write=True).close()
        add_pairs(first, "late", ["ab", "cd"])
    assert study.rows("SELECT count(*) FROM word_pairs") == [(2,)]
    assert WORD not in study.path.read_bytes()
