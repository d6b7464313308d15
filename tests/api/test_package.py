"""The package as users get it: its types, its imports and its wheel."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.test_docs import BLOCK

ROOT = Path(__file__).parents[2]
FOLDERS = ("api", "cli", "etl", "report", "sql", "warehouse")
ROOT_FILES = ("__init__.py", "__init__.pyi", "py.typed")

TYPES = """
from pathlib import Path
from typing import assert_type

import polars as pl

assert_type(findings[0], kotokura.Finding)
assert_type(findings[0].estimate, float | None)
assert_type(explanation.wrong_answers[0].word, str)
assert_type(scores, pl.DataFrame)
assert_type(words, list[str])
assert_type(kotokura.build(warehouse, [Path("a"), "b"]).steps[0].reused, bool)
assert_type(kotokura.__version__, str)
# With --strict, an `ignore` that meets no error is itself an error.
kotokura.drop(warehouse, "recolection")  # type: ignore[arg-type]
kotokura.train(warehouse, epoch=5)  # type: ignore[call-arg]
"""


def python(folder, *arguments, **environment):
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_manuals_script_passes_mypy_strict(tmp_path):
    blocks = [block for _, _, block in BLOCK.findall((ROOT / "docs/python.md").read_text())]
    (tmp_path / "script.py").write_text("\n".join([*blocks, TYPES]))
    assert "Success" in python(tmp_path, "-m", "mypy", "--strict", "script.py")


def test_importing_loads_no_heavy_library(tmp_path):
    loaded = python(
        tmp_path, "-c", "import sys; from kotokura import *; print(*sys.modules)"
    ).split()
    heavy = {"altair", "duckdb", "gensim", "MeCab", "numpy", "polars", "pyarrow", "rich", "typer"}
    assert "kotokura.api.negation" in loaded
    assert heavy.isdisjoint(loaded)


@pytest.fixture(params=["with links", "as on Windows"])
def clone(request, tmp_path):
    """Where git cannot make a symbolic link, it writes a file with the link's target."""
    clone = tmp_path / "clone"
    for folder in (*FOLDERS, "kotokura"):
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, clone / folder, symlinks=True, ignore=skipped)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, clone)
    if request.param == "as on Windows":
        for folder in FOLDERS:
            (clone / "kotokura" / folder).unlink()
            (clone / "kotokura" / folder).write_text(f"../{folder}")
    return clone


def test_the_wheel_is_whole(clone):
    python(clone, "-m", "hatchling", "build", "--target", "wheel")
    [wheel] = clone.glob("dist/*.whl")
    packed = [name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name]
    sources = [path for folder in FOLDERS for path in (clone / folder).rglob("*") if path.is_file()]
    expected = [f"kotokura/{path.relative_to(clone).as_posix()}" for path in sources]
    assert sorted(packed) == sorted([*expected, *(f"kotokura/{name}" for name in ROOT_FILES)])


def test_a_clone_runs_where_it_lies(clone, tmp_path):
    script = (
        "import sys, kotokura\n"
        "with kotokura.Warehouse.open('a.duckdb', write=True) as warehouse:\n"
        "    print(kotokura.status(warehouse), sys.modules['kotokura.api'].__file__)"
    )
    printed = python(tmp_path, "-c", script, PYTHONPATH=str(clone))
    assert "kotokura.build(warehouse, SOURCE)" in printed
    assert Path(printed.split()[-1]).resolve() == clone / "api/__init__.py"
