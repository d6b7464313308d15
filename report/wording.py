"""How numbers and users' text are written."""

import math
import re
from collections.abc import Sequence
from typing import Any

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_FEWEST_DECIMALS, _MOST_DECIMALS = 3, 6


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey. Line ends stay."""
    return _CONTROL_CHARACTERS.sub(lambda found: repr(found[0]).strip("'"), text)


def number(value: float) -> str:
    """Three decimals, or as many as it takes to show a digit: 0.250, 0.00004, 3.0e-09."""
    if not math.isfinite(value) or value == 0:
        return f"{value:g}"
    first_digit_at = -math.floor(math.log10(abs(value)))
    if first_digit_at > _MOST_DECIMALS:
        return f"{value:.1e}"
    return f"{value:.{max(_FEWEST_DECIMALS, first_digit_at)}f}"


def with_interval(value: float | None, low: float | None, high: float | None) -> str:
    """Such as `0.500 [0.400, 0.600]`."""
    if value is None:
        return ""
    if low is None or high is None:
        return number(value)
    return f"{number(value)} [{number(low)}, {number(high)}]"


def cells(values: Sequence[Any]) -> list[str]:
    """One column of a table, as text. Its numbers all get the same number of decimals."""
    decimals = _exact_decimals(values)
    return [_cell(value, decimals) for value in values]


def _exact_decimals(values: Sequence[Any]) -> int | None:
    """None for measurements. Whole numbers need no decimals, and sums of quarter points two."""
    floats = [value for value in values if isinstance(value, float) and math.isfinite(value)]
    if all(value.is_integer() for value in floats):
        return 0
    if all((4 * value).is_integer() for value in floats):
        return 2
    return None


def _cell(value: Any, decimals: int | None) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        return ", ".join(cells(value))
    if not isinstance(value, float):
        return str(value)
    return number(value) if decimals is None else f"{value:.{decimals}f}"


def points(score_sum: float) -> str:
    """A mean of score sums: whole points, and one decimal below ten. Such as 40, 2.5 or 0."""
    rounded = round(score_sum, 1 if abs(score_sum) < 10 else 0)
    return f"{rounded + 0.0:g}"  # Adding 0 turns -0 into 0.


def bigram(first: str | None, second: str | None) -> str:
    """Near the start of a sentence, one word or both are missing."""
    first = first or "(start)"
    return f"{first} {second}" if second else first
