"""The options of every command that reads a table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TableSettings:
    """Each of `columns` is a role, and a header or a position from 1."""

    columns: tuple[tuple[str, str], ...] = ()
    header: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
