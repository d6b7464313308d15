"""Finds where a table begins below any titles, and whether its first row is a header."""

import re
from collections.abc import Sequence
from statistics import median_high

from kotokura.etl.tables.numbers import NUMERIC_ROLES, is_number
from kotokura.etl.tables.roles import NUMBERED_TARGET, Roles, header_key
from kotokura.etl.tables.settings import TableSettings


def find_start(
    top: list[list[str]], settings: TableSettings, roles: Roles, positions: Sequence[str]
) -> tuple[int, bool]:
    """The index of the table's first row in `top`, and whether that row is a header.

    `positions` are the roles, in order, for a file with that many columns and no header.
    """
    usual_width = _usual_width(top)
    first = next(index for index, row in enumerate(top) if _width(row) >= usual_width)
    if settings.header is False:
        return first, False
    given_keys = {header_key(name) for _, name in settings.columns if not name.strip().isdecimal()}
    known_headers = "|".join([*map(header_key, roles), *roles.values(), NUMBERED_TARGET.pattern])
    for index, row in enumerate(top):
        keys = [header_key(cell) for cell in row]
        known = [key for key in keys if key in given_keys or re.fullmatch(known_headers, key)]
        if index <= first or _is_fuller(row, top[:index]):
            has_enough = len(known) >= min(usual_width, 2)
        else:
            # An answer can be a word such as "answer", so here every cell must be a known header.
            has_enough = len(known) > 1 and len(known) == _count_filled(row)
        if has_enough and given_keys <= set(keys) and not any(map(is_number, row)):
            return index, True
    if settings.header or given_keys:
        return first, True
    return first, not _is_data(top[first], settings, positions)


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
