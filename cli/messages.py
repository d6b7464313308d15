"""Notes and progress, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from kotokura.etl.running.progress import Progress
from kotokura.report.document import Document
from kotokura.report.wording import printable

_SECONDS_BETWEEN_LINES = 15


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def show(result: Document) -> None:
    """Say what a call did."""
    if text := result.as_text():
        note(text)
    show_hints(result)


def show_hints(document: Document) -> None:
    for hint in document.hints:
        note(hint)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """In a terminal, a bar with the time left. In a log, a line now and then."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    current: dict[str, bars.TaskID] = {}
    last_line = time.monotonic()

    def update(task: str, done: float, total: float | None) -> None:
        nonlocal last_line
        if task not in current:
            if current:
                display.remove_task(current.popitem()[1])
            current[task] = display.add_task(printable(task), total=total)
        display.update(current[task], completed=done, total=total)
        if not console.is_terminal and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            note(f"{task}: {done / total:.0%}" if total else f"{task}...")

    with display if console.is_terminal else nullcontext():
        yield update
