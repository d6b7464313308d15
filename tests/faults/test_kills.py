"""Kills every writing command: once inside a transaction, and then at random moments.

KOTOKURA_KILLS sets how many random kills each gets.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from kotokura.etl.example.text import generate_text
from kotokura.warehouse import Warehouse, definitions
from tests.conftest import COMMAND, run_command

KILLS = int(os.environ.get("KOTOKURA_KILLS", "1"))
QUICK = "--epochs 1 --dimensions 16"
COMMANDS = [
    "load corpus other.txt --replace",
    f"train --name again {QUICK}",
    f"build other.txt --replace {QUICK}",
    "run analogies",
    "run experiment frequency --seeds 2",
    "run retrieval",
    "load vectors a.vec --name word2vec --replace",
    "load pairs pairs.csv",
    "load recollection more.csv --study s --append",
    "load relevancy judged.csv --study s",
    "load spellings spellings.csv --study s",
    "load thesaurus lexicon.csv --name t",
    "load definitions lexicon.csv --name d",
    "sheets relevancy --study s --to sheets --subjects 2",
    "exclude 1 --study s",
    "drop corpus",
    "upgrade",
]


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder, text = tmp_path_factory.mktemp("start"), generate_text().sentences
    answers = "".join(f"r,{n % 9},s{n % 50},t{n % 77}\n" for n in range(5000))
    for name, content in {
        "a.txt": "\n".join(text[:9000]),
        "other.txt": "\n".join(text[9000:]),
        "a.vec": "".join(f"w{n} 1 {n}\n" for n in range(20_000)),
        "pairs.csv": "word,answer\n" + "".join(f"w{n},a{n}\n" for n in range(300)),
        "first.csv": "relation,subject,cue,target\n" + answers,
        "more.csv": "relation,subject,cue,target\n" + answers.replace("t", "u"),
        "judged.csv": "relation,subject,cue,target,judgment\n" + answers.replace("\n", ",1\n"),
        "spellings.csv": "variant,word\nt1,t2\n",
        "lexicon.csv": "word,category,definition\n"
        + "".join(f"w{n},{n % 9},thing\n" for n in range(9000)),
    }.items():
        (folder / name).write_text(content)
    run_command(folder, *f"build a.txt {QUICK}".split())
    run_command(folder, "load", "recollection", "first.csv", "--study", "s")
    return folder


def state(folder):
    """Which steps there are, and how many rows each has in each table."""
    counts = " UNION ALL ".join(
        f"SELECT '{table.name}' AS held, step_id, count(*) AS size FROM {table.name} GROUP BY ALL"
        for table in definitions.tables()
        if not table.name.startswith("schema_")
    )
    with Warehouse.open(folder / "kotokura.duckdb") as warehouse:
        rows = warehouse.rows(
            f"SELECT kind, name, held, size FROM ({counts}) LEFT JOIN steps USING (step_id)"
        )
    steps = {}
    for kind, name, *size in rows:
        steps.setdefault((kind, name), set()).add(tuple(size))
    return steps


def launch(folder, command, program=(COMMAND,)):
    return psutil.Popen(
        [*program, *command.split()],
        cwd=folder,
        env=os.environ,
        # A shell starts background jobs, as these tests may be, with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def launch_watched(folder, command, fatal_commit=0):
    """The process, and the file in which it notes each begin and commit."""
    log = folder.with_suffix(".log")
    log.touch()
    script = [sys.executable, Path(__file__).with_name("watched.py"), log, str(fatal_commit)]
    return launch(folder, command, script), log


def leftovers(folder):
    return [
        path.name
        for path in folder.rglob("*")
        if path.suffix in (".tmp", ".wal")
        or (path.name.startswith(".") and path.name != ".kotokura-exports")
    ]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_killed_command_leaves_whole_steps_and_then_finishes(
    start, tmp_path, cli, monkeypatch, record_property, command
):
    done = shutil.copytree(start, tmp_path / "done")
    began = time.monotonic()
    process, log = launch_watched(done, command)
    assert "Error" not in process.communicate()[1] and process.returncode == 0
    seconds, before, after = time.monotonic() - began, state(start), state(done)
    chance, inside = random.Random(command), 0
    fatal_commit = chance.randint(1, log.read_text().count("commit"))
    for number in range(1 + KILLS):
        folder = shutil.copytree(start, tmp_path / str(number))
        process, log = launch_watched(folder, command, 0 if number else fatal_commit)
        if number:
            time.sleep(seconds * chance.uniform(0.3, 1))
            process.kill()
        process.communicate(timeout=120)  # The pipes close only when its workers have gone too.
        found, marks = state(folder), log.read_text().split()
        inside += marks[-1:] == ["begin"]
        if "commit" not in marks:
            assert found == before
        elif command.startswith(("build", "run")):  # These commit step by step.
            assert found == before or all(after[step] == rows for step, rows in found.items())
        else:
            assert found in (before, after)
        monkeypatch.chdir(folder)
        cli(command, fails=command == "drop corpus" and found == after)
        assert state(folder) == after
        assert leftovers(folder) == []
    record_property("kills inside a transaction", inside)
    assert inside > 0


@pytest.mark.parametrize(
    "command",
    ["sheets relevancy --study s --to out --subjects 2", "export tokens words --to out"],
)
def test_a_kill_among_drafts_leaves_nothing_after_the_next_run(
    start, tmp_path, cli, monkeypatch, command
):
    """It dies with one file in its place, and the other still a draft."""
    folder = shutil.copytree(start, tmp_path / "copy")
    script = (
        "import os, pathlib, signal; from kotokura.cli.main import main\n"
        "def die(*paths): os.replace(*paths); os.kill(os.getpid(), signal.SIGKILL)\n"
        "pathlib.Path.replace = die; main()"
    )
    (temporary := folder / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    launch(folder, command, [sys.executable, "-c", script]).communicate(timeout=120)
    assert leftovers(folder)
    assert (("design", "s/r") in state(folder)) == command.startswith("sheets")
    monkeypatch.chdir(folder)
    cli(command)
    assert leftovers(folder) == []


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def test_ctrl_c_stops_a_long_training_and_stores_nothing(start, tmp_path):
    folder = shutil.copytree(start, tmp_path / "copy")
    process = launch(folder, "train --name long --epochs 1000000")
    try:
        wait_until(lambda: list(folder.glob(".*/*/starts")))
        time.sleep(1)
        assert "open in another program" in run_command(folder, "upgrade", fails=True).stderr
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=120)[1]
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert process.returncode == 130
    assert (state(folder), leftovers(folder)) == (state(start), [])


def test_a_dead_worker_gets_a_message_and_leaves_no_process(start, tmp_path):
    folder = shutil.copytree(start, tmp_path / "copy")
    (folder / "long.txt").write_text((folder / "other.txt").read_text() * 30)
    process = launch(folder, "load corpus long.txt --replace --threads 2")

    def workers():
        found = [each for each in process.children() if "LokyProcess" in " ".join(each.cmdline())]
        return len(found) == 2 and found

    first, second = wait_until(workers)
    first.kill()
    assert "A worker process died" in process.communicate(timeout=60)[1]
    assert not second.is_running()
    assert (state(folder), leftovers(folder)) == (state(start), [])


@pytest.mark.parametrize(
    "command",
    [
        "load corpus other.txt --replace",
        "export tokens --to tokens.csv --replace",
        "export tokens --to a.xlsx",
    ],
)
def test_a_disk_that_takes_no_more_loses_nothing(start, tmp_path, command):
    import resource

    folder = shutil.copytree(start, tmp_path / "copy")
    (folder / "tokens.csv").write_text("good")
    full = subprocess.run(
        [COMMAND, *command.split()], cwd=folder, capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )  # fmt: skip
    assert full.returncode == 1 and "Traceback" not in full.stderr
    assert (state(folder), (folder / "tokens.csv").read_text()) == (state(start), "good")
    run_command(folder, *command.split())
    assert leftovers(folder) == []
