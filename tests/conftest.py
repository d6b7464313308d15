import os
import subprocess
import sys
from pathlib import Path

import pytest

from kotokura.warehouse import Warehouse


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.duckdb"
    Warehouse.open(path, write=True).close()
    return path


@pytest.fixture
def warehouse(tmp_path, empty_file):
    """An empty warehouse, open for writing."""
    path = tmp_path / "test.duckdb"
    path.write_bytes(empty_file.read_bytes())
    with Warehouse.open(path, write=True) as opened:
        yield opened


@pytest.fixture
def kotokura(tmp_path):
    """Runs the installed command in a scratch folder, and checks how it ends."""

    def run(*arguments, fails=False, stdin=None):
        command = [Path(sys.executable).with_name("kotokura"), *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def real_data():
    """Public corpora and norms, which are not part of the project."""
    folder = Path(os.environ.get("KOTOKURA_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public corpora and norms: set KOTOKURA_DATA to their folder")
    return folder
