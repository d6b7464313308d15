"""A table, as aligned text, Markdown or HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from kotokura.report.document import html_text
from kotokura.report.wording import cells, printable

# Each column's header and values. A query may give two columns the same header.
Columns = list[tuple[str, list[Any]]]

_MARKDOWN_SIGNS = re.compile(
    r"""
    [\\`*|<>~&$]
    | \](?=[(\[:])          # the end of a link's text
    | (?<!\w)_ | _(?!\w)    # an underscore that is not inside a word
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Table:
    """Numbers are aligned to the right, and so are the columns named in `right`."""

    columns: Columns
    right: Sequence[str] = ()
    indent: str = ""

    def text_lines(self, width: int) -> list[str]:
        """No cell is cut to fit the width, since that could change a number."""
        padded = [self._padded(header, values) for header, values in self.columns]
        return [self.indent + "  ".join(row).rstrip() for row in zip(*padded, strict=True)]

    def markdown_lines(self) -> list[str]:
        columns = []
        for header, values in self.columns:
            rule = "--:" if self._is_right(header, values) else "---"
            columns.append([markdown_text(header), rule, *map(markdown_text, cells(values))])
        return [f"| {' | '.join(row)} |" for row in zip(*columns, strict=True)]

    def html(self) -> str:
        columns = []
        for header, values in self.columns:
            side = "right" if self._is_right(header, values) else "left"
            style = f'style="text-align:{side}"'
            body = [f"<td {style}>{html_text(cell)}</td>" for cell in cells(values)]
            columns.append([f"<th {style}>{html_text(header)}</th>", *body])
        head, *rows = (f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
        return (
            f'<table style="margin-left:{len(self.indent)}ch">'
            f"<thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>"
        )

    def _is_right(self, header: str, values: list[Any]) -> bool:
        has_numbers = any(isinstance(value, int | float | Decimal) for value in values)
        return has_numbers or header in self.right

    def _padded(self, header: str, values: list[Any]) -> list[str]:
        """The header, a rule and the cells, all equally wide. A kanji is two letters wide."""
        from rich.cells import cell_len

        texts = [printable(text).replace("\n", "\\n") for text in (header, *cells(values))]
        widths = [cell_len(text) for text in texts]
        widest = max(widths)
        is_right = self._is_right(header, values)
        lines = []
        for text, width in zip(texts, widths, strict=True):
            gap = " " * (widest - width)
            lines.append(gap + text if is_right else text + gap)
        rule = "─" if header else " "
        return [lines[0], rule * widest, *lines[1:]]


def markdown_text(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", printable(text)).replace("\n", "\\n")
