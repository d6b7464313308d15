"""How a long step tells whoever called it how far it has come."""

from collections.abc import Callable

# Called with the task's name, the amount done, and the total if it is known.
Progress = Callable[[str, float, float | None], None]


def silent(task: str, done: float, total: float | None) -> None:
    """The default for callers who show nothing."""
