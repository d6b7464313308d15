"""Numbers as people and spreadsheets write them."""

import re

from kotokura.etl.naming.keys import match_key

NUMERIC_ROLES = ("weight", "out_of", "familiarity")

_WITH_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_PLAIN_NUMBER = re.compile(r"[-+]?(\d{1,15}\.?\d*|\.\d+)(e[-+]?\d\d?)?", re.ASCII)


def parse_number(text: str, delimiter: str = ",") -> float | None:
    """The number in a cell, or None if the cell is not a number.

    A comma separates thousands in `1,000`, and is the decimal sign in `3,5`. In a file whose
    delimiter is the semicolon, it is always the decimal sign.
    """
    text = match_key(text).replace("−", "-")
    if delimiter != ";" and _WITH_THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    text = text.replace(",", ".")
    return float(text) if _PLAIN_NUMBER.fullmatch(text) else None


def is_number(text: str) -> bool:
    return parse_number(text) is not None
