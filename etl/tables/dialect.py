"""Guesses from the first lines how a text table is written: its delimiter and its width."""

import re
from collections import Counter
from dataclasses import dataclass

# A comment or a Markdown code fence begins with one of these.
REMARK_SIGNS = ("#", "//", "```")
# The line below the header of a Markdown table, such as |---|:---:|.
PIPE_RULE = re.compile(r"(?=.*\|) *+\|? *+:?-++:? *+(\| *+:?-++:? *+)*+\|?\s*+")

_SAMPLED_CHARACTERS = 100_000
_SAMPLED_LINES = 200
_SEP_LINE = re.compile(r'(?i)\ufeff?"?sep=(?P<delimiter>[\t ,;:|])"?[,;\t]*(\n|\Z)')
_CODE_FENCE = re.compile(r"`{3,} ?[\w-]*")
_COMMENT = re.compile(r"# +\S|// *\S")
_REMARK_OR_QUOTED = re.compile(
    r"(?m)(?P<remark>^(?:#|//|```).*)"
    r'|(?:^|(?<=[,;\t]))"(?:[^"]++|"")*+(?:"(?=[,;\t]|$)|(?P<unclosed>\Z))'
)


@dataclass(frozen=True)
class Dialect:
    """How a text table is written.

    `width` is the number of cells that most rows have. `is_stated` means that the first line
    gives the delimiter, as `sep=;` does.
    """

    delimiter: str
    width: int
    is_stated: bool = False
    is_markdown: bool = False

    def is_remark(self, line: str) -> bool:
        """Whether the line is a comment or a code fence. `#tag,x` and `//,slash` are rows."""
        text = line.rstrip(self.delimiter + " ")
        if _CODE_FENCE.fullmatch(text):
            return True
        if self.delimiter not in text and self.width > 1:
            return text.startswith(("#", "//"))
        first_cell = text if self.delimiter == " " else text.partition(self.delimiter)[0]
        return bool(_COMMENT.match(first_cell))

    def fits(self, line: str) -> bool:
        """Whether the table has several columns, and the line has a cell for each of them."""
        cells = line.rstrip(self.delimiter).count(self.delimiter) + 1
        return self.width > 1 and cells == self.width


def dialect_of(text: str, *, by_spaces: bool) -> Dialect:
    """With `by_spaces`, a row is known to have several cells, so a space may be the delimiter."""
    if sep_line := _SEP_LINE.match(text):
        delimiter = sep_line["delimiter"]
        lines = _sample(text[sep_line.end() :])
        return Dialect(delimiter, _usual_width(lines, delimiter), is_stated=True)
    lines = _sample(text)
    if any(map(PIPE_RULE.fullmatch, lines[1:])):
        return Dialect("|", 0, is_markdown=True)
    delimiter = _guess_delimiter(lines, by_spaces)
    return Dialect(delimiter, _usual_width(lines, delimiter))


def _usual_width(lines: list[str], delimiter: str) -> int:
    widths = Counter(line.count(delimiter) + 1 for line in lines if delimiter in line)
    return max(widths, key=lambda width: widths[width], default=1)


def _sample(text: str) -> list[str]:
    """The first lines without remarks. A quoted cell becomes `q`, which hides its delimiters."""
    head = text[:_SAMPLED_CHARACTERS].replace("\0", "").lstrip("\ufeff")
    is_whole_text = len(text) <= _SAMPLED_CHARACTERS

    def masked(found: re.Match[str]) -> str:
        if found["unclosed"] is not None and is_whole_text:
            return found[0]
        return "" if found["remark"] else "q"

    sample = _REMARK_OR_QUOTED.sub(masked, head).strip("\n") or head
    return [line.strip(" ") for line in sample.split("\n") if line.strip()][:_SAMPLED_LINES]


def _guess_delimiter(lines: list[str], by_spaces: bool) -> str:
    """The tab, semicolon or comma that most lines have, or a space if few lines have any."""
    lines_with = {sign: sum(sign in line for line in lines) for sign in "\t;,"}
    commonest = max(lines_with, key=lambda sign: lines_with[sign])
    if not by_spaces:
        return "\t" if _is_within_words(commonest, lines) else commonest
    if lines_with[commonest] < len(lines) / 2:
        for space in (" ", "\u3000"):
            if _is_equally_often_in_all(space, lines):
                return space
    return commonest


def _is_equally_often_in_all(space: str, lines: list[str]) -> bool:
    """The last of several lines is not counted, because the sample may have cut it short."""
    whole_lines = lines[:-1] or lines
    counts = {line.count(space) for line in whole_lines}
    return len(counts) == 1 and 0 not in counts


def _is_within_words(sign: str, lines: list[str]) -> bool:
    """Whether the sign is only part of a few entries in a list of words, such as `1,000`.

    A delimiter would be in the first line, or in over two thirds of the lines below a title.
    """
    has_sign = [sign in line.rstrip(sign) for line in lines]
    if not any(has_sign) or sign in lines[0]:
        return False
    lines_below_title = len(lines) - has_sign.index(True)
    lines_with_sign = has_sign.count(True)
    return lines_with_sign < 2 or 3 * lines_with_sign <= 2 * lines_below_title
