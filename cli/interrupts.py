"""Makes Ctrl-C and SIGTERM stop a running query.

Python runs a signal's handler on the main thread, and only when that thread is back from DuckDB.
It also writes the signal's number to a socket at once, so a second thread can stop the query.
"""

from __future__ import annotations

import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from kotokura.warehouse import scratch, storage

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

EXIT_CODE = 130
# Seconds that DuckDB gets to stop, before a command that only reads is ended by force.
_PATIENCE = 0.6
_PAUSE = 0.02


@contextmanager
def interruptible(connection: DuckDBPyConnection, *, is_read_only: bool) -> Iterator[None]:
    """A signal ends the block with KeyboardInterrupt. Close the connection after the block.

    From the signal on, every query in the block is stopped. Closing rolls back what is left open.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    signalled, ended = threading.Event(), threading.Event()
    receiver, sender = socket.socketpair()
    sender.setblocking(False)

    def watch() -> None:
        while received := receiver.recv(1):
            if received[0] in (signal.SIGINT, signal.SIGTERM):
                signalled.set()
                _stop(connection, ended, by_force=is_read_only)
                return

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        with receiver, sender, ExitStack() as undo:
            watcher.start()
            undo.callback(watcher.join)
            undo.callback(sender.shutdown, socket.SHUT_WR)
            undo.callback(ended.set)
            before = signal.set_wakeup_fd(sender.fileno(), warn_on_full_buffer=False)
            undo.callback(signal.set_wakeup_fd, before)
            try:
                yield
            except BaseException:
                storage.wait_until_idle(connection)  # Here, a signal can still end the wait.
                raise
    finally:
        if signalled.is_set():
            raise KeyboardInterrupt  # In place of whatever error the stopped query gave.


def _stop(connection: DuckDBPyConnection, ended: threading.Event, *, by_force: bool) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not ended.is_set():
        connection.interrupt()  # Again and again, since each new query clears the request.
        if by_force and time.monotonic() > deadline:
            # DuckDB does not look for interrupts inside one call of a function, or in planning.
            scratch.close_all()
            os._exit(EXIT_CODE)
        ended.wait(_PAUSE)
