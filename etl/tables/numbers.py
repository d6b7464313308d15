"""Numbers as people and spreadsheets write them."""

import re

from kotokura.etl.naming.keys import match_key

NUMERIC_ROLES = ("weight", "out_of", "familiarity")


def parse_number(text: str, delimiter: str = ",") -> float | None:
    """A comma parts thousands in 1,000, and is the decimal sign in 3,5 or after semicolons."""
    text = match_key(text).replace("−", "-")
    if delimiter != ";" and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        text = text.replace(",", "")
    text = text.replace(",", ".")
    is_plain = re.fullmatch(r"[-+]?(\d{1,15}\.?\d*|\.\d+)(e[-+]?\d\d?)?", text, re.A)
    return float(text) if is_plain else None


def is_number(text: str) -> bool:
    return parse_number(text) is not None
