"""The one error type, and the one warning."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Self

# A note that starts with this also reaches a user in Python as a `KotokuraWarning`.
WARNING = "Warning:"
_MOST_CHOICES = 15


class KotokuraError(Exception):
    """A mistake that the user can mend. The message says what is wrong, where, and what to do."""

    @classmethod
    def unknown(cls, what: str, name: str, known: Sequence[str]) -> Self:
        """Lists the known names, or the nearest of them if they are many."""
        message = f"There is no {what} {name}."
        if 0 < len(known) <= _MOST_CHOICES:
            message += f" Choose from: {', '.join(known)}."
        elif nearest := get_close_matches(name, known, 5, cutoff=0.3):
            message += f" The nearest are: {', '.join(nearest)}."
        return cls(message)


class KotokuraWarning(UserWarning):
    """Something that the user must know, though the call succeeded."""


def listed(names: Sequence[str], most: int = 10) -> str:
    """Such as `a, b`. More than `most` names are cut short: `a, b, c and 20 more`."""
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[:3])} and {len(names) - 3:,} more"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as `1 word` or `2,000 words`."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"
