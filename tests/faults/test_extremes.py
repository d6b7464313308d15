"""Extreme options and machines give a result or one message, never a traceback."""

import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from typer.testing import CliRunner

from kotokura.cli.main import app
from kotokura.etl.example.text import generate_text
from kotokura.etl.vectors.settings import TrainingSettings
from kotokura.warehouse import KotokuraError, Warehouse

QUICK = "--epochs 1 --dimensions 8"
EXTREMES = ("0", "-1", "1e-300", "1e300", "nan", "inf", str(10**30))
HARMLESS = {"--sample 0", "--seed 0"}
TRAINERS = ("batched", "gensim")
TRAINING = "dimensions window epochs negative min-count sample learning-rate seed seeds"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extremes")
    (folder / "a.txt").write_text("\n".join(generate_text().sentences[:1500]))
    (folder / "single.txt").write_text("猫\n\n犬\n\n" * 50)
    (folder / "a.vec").write_text("a 1 2\nb 2 1\n")
    load = ["load", "corpus", str(folder / "a.txt"), "--db", str(folder / "kotokura.duckdb")]
    assert CliRunner().invoke(app, load).exit_code == 0
    return folder


@pytest.fixture
def run(originals, tmp_path, monkeypatch):
    """Runs a command in this process, and returns its message if it is refused."""
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def refusal(command):
        done = CliRunner().invoke(app, command.split())
        if isinstance(done.exception, KotokuraError):
            return str(done.exception)
        assert done.exit_code in (0, 2), f"{command}: {done.exception!r}"
        return done.stderr if done.exit_code else None

    return refusal


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (f"train {QUICK} --trainer batched", TRAINING),
        (f"train {QUICK} --trainer gensim", TRAINING),
        (f"build a.txt {QUICK}", "pages verbs min-count"),
        ("load corpus a.txt", "pages verbs min-count"),
        ("load vectors a.vec --name v", "limit"),
    ],
    ids=["batched", "gensim", "build", "corpus", "vectors"],
)
def test_every_extreme_number_is_refused(run, command, options):
    # Without their limits, these would fill the memory or never end.
    for endless in {"epochs", "seeds"}.intersection(options.split()):
        with pytest.raises(KotokuraError, match="limit"):
            TrainingSettings(**{endless: 10**30})
    for option in options.split():
        for value in EXTREMES:
            given = f"--{option} {value}"
            if given == "--learning-rate 1e-300":
                continue  # This one is legal, though it learns nothing.
            message = run(f"{command} --replace {given}")
            if given in HARMLESS:
                assert message is None
            else:
                assert message and f"--{option}" in message, given


@pytest.mark.parametrize("trainer", TRAINERS)
@pytest.mark.parametrize("option", ["--sample 1e-300", "--sample 1e-14"])
def test_a_sample_that_skips_every_word_is_refused(run, trainer, option):
    assert option.split()[0] in run(f"train {QUICK} --trainer {trainer} {option}")
    with Warehouse.open("kotokura.duckdb") as warehouse:
        assert warehouse.find("model", "word2vec") is None


@pytest.mark.parametrize("trainer", TRAINERS)
def test_a_training_that_changed_no_weight_says_so(run, cli, trainer):
    train = f"train {QUICK} --trainer {trainer} --replace"
    assert "learned nothing" not in cli(train)
    assert "learned nothing" in cli(f"{train} --learning-rate 1e-9")
    assert run("load corpus single.txt --replace") is None
    assert "learned nothing" in cli(f"{train} --sample 0")


@pytest.mark.parametrize("options", ["--dimensions 16384", "--dimensions 8 --subwords"])
def test_weights_that_do_not_fit_in_memory_are_refused(run, monkeypatch, options):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10_000_000))
    monkeypatch.setattr(psutil, "swap_memory", lambda: SimpleNamespace(free=0))
    assert "Lower --dimensions" in run(f"train --epochs 1 {options}")
    assert run(f"train {QUICK}") is None


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "kernels.py").write_text(
        "from kotokura.etl.running.compiling import exact_kernel, kernel\n"
        "def double(x): return 2 * x\n"
        "print(kernel(double)(1), exact_kernel(double)(2))\n"
    )
    # Permissions do not stop root, but a file in the place of a folder does.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    done = subprocess.run(
        [sys.executable, tmp_path / "kernels.py"], env=os.environ | homes, capture_output=True
    )
    assert done.stdout.split() == [b"2", b"4"], done.stderr.decode()
