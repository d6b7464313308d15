"""The entry point: gathers the commands, and turns a user's mistake into one message."""

import errno
import io
import os
import pkgutil
import signal
import sys
from importlib import import_module

from kotokura.cli import commands
from kotokura.cli.groups import app
from kotokura.cli.messages import note
from kotokura.warehouse import KotokuraError

for module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}")


def main() -> None:
    # Being asked to stop is handled as Ctrl-C is: roll back and tidy up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected stream on Windows would otherwise use a code page that may lack Japanese.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except Exception as error:
        if "Query interrupted" in str(error):
            sys.exit(130)
        message = _message(error)
        if message is None:
            raise
        note(f"Error: {message}")
        sys.exit(1)


def _message(error: Exception) -> str | None:
    """None for a fault of the program, which keeps its traceback."""
    import duckdb

    if os.strerror(errno.ENOSPC) in str(error):
        return "The disk is full. Nothing that was stored is lost: free some space and try again."
    if isinstance(error, KotokuraError):
        return str(error)
    if isinstance(error, duckdb.OutOfMemoryException | MemoryError):
        return (
            "Out of memory; the step stored nothing. Allow more with --memory, or fewer --threads."
        )
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
    if isinstance(error, duckdb.CatalogException):
        return f"{error}\nIf this file is from an earlier release, run `kotokura upgrade`."
    return str(error) if isinstance(error, duckdb.Error) else None
