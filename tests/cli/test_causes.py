"""A failure names its real cause, and its advice works."""

import os
import re
from importlib.metadata import version
from pathlib import Path

import duckdb
import pytest

from tests.samples import serving

DAMAGE = {
    "is cut short": lambda whole: whole[:20_000],
    "is damaged": lambda whole: whole[:13_000] + b"x" * 99 + whole[13_099:],
    "is not a kotokura warehouse": lambda whole: b"a,b\n1,2\n" * 999,
}


@pytest.mark.parametrize("command", ["status", "upgrade"])
@pytest.mark.parametrize("cause", DAMAGE)
def test_a_bad_file_is_not_said_to_be_locked(cli, file, empty_file, cause, command):
    content = DAMAGE[cause](empty_file.read_bytes())
    path = file(content, "blockA/Could not set lock on file.duckdb")
    assert cause in cli(f"{command} --db '{path}'", fails=True)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    "table",
    [
        "AS SELECT 'v1.2' AS version",
        "AS SELECT 1 AS version",
        "(version INT, digest TEXT); CREATE TABLE schema_objects (name TEXT)",
    ],
)
def test_another_programs_schema_version_is_not_ours(cli, tmp_path, table):
    with duckdb.connect(path := tmp_path / "kotokura.duckdb") as connection:
        connection.execute(f"CREATE TABLE schema_version {table}")
    before = path.read_bytes()
    for command in ("status", "upgrade"):
        assert "not a kotokura warehouse" in cli(command, fails=True)
    assert path.read_bytes() == before


def test_a_users_words_in_an_error_do_not_pass_for_its_cause(lab):
    for words in ("Query interrupted", "No space left on device"):
        assert words in lab(f"load corpus '{words}'", fails=True)
    assert "upgrade" not in lab("sql 'FROM mistyped'", fails=True)


def test_a_contact_may_have_a_japanese_name(lab):
    os.environ["KOTOKURA_CONTACT"] = "研究室 <lab@example.org>\n"
    with serving("猫が歩く。".encode()) as (address, requests):
        lab(f"load corpus {address}/a.txt")
    assert "%E7%A0%94%E7%A9%B6%E5%AE%A4 <lab@example.org>)" in requests[0]["agent"]


@pytest.mark.parametrize(
    "command", ["report", "status", "explain 書く", "export findings --to out"]
)
def test_the_advice_for_a_machine_out_of_memory_works(cli, demo_file, monkeypatch, command):
    from kotokura.warehouse import catalogue

    def fail(*_):
        raise duckdb.OutOfMemoryException("Out of Memory Error: Allocation failure")

    with monkeypatch.context() as patched:
        patched.setattr(catalogue, "generated_notice", fail)
        message = cli(f"{command} --db {demo_file}", fails=True)
    advice = re.search(r"--memory( \S+ --threads \d+)?", message)[0]
    cli(f"{command} --db {demo_file} {advice}")


def test_a_limit_that_is_too_low_is_named(cli, demo_file):
    report = f"report recollections --db {demo_file} --memory"
    assert "Allow more with --memory" in cli(f"{report} 2MB", fails=True)
    for size in ("lots", "0GB", "-1", "5", "5 bananas"):
        assert "is not a size" in cli(f"{report} '{size}'", fails=True)
    cli(f"{report} 500MB")


def test_the_version_is_the_changelogs_newest(cli):
    assert cli("--version") == f"kotokura {version('kotokura')}\n"
    newest = re.search(r"(?m)^## (\S+)", (Path(__file__).parents[2] / "CHANGELOG.md").read_text())
    assert version("kotokura").startswith(newest[1])


def test_ctrl_c_that_duckdb_reports_as_its_own_error_leaves_no_traceback(cli, monkeypatch):
    def interrupted(*_):
        raise RuntimeError("Query interrupted")

    monkeypatch.setattr("kotokura.warehouse.storage.create", interrupted)
    assert "interrupted" not in cli("demo", fails=True)
