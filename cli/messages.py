"""Notes and progress, on standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from kotokura.etl.running.progress import Progress
from kotokura.warehouse import Outcome
from kotokura.warehouse.errors import listed

_LISTED = 20


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def show(*outcomes: Outcome) -> None:
    """Of many steps, the first notes are left out: they only give sizes."""
    if dropped := [label for outcome in outcomes for label in outcome.dropped]:
        note(f"Dropped {', '.join(dropped)}.")
    for doubt in dict.fromkeys(outcome.doubt for outcome in outcomes if outcome.reused):
        labels = [each.label for each in outcomes if each.reused and each.doubt == doubt]
        reused = list(dict.fromkeys(labels))
        if doubt:
            note(
                f"Reused {listed(reused, _LISTED)}, but {doubt}. --replace computes it again, and"
                " drops results computed from it."
            )
        else:
            note(f"Reused {listed(reused, _LISTED)}: already stored, from the same input.")
    stored = [outcome for outcome in outcomes if not outcome.reused]
    if len(stored) > _LISTED:
        note(f"Stored {listed([outcome.label for outcome in stored])}.")
    for outcome in outcomes:
        if len(stored) <= _LISTED and not outcome.reused:
            took = f" in {outcome.seconds:.1f} s" * (outcome.seconds >= 1)
            note(" ".join([f"Stored {outcome.label}{took}.", *outcome.notes[:1]]))
        for sentence in outcome.notes[1:]:
            note(f"  {sentence}")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar with the time left; in a log, a line every fifteen seconds."""
    import time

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
        if not console.is_terminal and time.monotonic() - last_line > 15:
            last_line = time.monotonic()
            note(f"{task}: {done / total:.0%}" if total else f"{task}...")

    with display if console.is_terminal else nullcontext():
        yield update
