"""Workers do not outlive their parent."""

import subprocess
import sys
import time

import psutil
import pytest

# Workers import this module before they start to watch, because their initializer comes from it.
AS_ON_WINDOWS = """
import os, time
from kotokura.etl.running import workers

first_parent = os.getppid()
os.getppid = lambda: first_parent
follow_parent = workers._follow_parent

def follow(*arguments):
    follow_parent(*arguments)

def work(_):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(3600)

def main():
    workers._follow_parent = follow
    list(workers.parallel_map(work, range(2), processes=2))
"""


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("is_reaped", [True, False])
def test_workers_end_with_a_killed_parent_though_getppid_never_changes(tmp_path, is_reaped):
    (tmp_path / "as_on_windows.py").write_text(AS_ON_WINDOWS)
    command = [sys.executable, "-c", "import as_on_windows; as_on_windows.main()"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        workers = [psutil.Process(int(parent.stdout.readline())) for _ in range(2)]
        parent.kill()
        if is_reaped:
            parent.wait()
        deadline = time.monotonic() + 20
        while any(map(is_alive, workers)) and time.monotonic() < deadline:
            time.sleep(0.05)
        survivors = list(filter(is_alive, workers))
        for worker in survivors:
            worker.kill()
    assert survivors == []
