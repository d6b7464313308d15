"""Runs the installed command under a cap on memory and on time."""

import subprocess
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil
import pytest

from tests.conftest import COMMAND


class Capped(NamedTuple):
    returncode: int
    stdout: str
    stderr: str
    megabytes: float


def run_capped(folder, *arguments, megabytes, seconds):
    """Fails the test past either cap. Memory is summed over the command and its workers."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        process = psutil.Popen(
            [COMMAND, *map(str, arguments)],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
        )
        deadline, peak = time.monotonic() + seconds, 0
        try:
            while process.poll() is None:
                peak = max(peak, _megabytes(process))
                if peak > megabytes:
                    pytest.fail(f"{arguments} took {peak:.0f} MB, over the cap of {megabytes}")
                if time.monotonic() > deadline:
                    pytest.fail(f"{arguments} took over {seconds} s, at {peak:.0f} MB")
                time.sleep(0.02)
        finally:
            if process.poll() is None:
                for each in _family(process):
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
                process.wait()
        return Capped(process.returncode, _text(out), _text(err), peak)


def _family(process):
    with suppress(psutil.NoSuchProcess):
        return [process, *process.children(recursive=True)]
    return []


def _megabytes(process):
    total = 0
    for each in _family(process):
        with suppress(psutil.NoSuchProcess):
            total += each.memory_info().rss
    return total / 1e6


def _text(file):
    file.seek(0)
    return file.read().decode(errors="replace")
