import json
import subprocess
import sys
from pathlib import Path

import pytest

import kotokura
from kotokura.etl.corpus.load import load_text
from kotokura.etl.example.text import generate_text
from kotokura.etl.vectors.settings import TrainingSettings
from kotokura.etl.vectors.train import train
from tests.faults.test_kills import wait_until

DASK = Path(sys.executable).with_name("dask")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler and two workers on loopback, in a folder without the warehouse or the text."""
    folder = tmp_path_factory.mktemp("cluster")
    record, local = (
        folder / "scheduler.json",
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    processes = [
        subprocess.Popen(
            [DASK, "scheduler", *local, "--port", "0", "--scheduler-file", record],
            cwd=folder,
            **QUIET,
        )
    ]
    try:
        wait_until(lambda: record.exists() and record.read_text().endswith("}"))
        address = json.loads(record.read_text())["address"]
        worker = [DASK, "worker", address, *local, "--nthreads", "1", "--no-nanny"]
        processes += [subprocess.Popen(worker, cwd=folder, **QUIET) for _ in range(2)]
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_a_local_runs_tokens_and_vectors(warehouse, file, cluster):
    address, workers = cluster
    text = file("\n".join(generate_text().sentences * 3), "a.txt")
    stored = "SELECT count(*), sum(hash(tokens)) FROM tokens"
    load_text(warehouse, [text])
    local = warehouse.rows(stored)
    warehouse.drop([warehouse.find("corpus", "corpus")])

    def kill_a_worker(task, done, total):
        if task == "Tokenizing" and done > 0.7 * total:
            workers[0].kill()

    load_text(warehouse, [text], scheduler=address, progress=kill_a_worker)
    assert workers[0].poll() is not None
    assert warehouse.rows(stored) == local

    warehouse.connection.execute("SET threads = 1")
    settings = TrainingSettings(epochs=1, dimensions=8, seeds=2)
    train(warehouse, "here", settings)
    train(warehouse, "there", settings, scheduler=address)
    here, there = (
        warehouse.rows(
            f"SELECT word, vector FROM vectors WHERE model LIKE '{name}-%' ORDER BY model, position"
        )
        for name in ("here", "there")
    )
    assert here == there


def test_a_cluster_gives_a_local_experiments_ranks(warehouse, file, cluster):
    warehouse.connection.execute("SET threads = 1")
    text = file("\n".join(generate_text().sentences[:30_000]), "a.txt")
    kotokura.build(warehouse, text, epochs=1, dimensions=8)
    ranks = "SELECT * EXCLUDE (step_id) FROM experiment_ranks ORDER BY ALL"
    kotokura.run_experiment_contexts(warehouse, seeds=2)
    here = warehouse.rows(ranks)
    kotokura.drop(warehouse, "experiment", "word2vec")
    kotokura.run_experiment_contexts(warehouse, seeds=2, scheduler=cluster[0])
    assert here and warehouse.rows(ranks) == here
