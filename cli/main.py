"""The entry point: gathers the commands, and turns a user's mistake into one message."""

import atexit
import gc
import io
import pkgutil
import signal
import sys
import warnings
from importlib import import_module

from kotokura.cli import commands
from kotokura.cli.groups import app
from kotokura.cli.interrupts import EXIT_CODE
from kotokura.cli.messages import note
from kotokura.warehouse import KotokuraWarning, advice
from kotokura.warehouse.failures import message_for

for module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}")


def main() -> None:
    # Python's last search for garbage would take a tenth of a short command's time.
    atexit.register(gc.freeze)
    # Being asked to stop is handled as Ctrl-C is: roll back and tidy up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected stream on Windows would otherwise use a code page that may lack Japanese.
        sys.stdout.reconfigure(encoding="utf-8")
    warnings.simplefilter("always", KotokuraWarning)
    warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
    try:
        with advice.audience(is_command_line=True):
            app()
    except Exception as error:
        # DuckDB puts an error of its own around Ctrl-C, or in its place.
        is_wrapped = isinstance(error.__cause__ or error.__context__, KeyboardInterrupt)
        if is_wrapped or error.args == ("Query interrupted",):
            sys.exit(EXIT_CODE)
        message = message_for(error)
        if message is None:
            raise
        note(f"Error: {message}")
        sys.exit(1)
