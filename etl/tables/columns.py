"""A table with its header, and which column has which role."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import combinations
from pathlib import Path

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.tables.body import Body
from kotokura.etl.tables.cells import read_cells
from kotokura.etl.tables.grid import check_shape
from kotokura.etl.tables.header import find_start
from kotokura.etl.tables.roles import Roles, header_key
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.errors import counted

_TITLE_LINES = 30
_LISTED = 100


class Table(Body):
    """`names` are the headers in lower case; `keys` also lack spaces, dots and dashes."""

    def __init__(
        self, path: Path, settings: TableSettings, roles: Roles, positions: Sequence[str] = ()
    ) -> None:
        """`positions` are the roles, in order, of a file of that width with no known header."""
        self.roles, self._settings, self._positions = roles, settings, positions
        for role, _ in settings.columns:
            if role not in roles:
                raise KotokuraError.unknown("role", role, list(roles))
        grid, delimiter = read_cells(path, settings, by_spaces=len(positions) != 1)
        top = grid.cells(grid.rows.head(_TITLE_LINES))
        start, has_header = find_start(top, settings, roles, positions)
        super().__init__(path, grid, delimiter, start, len(top[start]))
        self.header_line: int = self.rows["line"][0]
        self.header = self.take_header() if has_header else []
        if not has_header:
            self.notes.append(f"{path.name} has no header, so line {self.header_line} is data.")
        self.names = [match_key(name) for name in self.header]
        self.keys = [header_key(name) for name in self.header]
        self.skip_remarks()
        self._refuse_long_rows()
        # Short rows count in full, since a column is read from every row.
        check_shape(path, len(self.rows), self.width)
        self.require_rows()

    def _refuse_long_rows(self) -> None:
        long_rows = self.rows.filter(pl.col("width") > self.width).head(1)
        for line, fields in long_rows.select("line", pl.col("codes").list.len()).rows():
            raise self.error(
                line,
                f"{fields} fields, but line {self.header_line} has {self.width}. Put a cell that"
                " holds the delimiter in quotes",
            )

    def named(self, name: str) -> list[int]:
        """The columns that a user means by a header, or by a position from 1."""
        found = [at for at, key in enumerate(self.keys) if key == header_key(name)]
        if name.strip().isdecimal() and 1 <= int(name) <= self.width:
            found = [int(name) - 1]
        if not found:
            raise KotokuraError(f"{self.path} has no column {name}. {self.columns()}")
        return found

    def ignore(self, names: Collection[str]) -> None:
        """These columns lose their headers, and so can have no role."""
        for at in [at for name in names for at in self.named(name) if self.header]:
            self.header[at] = self.names[at] = self.keys[at] = f"column {at + 1}"

    def headed(self, role: str) -> list[int]:
        """The columns whose header names the role."""
        pattern = f"{header_key(role)}|{self.roles[role]}"
        return [at for at, key in enumerate(self.keys) if re.fullmatch(pattern, key)]

    @cached_property
    def chosen(self) -> list[tuple[str, int]]:
        """The roles that `--column` gives, or that go by position where there is no header."""
        if not self.header and not self._settings.columns:
            return [(role, place) for place, role in enumerate(self._positions)]
        chosen = [
            (role, self.only(role, self.named(name))) for role, name in self._settings.columns
        ]
        for (role, place), (other, same) in combinations(chosen, 2):
            if place == same and role != other:
                raise KotokuraError(
                    f"Column {place + 1} cannot be both the {role} and the {other}."
                )
        return chosen

    @cached_property
    def places(self) -> dict[str, int]:
        """Which cell of a row has each role."""
        return self.assign(self.roles)

    def assign(self, roles: Collection[str], taken: Collection[int] = ()) -> dict[str, int]:
        """The user's choice comes first, then a header that is the role's own name."""
        places = {role: place for role, place in self.chosen if role in roles}

        def free(role: str) -> list[int]:
            barred = {*taken, *places.values(), *(place for _, place in self.chosen)}
            found = [at for at in self.headed(role) if at not in barred]
            return [] if role in places else found

        for role in roles:
            if own := [at for at in free(role) if self.keys[at] == header_key(role)]:
                places[role] = self.only(role, own)
        # Roles with one candidate go first, which may leave only one for another.
        for role in sorted(roles, key=lambda role: len(free(role))):
            if found := free(role):
                places[role] = self.only(role, found)
        return places

    def only(self, role: str, found: Sequence[int]) -> int:
        if len(found) > 1:
            options = " or ".join(f"--column {role}={at + 1} ({self.header[at]})" for at in found)
            raise self.error(
                self.header_line, f"several columns could be the {role}. Add {options}"
            )
        return found[0]

    def columns(self, names: Sequence[str] = ()) -> str:
        """A sentence that lists them, or these names for them."""
        if not self.header:
            return f"It has no header, and {counted(self.width, 'column')}."
        names = [" ".join(name.split())[:60] for name in names or self.header if name]
        more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
        return f"Line {self.header_line} has: {', '.join(names[:_LISTED])}{more}."

    def lacks(self, role: str) -> KotokuraError:
        taken = {place for _, place in self.chosen}.union(*map(self.headed, self.roles))
        free = min(set(range(self.width)) - taken, default=0)
        return KotokuraError(
            f"{self.path} has no column for the {role}. {self.columns()} Name it with"
            f" --column {role}=HEADER, or by position, as in --column {role}={free + 1}."
        )

    def require(self, *roles: str) -> None:
        for role in roles:
            if role not in self.places:
                raise self.lacks(role)

    def filled(self, *required: str) -> pl.DataFrame:
        """`line` and a column per role. The required roles must be in every row, on one line."""
        self.require(*required)
        roles = {role: self.cell(place) for role, place in self.places.items()}
        rows = self.rows.lazy().select("line", **roles).collect()
        self.refuse_blanks(rows, *required)
        names = self.header or [f"column {at + 1}" for at in range(self.width)]
        played = "; ".join(f"{role}: {names[at]}" for role, at in self.places.items())
        self.notes.insert(0, f"Columns: {played}.")
        return rows
