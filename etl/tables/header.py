"""Where a table begins below any titles, and whether its first row is a header."""

import re
from collections.abc import Sequence
from statistics import median_high

from kotokura.etl.tables.numbers import NUMERIC_ROLES, is_number
from kotokura.etl.tables.roles import NUMBERED_TARGET, Roles, header_key
from kotokura.etl.tables.settings import TableSettings


def find_start(
    top: list[list[str]], settings: TableSettings, roles: Roles, positions: Sequence[str]
) -> tuple[int, bool]:
    """`positions` are the roles, in order, of a file of that width with no known header."""
    named = {header_key(name) for _, name in settings.columns if not name.strip().isdecimal()}
    known = re.compile(
        "|".join([*map(header_key, roles), *roles.values(), NUMBERED_TARGET.pattern])
    )
    widths = [max(at for at, cell in enumerate(row, 1) if cell.strip()) for row in top]
    sizes = [sum(bool(cell.strip()) for cell in row) for row in top]
    usual = max(median_high(widths), min(max(sizes), 2))
    first = next(at for at, width in enumerate(widths) if width >= usual)
    for at, row in enumerate(top if settings.header is not False else []):
        keys = [header_key(cell) for cell in row]
        found = sum(bool(key in named or known.fullmatch(key)) for key in keys)
        # People's answers can be words like "answer", so a lower row needs narrower ones above it.
        if at > first and sizes[at] <= max(sizes[:at]) and not 1 < found == sizes[at]:
            continue
        is_by_position = (settings.columns and not named) or len(positions) > 1
        needed = 1 if at == first and not is_by_position else 2
        if found >= needed and named <= set(keys) and not any(map(is_number, row)):
            return at, True
    if settings.header is not None or named:
        return first, settings.header is not False
    given = {role: int(name) - 1 for role, name in settings.columns}
    if not given and not sizes[first] == widths[first] == len(positions):
        return first, True
    given = given or {role: place for place, role in enumerate(positions)}
    numbers = [cell for at, cell in enumerate(top[first]) if at in map(given.get, NUMERIC_ROLES)]
    return first, not all(map(is_number, numbers))
