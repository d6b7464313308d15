"""A warehouse as each release stored it keeps every row, and goes on working.

`tests/released/make.py` made these files. Every later migration must pass here.
"""

import hashlib
import lzma
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from kotokura.warehouse import definitions
from tests.released.make import COMMANDS, TRAINING, write_inputs

RELEASES = sorted((Path(__file__).parents[1] / "released").glob("*.duckdb.xz"))
RESULTS = [
    "SELECT study, stimulus, target, weight, out_of FROM recollections ORDER BY ALL",
    "FROM relevancies ORDER BY ALL",
    "FROM sampled_pairs ORDER BY ALL",
    "SELECT model, pair_set, method, mean_points FROM analogy_scores"
    " WHERE method <> 'placebo' ORDER BY ALL",
    "SELECT study, retriever, stimuli FROM retrieval_scores ORDER BY ALL",
]
LOAD = "load recollection --study s --relation r"
# The commands whose rules have changed since.
OLDER = ("build", "load", "run")


@pytest.fixture(params=RELEASES, ids=lambda path: path.name.removesuffix(".duckdb.xz"))
def released(request, lab, tmp_path):
    """The lab's folder as that release left it."""
    lab.path.write_bytes(lzma.decompress(request.param.read_bytes()))
    write_inputs(tmp_path)
    lab.rows(f"UPDATE step_sources SET path = '{tmp_path}/' || source WHERE path IS NOT NULL")
    return lab


def every_row(path):
    """By table and column, so that a migration may add a column but change no value."""
    with duckdb.connect(path, read_only=True) as connection:
        tables = connection.sql("SELECT table_name FROM duckdb_tables()").fetchall()
        return {
            (table, column): connection.sql(f'SELECT "{column}" FROM {table}').fetchall()
            for (table,) in tables
            for column in connection.table(table).columns
            if not table.startswith("schema_")
        }


def test_released_migrations_are_never_edited():
    released = "".join(definitions.migrations()[:6]).encode()
    assert hashlib.sha256(released).hexdigest()[:16] == "3ddac9878985f162"


def test_an_upgrade_keeps_every_row_and_the_file_takes_more(released, file):
    before, results = every_row(released.path), [released.rows(query) for query in RESULTS]
    empty = {table for (table, _), values in before.items() if not values}
    assert empty <= {"vector_parts", "word_parts"} and all(results)
    released("upgrade")
    assert released.rows("SELECT version FROM schema_version") == [(len(definitions.migrations()),)]
    after = every_row(released.path)
    assert {key: after[key] for key in before} == before
    assert [released.rows(query) for query in RESULTS] == results

    dog = "SELECT weight, out_of FROM recollections WHERE study = 's' AND target = '犬'"
    assert released.rows(dog) == [(3, 7)]
    file("name,cue,response\nD,猫,犬\nE,猫,尾\n", "late.csv")
    assert "Dropped" not in released(f"{LOAD} late.csv --append")
    assert released.rows(dog) == [(4, 9)]
    assert "Dropped" not in released(f"train --name second {TRAINING}")
    released("run analogies --model second")
    assert released.rows("SELECT max(answered) FROM analogy_scores WHERE model = 'second'") == [
        (110,)
    ]


def test_it_can_be_read_before_any_upgrade(released):
    before = released.path.read_bytes()
    for line in ("report", "explain 食べる", "export --to out", "export --to page.html"):
        released(line)
    assert "kotokura upgrade" in released("status")
    findings = released("report findings --format csv")
    assert "The offset adds to" in findings and "not supported" not in findings
    assert released.path.read_bytes() == before
    released("upgrade")
    assert released("report findings --format csv") == findings
    assert "kotokura run analogies" in released("status")


def test_reading_it_hides_no_table_of_the_users(released):
    released.rows("CREATE TABLE experiments AS SELECT 'mine' AS note")
    assert "mine" in released("sql 'FROM experiments'")
    for line in ("report", "explain 食べる", "export --to page.html"):
        assert "upgrade" in released(line, fails=True)
    assert "Rename yours" in released("upgrade", fails=True)


def test_every_command_that_made_it_reuses_its_step(released):
    before = every_row(released.path)
    for command in COMMANDS:
        printed = released(command)
        stored = [line for line in printed.splitlines() if line.startswith("Stored")]
        assert "Reused" in printed and all("/placebo" in line for line in stored), command
        assert ("older rules" in printed) == command.startswith(OLDER), command
    after = every_row(released.path)
    assert {key: after[key][: len(before[key])] for key in before} == before
    assert "Made by older rules" in released("status")


