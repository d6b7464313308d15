"""In a script or a notebook, one open warehouse lives through many calls and the user's own SQL."""

import logging
import subprocess
import sys

import nbclient
import nbformat
import numpy as np
import pytest

import kotokura
from kotokura import KotokuraError, KotokuraWarning, Warehouse

WORD = "zqxwithdrawn"
STUDY = {"study": "s", "relation": "r"}


@pytest.fixture
def answers(file):
    return file(f"subject,cue,response\n1,猫,{WORD}\n")


@pytest.mark.parametrize(
    "script",
    [
        "w = opened(); drop(w)",
        "drop(opened())",
        "with opened() as w: drop(w); w.query('a typo')",
        "first, second = opened(), opened(); drop(second); second.close(); first.close()",
        "first, second = opened(), opened(); drop(second); second.close()",
    ],
)
def test_dropped_answers_are_erased_however_a_script_ends(warehouse, answers, script):
    kotokura.load_recollection(warehouse, answers, **STUDY)
    warehouse.close()
    assert WORD.encode() in warehouse.path.read_bytes()
    start = (
        "import sys, kotokura\n"
        "opened = lambda: kotokura.Warehouse.open(sys.argv[1], write=True)\n"
        "drop = lambda w: kotokura.drop(w, 'study', 's')\n"
    )
    subprocess.run([sys.executable, "-c", start + script, warehouse.path], capture_output=True)
    assert WORD.encode() not in warehouse.path.read_bytes()


def test_running_a_cell_again_leaves_no_lock_behind(warehouse, answers):
    warehouse.close()
    opened = Warehouse.open(warehouse.path, write=True)
    kotokura.load_recollection(opened, answers, **STUDY)
    kotokura.drop(opened, "study", "s")
    with pytest.warns(KotokuraWarning, match="more than once"):
        opened = Warehouse.open(warehouse.path, write=True)
    opened.close()
    assert WORD.encode() not in warehouse.path.read_bytes()
    Warehouse.open(warehouse.path).close()


def test_a_file_that_this_program_has_open_is_not_blamed_on_another(warehouse):
    with pytest.raises(KotokuraError, match="open in this program already"):
        Warehouse.open(warehouse.path, memory="500MB")
    warehouse.close()
    with Warehouse.open(warehouse.path, memory="500MB") as reopened:
        assert reopened.query("FROM steps").is_empty()


def test_close_all_reaches_a_warehouse_that_an_old_error_holds(warehouse, answers):
    """In another process, so that the warehouses of other tests stay open."""
    kotokura.load_recollection(warehouse, answers, **STUDY)
    warehouse.close()
    script = f"""
from kotokura import Warehouse, drop
held, latest = (Warehouse.open({str(warehouse.path)!r}, write=True) for _ in range(2))
drop(latest, "study", "s")
Warehouse.close_all()
assert {WORD.encode()} not in latest.path.read_bytes()
Warehouse.open(latest.path).close()
"""
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", script], check=True)


def test_a_notebook_shows_tables_and_charts(demo_file):
    cells = [
        f"import kotokura; warehouse = kotokura.Warehouse.open({str(demo_file)!r})",
        "kotokura.findings(warehouse)",
        "kotokura.explain(warehouse, '落ちる')",
        "kotokura.figure(warehouse, 'intersection')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.NotebookClient(notebook).execute()
    findings, explanation, figure = (cell.outputs[-1].data for cell in notebook.cells[1:])
    assert ">supported</td>" in findings["text/html"]
    assert ">腑 に</td>" in explanation["text/html"]
    assert "vegaEmbed" in figure["text/html"]


def test_a_view_that_the_user_changes_between_calls_is_noticed(warehouse):
    assert kotokura.table(warehouse, "entanglement").is_empty()
    warehouse.query("DROP VIEW entanglement; CREATE TABLE entanglement AS SELECT 1 AS n")
    with pytest.raises(KotokuraError, match="of your own named entanglement"):
        kotokura.table(warehouse, "entanglement")
    warehouse.query("DROP TABLE entanglement")
    kotokura.upgrade(warehouse)
    assert "score_sum" in kotokura.table(warehouse, "entanglement").columns


def test_a_call_leaves_no_temporary_table_to_hide_the_users(warehouse, file):
    kotokura.load_corpus(warehouse, file("猫が歩く。犬が歩かない。", "a.txt"))
    assert not warehouse.rows("FROM duckdb_tables() WHERE temporary")


def test_a_query_may_repeat_a_column_and_needs_its_parameters_in_a_list(warehouse):
    assert warehouse.query("SELECT 1 AS n, ? AS n", [np.int64(2)]).rows() == [(1, 2)]
    with pytest.raises(KotokuraError, match=r"such as \['猫犬'\]"):
        warehouse.query("SELECT ?, ?", "猫犬")


def test_a_script_that_ignores_its_results_is_still_warned(warehouse, answers, file, tmp_path):
    with pytest.warns(KotokuraWarning, match="does not look like") as caught:
        kotokura.load_corpus(warehouse, file("The cat sat on the mat. " * 200, "a.txt"))
    assert caught[0].filename == __file__
    kotokura.load_recollection(warehouse, answers, **STUDY)
    with pytest.warns(KotokuraWarning, match="Not for sharing"):
        kotokura.export(warehouse, "subjects", to=tmp_path / "subjects.csv")


def test_results_are_logged(warehouse, answers, caplog):
    with caplog.at_level(logging.INFO, "kotokura"):
        kotokura.load_recollection(warehouse, answers, **STUDY)
    assert "stimulus: cue" in caplog.text


def test_an_error_in_a_script_keeps_a_new_file_with_the_users_table(tmp_path):
    path = tmp_path / "new.duckdb"
    with pytest.raises(KotokuraError), Warehouse.open(path, write=True) as warehouse:
        warehouse.query("CREATE TABLE mine AS SELECT 1 AS n")
        kotokura.train(warehouse)
    with Warehouse.open(path) as warehouse:
        assert warehouse.rows("FROM mine") == [(1,)]
