"""Makes Ctrl-C and SIGTERM stop a running query.

Python runs a signal's handler on the main thread, and only when that thread is back from DuckDB.
It also writes the signal's number to a socket at once, so a second thread can stop the query.
"""

from __future__ import annotations

import os
import signal
import socket
import sys
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

EXIT_CODE = 130
# Seconds that DuckDB gets to stop, before a command that only reads is ended by force.
PATIENCE = 0.6
_PAUSE = 0.02


@contextmanager
def interruptible(connection: DuckDBPyConnection, *, is_read_only: bool) -> Iterator[None]:
    """A signal ends the block with KeyboardInterrupt. Close the connection only after the block."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    watcher = _Watcher(connection, is_read_only)
    with watcher.watching():
        try:
            yield
        finally:
            if watcher.is_seen:
                watcher.wait_for_duckdb()
                # In place of whatever error the stopped query gave.
                raise KeyboardInterrupt


class _Watcher:
    def __init__(self, connection: DuckDBPyConnection, is_read_only: bool) -> None:
        self.is_seen = False  # Whether the main thread has handled a signal.
        self._connection = connection
        self._is_read_only = is_read_only
        self._main_thread = threading.get_ident()
        self._is_waiting = False
        self._error: weakref.ref[BaseException] | None = None
        self._raised_at: tuple[FrameType, int] | None = None
        self._ended = threading.Event()
        # Held while interrupting, so that no interrupt comes late and hits the rollback.
        self._lock = threading.RLock()
        # A signal that is ignored, or that has a handler of the caller's own, is left alone.
        self._signals = [
            number
            for number in (signal.SIGINT, signal.SIGTERM)
            if signal.getsignal(number) is signal.default_int_handler
        ]

    @contextmanager
    def watching(self) -> Iterator[None]:
        receiver, sender = socket.socketpair()
        sender.setblocking(False)
        thread = threading.Thread(target=self._watch, args=(receiver,), daemon=True)
        with receiver, sender, ExitStack() as undo:
            thread.start()
            undo.callback(thread.join)
            undo.callback(sender.shutdown, socket.SHUT_WR)
            undo.callback(self._ended.set)
            before = signal.set_wakeup_fd(sender.fileno(), warn_on_full_buffer=False)
            undo.callback(signal.set_wakeup_fd, before)
            for number in self._signals:
                undo.callback(signal.signal, number, signal.signal(number, self._handle))
            yield

    def wait_for_duckdb(self) -> None:
        """Its other threads may still be at work, and closing would wait for them unwatched."""
        import duckdb

        if self._is_read_only:
            self._is_waiting = True
            with suppress(duckdb.Error):
                self._connection.execute("SELECT 1")

    def _handle(self, number: int, frame: FrameType | None) -> None:
        import duckdb

        with self._lock:
            is_first = not self.is_seen
            self.is_seen = True
        if is_first:
            # When DuckDB itself calls this handler, it does not stop its other threads.
            self._interrupt()
            error = sys.exception()
            if isinstance(error, duckdb.InterruptException):
                # The command is already tidying up, which a second exception would cut short.
                self._error = weakref.ref(error)
                return
            if frame is not None:
                self._raised_at = frame, frame.f_lasti
        raise KeyboardInterrupt

    def _watch(self, receiver: socket.socket) -> None:
        while received := receiver.recv(1):
            if received[0] in self._signals:
                self._stop(received[0])
                return

    def _stop(self, number: int) -> None:
        deadline = time.monotonic() + PATIENCE
        while not self._ended.wait(_PAUSE):
            with self._lock:
                if not self.is_seen:
                    self._interrupt()  # Again and again, since each new query clears the request.
            if self._is_tidying():
                deadline = max(deadline, time.monotonic() + 5 * _PAUSE)
            elif self._is_read_only and time.monotonic() > deadline:
                _exit_now()
            if self._error is not None and self._error() is None:
                # The command caught the query's error and went on.
                self._error = None
                signal.raise_signal(number)

    def _is_tidying(self) -> bool:
        """Whether the main thread has seen the signal, and is back from the call it was in."""
        if not self.is_seen or self._is_waiting:
            return False
        frame = sys._current_frames()[self._main_thread]
        return (frame, frame.f_lasti) != self._raised_at

    def _interrupt(self) -> None:
        import duckdb

        with suppress(duckdb.ConnectionException):
            self._connection.interrupt()


def _exit_now() -> None:
    """DuckDB does not look for interrupts inside one call of a function, nor always in planning."""
    # These remove the scratch folders. Those of DuckDB may wait for the query.
    finalizers = weakref.finalize._exitfunc  # type: ignore[attr-defined]
    tidying = threading.Thread(target=finalizers, daemon=True)
    tidying.start()
    tidying.join(0.2)
    os._exit(EXIT_CODE)
