"""What the functions accept, and what they say to a mistake."""

import inspect
from enum import Enum
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import typer

import kotokura
from kotokura import KotokuraError, Warehouse
from kotokura.cli.main import app

COUNTS = "cue,target,n\n猫,犬,2\n"
STUDY = {"study": "s", "relation": "r", "out_of": 5}


def commands(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        elif name not in ("report", "sql"):
            yield "_".join([*words, name]), command


@pytest.mark.parametrize("name, command", dict(commands(typer.main.get_command(app))).items())
def test_a_command_and_its_function_have_the_same_options_and_defaults(name, command):
    typed = {}
    for each in command.params:
        option = each.opts[0].removeprefix("--").replace("-", "_")
        default = each.default.value if isinstance(each.default, Enum) else each.default
        typed[option] = inspect.Parameter.empty if each.required else default
    called = {
        each.name: each.default
        for each in inspect.signature(getattr(kotokura, name)).parameters.values()
    }
    for only_typed in ("db", "threads", "memory"):
        typed.pop(only_typed, None)
    for only_called in ("warehouse", "progress", "on_stage"):
        called.pop(only_called, None)
    assert typed == called


@pytest.mark.parametrize(
    "given",
    [str, Path, lambda path: [str(path)], lambda path: (path,), lambda path: path.parent.glob("*")],
)
def test_a_path_may_be_a_string_a_path_or_any_list_of_them(warehouse, file, given):
    kotokura.load_recollection(warehouse, given(file(COUNTS, "in/a.csv")), **STUDY)
    assert warehouse.rows("SELECT stimulus, target FROM recollections") == [("猫", "犬")]


def test_a_tilde_is_the_home_folder_unless_it_starts_a_files_name(warehouse, file, monkeypatch):
    monkeypatch.setenv("HOME", str(file("word,category\n猫,a\n", "home/a.csv").parent))
    monkeypatch.chdir(file("word,category\n犬,a\n", "~b.csv").parent)
    kotokura.load_thesaurus(warehouse, "~/a.csv", name="a")
    kotokura.load_thesaurus(warehouse, "~b.csv", name="b")
    assert warehouse.column("SELECT lexicon FROM lexicons ORDER BY 1") == ["a", "b"]


def test_columns_and_conditions_may_be_dicts_with_numbers(warehouse, file):
    path = file("block,shown,written,people\n1,猫,犬,2\n2,猫,魚,3\n")
    columns = {"stimulus": "shown", "target": 3, "weight": np.int64(4)}
    kotokura.load_recollection(warehouse, path, **STUDY, column=columns, where={"block": 2})
    assert warehouse.rows("SELECT stimulus, target FROM recollections") == [("猫", "魚")]
    as_typed = ["stimulus=shown", "target=3", "weight=4"]
    again = kotokura.load_recollection(warehouse, path, **STUDY, column=as_typed, where="block=2")
    assert [step.reused for step in again.steps] == [True]


def test_subjects_may_be_numbers_or_a_frames_column(warehouse, file):
    path = file("subject,cue,response\n1,猫,犬\n2,猫,魚\n3,猫,鳥\n")
    kotokura.load_recollection(warehouse, path, study="s", relation="r")
    assert not kotokura.exclude(warehouse, [], study="s").steps
    kotokura.exclude(warehouse, 1, study="s")
    kotokura.exclude(warehouse, pl.Series(["2"]), study="s")
    assert warehouse.column("SELECT target FROM recollections") == ["鳥"]


@pytest.mark.parametrize(
    "name, arguments, options, message",
    [
        ("drop", ["recolection", "s"], {}, "`kind` must be .*'recollection'.*not 'recolection'"),
        ("build", [[]], {}, "`sources` is empty"),
        ("build", [""], {}, "A path is empty"),
        ("export", [], {"to": ""}, "A path is empty"),
        ("export", [[]], {"to": "a"}, "`names` is an empty list"),
        ("run_analogies", [], {"model": []}, "`model` is an empty list"),
        ("build", [3], {}, "`sources` must be a string, a path or a list of these, not 3"),
        ("build", ["a"], {"method": "3cosad"}, "no method 3cosad"),
        ("build", ["a"], {"epochs": "5"}, "`epochs` must be a whole number, not '5'"),
        ("build", ["a"], {"epochs": True}, "`epochs` must be a whole number"),
        ("build", ["a"], {"verbs": 1}, "`verbs` must be 2 or more"),
        ("train", [], {"min_count": 0}, "`min_count` must be 1 or more"),
        ("train", [], {"architecture": "sg"}, "must be 'cbow' or 'skipgram', not 'sg'"),
        ("train", [], {"replace": "no"}, "`replace` must be True or False"),
        ("load_pairs", [pl.DataFrame({"word": ["a"]})], {}, "not a DataFrame"),
        ("load_pairs", ["a"], {"column": "word"}, r"column=\{'weight': 3\}"),
        ("load_relevancy", ["a"], {"study": None}, "`study` must be a string, not None"),
        ("load_relevancy", ["a"], {"study": "s", "where": {"agreed": []}}, "'agreed' is empty"),
        ("load_relevancy", ["a"], {"study": "s", "yes": ["f", None]}, "`yes` cannot hold None"),
        ("sheets_relevancy", [], {"study": "s", "to": "a", "once": -1}, "`once` must be 0 or"),
        ("table", ["findings"], {"limit": -1}, "`limit` must be 0 or more"),
        ("export", [], {"to": "a", "format": "xls"}, "`format` must be 'csv'"),
    ],
)
def test_a_bad_argument_is_named(warehouse, name, arguments, options, message):
    with pytest.raises(KotokuraError, match=message):
        getattr(kotokura, name)(warehouse, *arguments, **options)


def test_one_mistake_names_the_argument_in_python_and_the_option_in_a_shell(lab, file):
    file("word,category\n猫,a\n")
    lab("load thesaurus data.csv --name t")
    other = file("word,category\n犬,b\n", "other.csv")
    assert "Add --replace to drop it" in lab(f"load thesaurus {other} --name t", fails=True)
    with Warehouse.open(lab.path, write=True) as warehouse:
        with pytest.raises(KotokuraError, match=r"Add replace=True to drop it") as raised:
            kotokura.load_thesaurus(warehouse, other, name="t")
        assert "--" not in str(raised.value)


def test_the_warehouse_must_be_open_and_for_a_writer_writable(empty_file, file):
    path = file(COUNTS)
    with pytest.raises(KotokuraError, match="`warehouse` must be a Warehouse"):
        kotokura.status(str(empty_file))
    with pytest.raises(KotokuraError, match="only with dry_run"):
        kotokura.load_recollection(None, path, **STUDY)
    with Warehouse.open(empty_file) as warehouse:
        with pytest.raises(KotokuraError, match="write=True"):
            kotokura.load_recollection(warehouse, path, **STUDY)
        [preview] = kotokura.load_recollection(warehouse, path, **STUDY, dry_run=True).previews
        assert preview.rows["target"].to_list() == ["犬"]
    with pytest.raises(KotokuraError, match="was closed"):
        kotokura.findings(warehouse)
