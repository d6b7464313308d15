"""Runs pure functions on other cores or other machines, through `concurrent.futures`."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice

from kotokura.warehouse import KotokuraError, advice

_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Otherwise loky mistakes MeCab's mapped dictionary for a memory leak, and restarts the worker.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",
}
# In seconds. Compared with a call this long, starting a new worker costs little.
_LONG_CALL = 2


def parallel_map[Task, Result](
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    processes: int,
    scheduler: str | None = None,
) -> Generator[Result]:
    """Results in the order of the tasks, which are read only a little ahead of the workers."""
    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    is_worth_a_pool = processes != 1 and len(first) > 1
    if not scheduler and not is_worth_a_pool:
        yield from map(function, chain(first, tasks))
        return
    pool = _cluster(scheduler) if scheduler else _pool(processes)
    with pool as (executor, workers):
        running: deque[Future[Result]] = deque()
        try:
            for task in chain(first, tasks):
                running.append(executor.submit(_for_same_user(function), task))
                if len(running) > 2 * workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenExecutor as error:
            raise KotokuraError(
                "A worker process died, perhaps for lack of memory. Nothing was stored."
                f" Run the command again, with fewer {advice.option_name('threads')} if it recurs."
            ) from error


def call_capped[Result](function: Callable[..., Result], *arguments: object, memory: int) -> Result:
    """Call native code in a worker. Raises `MemoryError` if it aborts or exceeds `memory`.

    `memory` is in bytes. The function must release the GIL, so that its worker can watch itself.
    After a quick call the worker is kept for the next. After a long one it ends, to free memory.
    """
    from loky import get_reusable_executor

    # If an idle worker timed out, loky could miss the death of the next one, and wait for ever.
    pool = get_reusable_executor(
        1, timeout=None, initializer=_start_quietly, initargs=(os.getpid(),), env=_ENVIRONMENT
    )
    started = time.monotonic()
    try:
        future: Future[Result] = pool.submit(_watched, memory, _for_same_user(function), *arguments)
        # Once polars has set its signal handler, Ctrl-C does not end a wait that has no timeout.
        while not future.done():
            wait([future], timeout=0.1)
        return future.result()
    except BrokenExecutor as error:
        raise MemoryError from error
    except KeyboardInterrupt:
        pool.shutdown(kill_workers=True)
        raise
    finally:
        if time.monotonic() - started > _LONG_CALL:
            pool.shutdown()


def _for_same_user[Result](function: Callable[..., Result]) -> Callable[..., Result]:
    """A worker's errors must name options as this process does."""
    return partial(advice.call_for, advice.is_command_line(), function)


def _start_quietly(parent: int) -> None:
    _follow_parent(parent)
    # An abort prints a native backtrace, which would bury our message.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _watched[Result](memory: int, function: Callable[..., Result], *arguments: object) -> Result:
    """Ends the process if the call uses more than `memory` bytes.

    A thread watches it, because macOS and Windows offer no such limit.
    """
    import psutil

    is_done = threading.Event()

    def watch() -> None:
        process = psutil.Process()
        while not is_done.wait(0.01):
            if process.memory_info().rss > memory:
                os._exit(1)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        return function(*arguments)
    finally:
        # The worker must not end while it sends the result: the parent would wait for the rest.
        is_done.set()
        watcher.join()


@contextmanager
def _pool(processes: int) -> Iterator[tuple[Executor, int]]:
    # Unlike multiprocessing, loky works from a script that has no `__main__` guard.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        processes, initializer=_follow_parent, initargs=(os.getpid(),), env=_ENVIRONMENT
    )
    try:
        yield pool, processes
    finally:
        pool.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    import psutil

    def watch() -> None:
        # `os.getppid` would not tell: on Windows it goes on giving the id of a dead parent.
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            # On Unix, a killed process stays as a zombie until its own parent waits for it.
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise KotokuraError(
            f"{advice.option_name('scheduler')} needs Dask."
            " In kotokura's folder, run: pip install '.[cluster]'"
        ) from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        raise KotokuraError(f"No Dask scheduler with workers at {address}: {error}") from error
    with client:
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except KilledWorker as error:
            raise KotokuraError(f"Workers at {address} keep dying. Nothing was stored.") from error
