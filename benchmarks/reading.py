"""Reports, macros and exports, each beside the floor of opening the file."""

import shlex
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.negation import copy_of, wikipedia
from benchmarks.timing import WORK, Row, Timing, call, command, kotokura, median
from kotokura import Warehouse, explain, figure, findings
from kotokura.warehouse import sharing

BARE = "import typer; typer.run(lambda: None)"
SUMMARIES = """word_frequencies pair_frequencies analogy_details score_sums histogram_intersections
entanglement analogy_scores findings recollection_counts weight_correlations control_relevancy
relevancy_by_recollection gold_standard precision_recall retrieval_scores model_agreement"""
MACROS = {
    "neighbours": "'word2vec', '猫'",
    "analogy": "'word2vec', 'する', 'しない', '行く'",
    "concordance": "'いる'",
    "collocations": "'いる'",
    "intersection": "'いる', 'いない', words_before := 3",
}
FLOOR = '`sql "select 1"`'


def timed(db: str, line: str, times: int = 3) -> Timing:
    return median(lambda: kotokura(db, *shlex.split(line)), times)


def slowest(db: str, lines: dict[str, str], job: str, floor: float) -> Row:
    name = max(lines, key=lambda each: timed(db, lines[each], 1).seconds)
    return Row(f"{job}: `{name}`", timed(db, lines[name]), FLOOR, floor, True)


def starting() -> Iterator[Row]:
    bare = median(lambda: command(sys.executable, "-c", BARE, "--help"), 9).seconds
    ours = median(lambda: command(Path(sys.executable).with_name("kotokura"), "--help"), 9)
    yield Row("`--help`", ours, "a bare typer program", bare, True)
    ours = median(lambda: command(sys.executable, "-c", "import kotokura"), 9)
    empty = median(lambda: command(sys.executable, "-c", "pass"), 9).seconds
    yield Row("`import kotokura`", ours, "starting Python", empty, True)


def calls(db: str) -> Iterator[Row]:
    """Each call stands beside a query of the view that it shows."""
    with Warehouse.open(WORK / f"{db}.duckdb") as warehouse:
        jobs = {
            "findings": ("findings", partial(findings, warehouse)),
            "explain": ("diagnoses", partial(explain, warehouse, "いる")),
            "figure": ("entanglement", partial(figure, warehouse, "intersection")),
        }
        for name, (view, job) in jobs.items():
            query = partial(warehouse.rows, f"FROM {view}")
            floor = median(partial(call, query), 5).seconds
            ours = median(partial(call, job), 5)
            yield Row(f"`{name}` in Python", ours, f"`FROM {view}`", floor, True)


def commands() -> Iterator[Row]:
    yield from starting()
    db = wikipedia()
    yield from calls(db)
    floor = median(lambda: kotokura(db, "sql", "select 1"), 9).seconds
    for line in ("status", "report", "explain いる"):
        yield Row(f"`{line}`", timed(db, line), FLOOR, floor, True)
    summaries = {name: f"report {name}" for name in SUMMARIES.split()}
    others = {name: f"report {name}" for name in sharing.default_names() if name not in summaries}
    macros = {name: f'sql "FROM {name}({arguments})"' for name, arguments in MACROS.items()}
    yield slowest(db, summaries, "Slowest summary view", floor)
    yield slowest(db, others, "Slowest other result view", floor)
    yield slowest(db, macros, "Slowest macro", floor)
    for target in ("tables", "report.html", "results.xlsx", "figures --format pdf", "model.vec"):
        yield Row(
            f"`export --to {target}`",
            kotokura(db, "export", "--to", *target.split()),
            FLOOR,
            floor,
            True,
        )
    many = copy_of(db)
    kotokura(many, "train", "--name", "quick", "--seeds", 19, "--epochs", 1, "--sample", 1e-7)
    kotokura(many, "run", "analogies", "--pair-set", "negation")
    yield Row("`report`, 20 models", timed(many, "report"), FLOOR, floor, True)
    yield slowest(many, summaries, "Slowest summary view, 20 models", floor)
    (WORK / f"{many}.duckdb").unlink()