def test_replace_computes_older_steps_again_and_keeps_exclusions(released):
    results = [released.rows(query) for query in RESULTS]
    for command in COMMANDS:
        if command.startswith(OLDER):
            printed = released(f"{command.replace(' --append', '')} --replace")
            assert "Stored" in printed, command
    assert "older rules" not in released("status")
    assert [released.rows(query) for query in RESULTS] == results
    assert b"example.org" not in released.path.read_bytes()


@pytest.mark.parametrize("name", ["named.csv", "renamed.csv"])
def test_people_whom_it_numbered_are_known_again(released, file, name):
    file("name,cue,response\nA,猫,尾\nB,猫,魚\nB,海,青\nC,猫,鼠\nC,海,塩\n", name)
    assert "would count twice" in released(f"{LOAD} {name} --append", fails=True)
    released(f"{LOAD} {name} --append --replace")
    targets = "SELECT target, weight FROM recollections WHERE study = 's'"
    weights = dict(released.rows(targets))
    assert [weights.get(each) for each in "尾魚鼠"] == [1, 2, None]


def test_its_steps_still_go_with_their_inputs(released, file):
    file("name,cue,response\nD,山,川\n", "late.csv")
    assert "retrieval s/thesaurus" in released(f"{LOAD} late.csv --append")
    dropped = released("drop corpus")
    assert all(each in dropped for each in ("word2vec/negation", "retrieval counted/small"))
    assert released.rows("SELECT name FROM steps WHERE kind = 'retrieval' ORDER BY 1") == [
        ("counted/dictionary",),
        ("counted/thesaurus",),
    ]
    released("drop recollection s/withdrawn")
    assert b"withdrawnword" not in released.path.read_bytes()


def test_a_kill_during_the_migration_leaves_the_old_file_whole(released):
    """It dies with the new tables made and the old views gone, just before the commit."""
    before, results = every_row(released.path), [released.rows(query) for query in RESULTS]
    script = (
        "import os, signal; from kotokura.warehouse import Warehouse, schema\n"
        "schema._comment = lambda _: os.kill(os.getpid(), signal.SIGKILL)\n"
        "Warehouse.open('kotokura.duckdb', write=True)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert every_row(released.path) == before
    assert [released.rows(query) for query in RESULTS] == results
    released("upgrade")
    assert [released.rows(query) for query in RESULTS] == results


def test_words_of_a_batch_that_it_dropped_go_on_upgrading(released):
    [(step_id,)] = released.rows("SELECT step_id FROM steps WHERE name = 's/withdrawn'")
    for table in ("steps", "step_sources", "batches", "responses", "written_words"):
        released.rows(f"DELETE FROM {table} WHERE step_id = {step_id}")
    assert released.rows("FROM written_words WHERE word = 'withdrawnword'")
    released("upgrade")
    assert b"withdrawnword" not in released.path.read_bytes()


def test_its_spellings_take_more_rules_and_its_rankings_follow_them(released, file):
    file("variant,word\n爪,(drop)\n", "more.csv")
    assert "Dropped" not in released("load spellings more.csv --study s --append")
    rules = "SELECT variant, word FROM spelling_rules ORDER BY 1"
    assert released.rows(rules) == [("いぬ", "犬"), ("爪", "(drop)")]
    dropped = released("drop spellings s")
    assert "retrieval s/thesaurus" in dropped and "counted" not in dropped


def test_rankings_that_it_made_for_each_spelling_count_for_the_word(released):
    """As if it had merged both words of the gold pair into spellings that no retriever has."""
    released.rows(
        "UPDATE spellings SET word_key = 'いぬ', variant_key = '犬';"
        " INSERT INTO spellings SELECT step_id, study, '猫', '海' FROM spellings"
    )
    score = (
        "SELECT eleven_point_precision FROM retrieval_scores"
        " WHERE study = 's' AND retriever = 'thesaurus'"
    )
    assert released.rows(score) == [(0,)]
    released("upgrade")
    assert released.rows(score) == [(1,)]
    assert "older rules" in released("run retrieval --study s")
    released("run retrieval --study s --replace")
    assert released.rows(score) == [(1,)]


def test_a_dry_run_needs_no_upgrade(released):
    before = released.path.read_bytes()
    assert "波" in released(f"{LOAD} form.csv --dry-run")
    assert released.path.read_bytes() == before


def test_a_person_whom_it_stored_counts_once_after_the_advised_step(released, file):
    file("subject,cue,response\none@example.org,猫,毛\nnew@example.org,猫,尾\n", "late.csv")
    printed = released(f"{LOAD} late.csv --append")
    assert "file of addresses again with --append --replace" in printed
    released(f"{LOAD} addresses.csv --append --replace")
    assert released.rows("SELECT weight FROM recollections WHERE target = '毛'") == [(1,)]
