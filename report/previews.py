"""What a dry run of loading human data found."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kotokura.report.document import INDENT, Block, Gap, Heading, Line
from kotokura.report.tables import Columns, Table

if TYPE_CHECKING:
    from kotokura.etl.norms.layout import Layout
    from kotokura.etl.norms.preview import Preview

HINT = "Nothing was stored, or compared with the study's batches. Any P- codes are examples."


def blocks(previews: Sequence[Preview]) -> Iterator[Block]:
    """If several files have the same layout, only the first shows it, with its rows."""
    shown: list[Layout] = []
    for each in previews:
        yield Heading(f"{each.path}: rows {each.size:,}.")
        for sentence in each.notes:
            yield Line(sentence, INDENT)
        if each.layout is None or each.rows is None or each.layout in shown:
            continue
        shown.append(each.layout)
        yield Line(f"{each.layout.title}.", INDENT)
        yield Gap()
        yield _roles(each.layout)
        yield Gap()
        yield Table(list(each.rows.to_dict(as_series=False).items()), indent=INDENT)
        yield Gap()


def _roles(layout: Layout) -> Table:
    columns = [each for each in layout.columns if each.header or each.role]
    table: Columns = [
        ("column", [each.place + 1 for each in columns]),
        ("header", [each.name for each in columns]),
        ("role", [each.role or "not stored" for each in columns]),
    ]
    if any(each.question for each in columns):
        table.append(("about", [str(each.question or "") for each in columns]))
    return Table(table, indent=INDENT)
