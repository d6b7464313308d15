"""Times commands and calls, side by side."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("KOTOKURA_DATA", ROOT.parent / "shared" / "data")).resolve()
WORK = Path(os.environ.get("KOTOKURA_BENCH", ROOT / "build" / "bench")).resolve()


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float | None = None


@dataclass(frozen=True)
class Row:
    """A peer does the same job. A floor does only what no program could skip."""

    job: str
    ours: Timing
    other: str
    theirs: float
    is_floor: bool = False

    def __str__(self) -> str:
        ours, theirs = self.ours.seconds, self.theirs
        ratio = f"**{theirs / ours:.1f}x**"
        if self.is_floor:
            decimals = 2 if ours < 1.5 * theirs else 1
            ratio = f"{ours / theirs:.{decimals}f}x the floor"
        memory = f"{self.ours.gigabytes:.1f}" if self.ours.gigabytes else ""
        return f"| {self.job} | {ours:.3g} | {memory} | {self.other} | {theirs:.3g} | {ratio} |"


def command(*arguments: object) -> Timing:
    """Wall time, and the peak memory of the process and its workers together."""
    with tempfile.TemporaryFile() as errors:
        started, peak, ended = time.perf_counter(), 0, threading.Event()
        process = subprocess.Popen(
            list(map(str, arguments)),
            cwd=WORK,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )

        def watch() -> None:
            nonlocal peak
            while not ended.wait(0.25):
                with suppress(psutil.Error):
                    parent = psutil.Process(process.pid)
                    family = [parent, *parent.children(recursive=True)]
                    peak = max(peak, sum(each.memory_info().rss for each in family))

        threading.Thread(target=watch).start()
        status = process.wait()
        seconds = time.perf_counter() - started
        ended.set()
        if status:
            errors.seek(0)
            raise RuntimeError(errors.read().decode())
    return Timing(seconds, peak / 1e9 if seconds > 3 else None)


def kotokura(db: str, *arguments: object) -> Timing:
    return command(Path(sys.executable).with_name("kotokura"), *arguments, "--db", f"{db}.duckdb")


def plain(script: str, *arguments: object) -> float:
    """A script in `benchmarks/plain`."""
    return command(sys.executable, "-m", f"benchmarks.plain.{script}", *arguments).seconds


def fresh(db: str) -> str:
    (WORK / f"{db}.duckdb").unlink(missing_ok=True)
    return db


def call(function: Callable[[], object]) -> Timing:
    started = time.perf_counter()
    function()
    return Timing(time.perf_counter() - started)


def median(measure: Callable[[], Timing], times: int = 3) -> Timing:
    return Timing(statistics.median(measure().seconds for _ in range(times)))


def total(*timings: Timing) -> Timing:
    peaks = [each.gigabytes for each in timings if each.gigabytes]
    return Timing(sum(each.seconds for each in timings), max(peaks, default=None))
