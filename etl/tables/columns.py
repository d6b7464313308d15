"""A table with its header, and which column has which role."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import combinations
from pathlib import Path

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.tables.body import Body, first_row
from kotokura.etl.tables.cells import read_cells
from kotokura.etl.tables.grid import check_shape
from kotokura.etl.tables.header import find_start
from kotokura.etl.tables.roles import Roles, header_key, shortened_header
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import HEADER, option
from kotokura.warehouse.errors import counted

_ROWS_SEARCHED_FOR_HEADER = 30
_MOST_COLUMNS_LISTED = 100


class Table(Body):
    """A table that is read from a file, with its header in three forms.

    `header` has the texts as typed (`Cue_Word`), and `names` has them in lower case (`cue_word`).
    `keys` also lack spaces, dots, dashes and underscores (`cueword`). All three are empty if the
    file has no header.
    """

    def __init__(
        self, path: Path, settings: TableSettings, roles: Roles, positions: Sequence[str] = ()
    ) -> None:
        """`positions` are the roles, in order, for a file with that many columns and no header."""
        self.roles = roles
        self._settings = settings
        self._positions = positions
        for role, _ in settings.columns:
            if role not in roles:
                raise KotokuraError.unknown("role", role, list(roles))
        is_word_list = len(positions) == 1
        grid, delimiter = read_cells(path, settings, by_spaces=not is_word_list)
        top = grid.cells(grid.rows.head(_ROWS_SEARCHED_FOR_HEADER))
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
        # A short row counts as a full one, because a column is read from every row.
        check_shape(path, len(self.rows), self.width)
        self.require_rows()

    def _refuse_long_rows(self) -> None:
        if row := first_row(self.rows, pl.col("width") > self.width):
            raise self.error(
                row["line"],
                f"{len(row['codes'])} fields, but line {self.header_line} has {self.width}. Put a"
                " cell that holds the delimiter in quotes",
            )

    def header_error(self, cause: str) -> KotokuraError:
        return self.error(self.header_line, cause)

    def named(self, name: str) -> list[int]:
        """The columns that a user means by `name`, which is a position from 1 or a header."""
        if name.strip().isdecimal() and 1 <= int(name) <= self.width:
            return [int(name) - 1]
        found = [place for place, key in enumerate(self.keys) if key == header_key(name)]
        if not found:
            raise KotokuraError(f"{self.path} has no column {name}. {self.columns()}")
        return found

    def ignore(self, names: Collection[str]) -> None:
        """Replaces the headers of these columns, so that no role is found for them."""
        places = [place for name in names for place in self.named(name)]
        if not self.header:
            return
        for place in places:
            self.header[place] = self.names[place] = self.keys[place] = f"column {place + 1}"

    def headed(self, role: str) -> list[int]:
        """The columns whose header names the role."""
        return self.matching(f"{header_key(role)}|{self.roles[role]}")

    def matching(self, pattern: str | re.Pattern[str]) -> list[int]:
        """The columns whose whole header key matches the pattern."""
        return [place for place, key in enumerate(self.keys) if re.fullmatch(pattern, key)]

    @cached_property
    def chosen(self) -> list[tuple[str, int]]:
        """Each role that the user gave with `column`, and its place.

        If the user gave none and the file has no header, the roles go by position.
        """
        if not self.header and not self._settings.columns:
            return [(role, place) for place, role in enumerate(self._positions)]
        chosen = [
            (role, self.only(role, self.named(name))) for role, name in self._settings.columns
        ]
        for (role, place), (other_role, other_place) in combinations(chosen, 2):
            if place == other_place and role != other_role:
                raise KotokuraError(
                    f"Column {place + 1} cannot be both the {role} and the {other_role}."
                )
        return chosen

    @cached_property
    def places(self) -> dict[str, int]:
        """The place of each role that the table has."""
        return self.assign(self.roles)

    def assign(self, roles: Collection[str], taken: Collection[int] = ()) -> dict[str, int]:
        """Finds a column for each role that has one. The columns in `taken` are passed over.

        The user's choice comes first, then a header that is the role's own name (`stimulus`), and
        then another header that is known for the role (`cue`).
        """
        places = {role: place for role, place in self.chosen if role in roles}
        reserved = {place for _, place in self.chosen}.union(taken)

        def candidates(role: str) -> list[int]:
            if role in places:
                return []
            used = reserved.union(places.values())
            return [place for place in self.headed(role) if place not in used]

        for role in roles:
            exact = [place for place in candidates(role) if self.keys[place] == header_key(role)]
            if exact:
                places[role] = self.only(role, exact)
        # A role with one candidate goes first. That may leave only one for another role.
        for role in sorted(roles, key=lambda role: len(candidates(role))):
            if found := candidates(role):
                places[role] = self.only(role, found)
        return places

    def only(self, role: str, found: Sequence[int]) -> int:
        """The one column found for the role. If there are several, the user must choose."""
        if len(found) > 1:
            choices = " or ".join(
                f"{option(column={role: place + 1})} ({self.header[place]})" for place in found
            )
            raise self.header_error(f"several columns could be the {role}. Add {choices}")
        return found[0]

    def columns(self, names: Sequence[str] = ()) -> str:
        """A sentence for a message that lists the headers, or `names` if they are given."""
        if not self.header:
            return f"It has no header, and {counted(self.width, 'column')}."
        names = [shortened_header(name) for name in names or self.header if name]
        shown = ", ".join(names[:_MOST_COLUMNS_LISTED])
        if len(names) > _MOST_COLUMNS_LISTED:
            shown += f" and {len(names) - _MOST_COLUMNS_LISTED:,} more"
        return f"Line {self.header_line} has: {shown}."

    def lacks(self, role: str) -> KotokuraError:
        """The error for a role that has no column. Its example is the first unused column."""
        taken = {place for _, place in self.chosen}
        for known_role in self.roles:
            taken.update(self.headed(known_role))
        unused = min(set(range(self.width)) - taken, default=0)
        return KotokuraError(
            f"{self.path} has no column for the {role}. {self.columns()} Name it with"
            f" {option(column={role: HEADER})}, or by position, as in"
            f" {option(column={role: unused + 1})}."
        )

    def require(self, *roles: str) -> None:
        for role in roles:
            if role not in self.places:
                raise self.lacks(role)

    def filled(self, *required: str) -> pl.DataFrame:
        """The rows, with `line` and a column per role. The required roles may not be blank."""
        self.require(*required)
        cells = {role: self.cell(place) for role, place in self.places.items()}
        rows = self.rows.lazy().select("line", **cells).collect()
        self.refuse_blanks(rows, *required)
        names = self.header or [f"column {place + 1}" for place in range(self.width)]
        assigned = "; ".join(f"{role}: {names[place]}" for role, place in self.places.items())
        self.notes.insert(0, f"Columns: {assigned}.")
        return rows
