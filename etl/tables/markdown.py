"""A Markdown table: cells between pipes, and a rule such as `|---|---|` below the header."""

import re
from collections.abc import Callable, Iterable, Iterator

from kotokura.etl.tables.dialect import PIPE_RULE
from kotokura.warehouse import KotokuraError

_UNESCAPED_PIPE = re.compile(r"(?<!\\)\|")


def pipe_rows(
    lines: Iterable[str], name: str, skip: Callable[[int], None]
) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line number. `skip` is called with the number of each line of prose."""
    header: list[str] = []
    cells: list[str] = []
    for number, line in enumerate(lines, 1):
        if PIPE_RULE.fullmatch(line) and not _is_row_of_dashes(line, header):
            if header and cells != header:
                raise KotokuraError(
                    f"{name}, line {number - 1}: another table begins. Give it a file of its own."
                )
            header = cells
        elif "|" in line:
            cells = [cell.strip().replace(r"\|", "|") for cell in _cells(line)]
            yield number, cells
        elif line.strip():
            skip(number)


def _is_row_of_dashes(line: str, header: list[str]) -> bool:
    """Below the header, `| - | - |` is a row of data and not the rule of another table."""
    return bool(header) and "--" not in line


def _cells(line: str) -> list[str]:
    cells = _UNESCAPED_PIPE.split(line.replace("\0", "").strip().removeprefix("|"))
    has_closing_pipe = len(cells) > 1 and not cells[-1]
    return cells[:-1] if has_closing_pipe else cells
