"""The one error type."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Self


class KotokuraError(Exception):
    """A mistake that the user can mend. The message says what is wrong, where, and what to do."""

    @classmethod
    def unknown(cls, what: str, name: str, known: Sequence[str]) -> Self:
        shown = known if len(known) <= 15 else get_close_matches(name, known, 5, cutoff=0.3)
        lead = "Choose from" if shown is known else "The nearest are"
        return cls(f"There is no {what} {name}." + f" {lead}: {', '.join(shown)}." * bool(shown))
