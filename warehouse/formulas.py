"""Keeps text in a CSV file from being run as a spreadsheet formula.

A would-be formula gets an apostrophe in front. So does text that looks guarded already, which
lets a reader take exactly one off again. The patterns suit Python, polars and DuckDB alike.
"""

import re

_FORMULA = r"'*[=+\-@\t\r＝＋－＠]"
NEEDS_GUARD = f"^({_FORMULA})"
GUARDED = f"^'({_FORMULA})"


def guard(text: str) -> str:
    return "'" + text if re.match(NEEDS_GUARD, text) else text
