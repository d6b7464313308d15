"""Finds where a table begins below any titles, and whether its first row is a header."""

import re
from collections.abc import Sequence
from statistics import median_high

from kotokura.etl.tables.numbers import NUMERIC_ROLES, is_number
from kotokura.etl.tables.roles import NUMBERED_TARGET, Roles, header_key
from kotokura.etl.tables.settings import TableSettings

# One known word, such as "cue", may be a title or an answer.
_FEWEST_KNOWN_HEADERS = 2


def find_start(
    top: list[list[str]], settings: TableSettings, roles: Roles, positions: Sequence[str]
) -> tuple[int, bool]:
    """The index of the table's first row in `top`, and whether that row is a header.

    A title, then `cue,response`, then `cat,dog` gives `(1, True)`. `positions` are the roles, in
    order, for a file with that many columns and no header.
    """
    first = _first_wide_row(top)
    if settings.header is False:
        return first, False
    given_keys = {header_key(name) for _, name in settings.columns if not name.strip().isdecimal()}
    known_header = _find_known_header(top, roles, given_keys)
    if known_header is not None:
        return known_header, True
    user_expects_header = bool(settings.header or given_keys)
    return first, user_expects_header or not _is_data(top[first], settings, positions)


def _first_wide_row(top: list[list[str]]) -> int:
    """The index of the first row that is too wide to be a title."""
    usual_width = _usual_width(top)
    return next(index for index, row in enumerate(top) if _width(row) >= usual_width)


def _find_known_header(top: list[list[str]], roles: Roles, given_keys: set[str]) -> int | None:
    """The index of the first row with known headers, all those that the user named, and no number.

    `cue,response,notes` is a header at the top, or if it is fuller than every row above it. Among
    the data, subjects may have written such words, so only a row like `cue,response` counts.
    """
    first = _first_wide_row(top)
    fewest_known = min(_usual_width(top), _FEWEST_KNOWN_HEADERS)
    known_headers = "|".join([*map(header_key, roles), *roles.values(), NUMBERED_TARGET.pattern])
    for index, row in enumerate(top):
        keys = [header_key(cell) for cell in row]
        known = [key for key in keys if key in given_keys or re.fullmatch(known_headers, key)]
        is_above_data = index <= first or _is_fuller(row, top[:index])
        is_partly_known = len(known) >= fewest_known
        is_wholly_known = len(known) >= _FEWEST_KNOWN_HEADERS and len(known) == _count_filled(row)
        looks_like_header = is_wholly_known or (is_above_data and is_partly_known)
        if looks_like_header and given_keys <= set(keys) and not any(map(is_number, row)):
            return index
    return None


def _usual_width(rows: list[list[str]]) -> int:
    """The median width, but at least 2 if any row has two filled cells. Titles are narrower."""
    median = median_high(map(_width, rows))
    most_filled = max(map(_count_filled, rows))
    return max(median, min(most_filled, 2))


def _width(row: list[str]) -> int:
    """The number of cells up to the last filled one."""
    return max(number for number, cell in enumerate(row, 1) if cell.strip())


def _count_filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _is_fuller(row: list[str], others: list[list[str]]) -> bool:
    return _count_filled(row) > max(map(_count_filled, others))


def _is_data(row: list[str], settings: TableSettings, positions: Sequence[str]) -> bool:
    """Whether the roles are known by position, and the row has numbers where they belong."""
    if settings.columns:
        places = {role: int(position) - 1 for role, position in settings.columns}
        if places.keys() <= {"subject", "relation"}:
            return False  # Only a header can say what the other columns are.
    elif positions and _count_filled(row) == _width(row) == len(positions):
        places = {role: place for place, role in enumerate(positions)}
    else:
        return False
    numeric = [places[role] for role in NUMERIC_ROLES if role in places]
    return all(is_number(cell) for place, cell in enumerate(row) if place in numeric)
