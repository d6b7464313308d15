import os
import shlex
import shutil
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import duckdb
import pytest

from kotokura.warehouse import Warehouse, advice

# No test may reach the real dump or a model hub, whatever it runs.
os.environ["KOTOKURA_WIKIPEDIA_URL"] = "http://127.0.0.1:9/none"
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ.pop("KOTOKURA_DB", None)

COMMAND = Path(sys.executable).with_name("kotokura")


@pytest.fixture(autouse=True)
def audience():
    """Tests of the inner rooms expect the command line's wording. `tests/api` overrides this."""
    with advice.audience(is_command_line=True):
        yield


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
def file(tmp_path):
    """Writes a file in the scratch folder, and returns its path."""

    def write(content, name="data.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


def run_command(folder, *arguments, fails=False, stdin=None):
    done = subprocess.run(
        [COMMAND, *map(str, arguments)], cwd=folder, input=stdin, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode != 0) == fails, done.stderr
    return done


@pytest.fixture
def kotokura(tmp_path):
    """Runs the installed command in the scratch folder, and checks how it ends."""
    return lambda *arguments, **options: run_command(tmp_path, *arguments, **options)


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs a command line in this process, which is quicker, and returns all that it printed.

    With `fails=None` it may end either way, and `cli.failed` says which.
    """
    from kotokura.cli.main import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def run(line, fails=False):
        monkeypatch.setattr(sys, "argv", ["kotokura", *shlex.split(line)])
        with warnings.catch_warnings(), pytest.raises(SystemExit) as ended:
            main()
        printed = "".join(capfd.readouterr())
        run.failed = bool(ended.value.code)
        assert fails in (None, run.failed), printed
        return printed

    return run


@pytest.fixture
def lab(cli, tmp_path, empty_file):
    """`cli`, in a folder with an empty warehouse. `lab.rows` asks that file in a plain client."""
    path = tmp_path / "kotokura.duckdb"
    path.write_bytes(empty_file.read_bytes())

    def rows(query):
        with duckdb.connect(path) as connection:
            return connection.execute(query).fetchall()

    cli.path, cli.rows = path, rows
    return cli


@pytest.fixture(scope="session")
def demo_file(tmp_path_factory, worker_id):
    """The demo's warehouse, with its page beside it. Parallel workers share one."""
    from filelock import FileLock

    base = tmp_path_factory.getbasetemp()
    folder = base if worker_id == "master" else base.parent
    with FileLock(folder / "demo.lock"):
        if not (folder / "demo.html").exists():
            done = run_command(folder, "demo")
            (folder / "demo.txt").write_text(done.stdout)
            (folder / "demo.log").write_text(done.stderr)
    return folder / "demo.duckdb"


@pytest.fixture(scope="session")
def demo(demo_file, tmp_path_factory):
    """An open copy. While a file is open, DuckDB lets no test open it with other settings."""
    copy = shutil.copy(demo_file, tmp_path_factory.mktemp("demo"))
    with Warehouse.open(copy) as opened:
        yield opened


@pytest.fixture(scope="session")
def experimented_file(demo_file):
    """The demo's warehouse after all three experiments. It must stay closed: work on a copy."""
    from filelock import FileLock

    folder = demo_file.parent
    path, draft = folder / "experimented.duckdb", folder / "experimenting.duckdb"
    with FileLock(folder / "experimented.lock"):
        if not path.exists():
            shutil.copy(demo_file, draft)
            for line in (
                "contexts",
                "frequency --seeds 2",
                "split 得ない --after ざるを --seeds 1",
            ):
                run_command(folder, "run", "experiment", *line.split(), "--db", draft)
            draft.rename(path)
    return path


@pytest.fixture(scope="session")
def experimented(experimented_file, tmp_path_factory):
    copy = shutil.copy(experimented_file, tmp_path_factory.mktemp("experimented"))
    with Warehouse.open(copy) as opened:
        yield opened


@pytest.fixture(scope="session")
def real_data():
    """Public corpora and norms, which are not part of the project."""
    folder = Path(os.environ.get("KOTOKURA_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public corpora and norms: set KOTOKURA_DATA to their folder")
    return folder
