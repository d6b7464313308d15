"""How vectors in text are laid out: as word2vec and GloVe write them, or as pandas and R do."""

import re
from collections import Counter
from dataclasses import dataclass

from kotokura.etl.reading.lines import Lines
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.errors import counted

# word2vec's first line: how many words, and how many dimensions.
COUNTS = re.compile(r"\s*([0-9]{1,18})[ \t]+([0-9]{1,18})\s*", re.A)
_NUMBER = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.I | re.A)
# A key in quotation marks. A mark inside it is written as "" or as \".
_QUOTED = re.compile(r'"((?:[^"\\]++|""|\\"(?![ \t,][-+.\d])|\\)*+)"(?=[ \t,])')
_DECIMAL_COMMA = re.compile(r"[ \t;]-?\d++,\d++\s*+$")
_KEY_HEADER = re.compile(r'("?)(|words?|token|term|key|index|vocab|語|単語)\1', re.I)
# A first row that counts 0 1 2 ... through this many columns is a header, whatever its key is.
_SURELY_NUMBERED = 10
_ROWS_EXAMINED = 50


@dataclass(frozen=True)
class Layout:
    """`stated` is the number of words according to word2vec's first line, if the file has one.

    Only a table has a `delimiter`, and only a table may have its keys in quotation marks.
    """

    dimensions: int
    stated: int | None = None
    has_column_names: bool = False
    delimiter: str = ""

    def split(self, row: str, lines: Lines) -> tuple[str, str]:
        """The key, which may hold spaces, and the numbers with one space between each two."""
        if self.delimiter:
            return self._split_cells(row, lines)
        dimensions = self.dimensions
        if row.count(" ") == dimensions and "\t" not in row and "  " not in row and row[0] != " ":
            # The usual row, which is split quickly: single spaces, and none inside the key.
            word, _, values = row.partition(" ")
            return word, values
        fields = _fields(row)
        key, numbers = fields[:-dimensions], _trailing_numbers(row)
        # "Apollo 11" is a key, but a number with a point or a sign is a value too many.
        has_too_many = numbers > dimensions and not (key[-1].isdigit() and "." in row)
        if numbers < dimensions or has_too_many:
            raise lines.error(f"the word has {counted(numbers, 'number')}, not {dimensions}")
        return " ".join(key), " ".join(fields[-dimensions:])

    def _split_cells(self, row: str, lines: Lines) -> tuple[str, str]:
        if quoted := _QUOTED.match(row):
            word, rest = re.sub(r'["\\]"', '"', quoted[1]), row[quoted.end() :]
        else:
            word, _, rest = row.partition(self.delimiter)
        values = rest.replace(self.delimiter, " ").split()
        if not word:
            raise lines.error("the word is blank")
        if len(values) != self.dimensions:
            raise lines.error(
                f"the first cell is followed by {len(values)}, not {self.dimensions}. A row is a"
                " word and its numbers, so save the table without row numbers or other columns"
            )
        return word, " ".join(values)


def layout_of(lines: Lines) -> Layout:
    head = [line for line in re.split("[\r\n]", lines.head) if line.strip()][:_ROWS_EXAMINED]
    if not head:
        head = [""]
    counts = COUNTS.fullmatch(head[0])
    if counts and int(counts[1]):
        is_quoted = _are_quoted(head[1:])
        return Layout(int(counts[2]), int(counts[1]), delimiter=" " if is_quoted else "")
    delimiter = _delimiter(head)
    spaced = [row.replace(delimiter, " ") for row in head]
    # Reversed, so that a tie goes to the later rows. The first row may be a header.
    dimensions = Counter(map(_trailing_numbers, reversed(spaced))).most_common(1)[0][0]
    has_names = len(head) > 1 and _names_columns(spaced[0], dimensions)
    body = spaced[1:] if has_names else spaced
    if dimensions and all(map(_is_only_numbers, body)):
        raise KotokuraError(
            f"{lines.name} has numbers, but no words. Put each word before its numbers, as"
            " `paste words.txt vectors.txt` does. If the words are numbers, save the vectors in"
            " word2vec's text format, whose first line counts the words and the dimensions."
        )
    is_table = has_names or _are_quoted(body) or delimiter == ","
    return Layout(dimensions, None, has_names, delimiter if is_table else "")


def _delimiter(head: list[str]) -> str:
    rows_with_commas = sum(map(_ends_in_comma_and_number, head))
    if rows_with_commas >= len(head) / 2:
        return ","
    return "\t" if "\t" in head[-1] else " "


def _ends_in_comma_and_number(row: str) -> bool:
    """A decimal comma, as in `word 1,5 0,25`, does not count."""
    before, _, last = row.rpartition(",")
    return bool(before and _NUMBER.fullmatch(last.strip()) and not _DECIMAL_COMMA.search(row))


def _names_columns(row: str, dimensions: int) -> bool:
    """Whether the row is a header: `word 0 1 2` from pandas, or `"V1" "V2" "V3"` from R."""
    fields = _fields(row)
    key, names = " ".join(fields[:-dimensions]), fields[-dimensions:]
    if not dimensions or len(names) != dimensions:
        return False
    counting = [str(number) for number in range(dimensions + 1)]
    counts_from_0_or_1 = names in (counting[:-1], counting[1:])
    if counts_from_0_or_1:
        return dimensions >= _SURELY_NUMBERED or bool(_KEY_HEADER.fullmatch(key))
    return not any(map(_NUMBER.fullmatch, names))


def _are_quoted(rows: list[str]) -> bool:
    """R quotes every key. Among bare keys, a quotation mark is part of the word."""
    return bool(rows) and all(map(_QUOTED.match, rows))


def _is_only_numbers(row: str) -> bool:
    return all(_NUMBER.fullmatch(field.strip('"')) for field in _fields(row))


def _fields(row: str) -> list[str]:
    # Not `split()`, which would also cut a key at U+00A0 or U+3000.
    return re.split(r"[ \t]+", row.strip(" \t\r"))


def _trailing_numbers(row: str) -> int:
    """How many numbers end the row. The first field never counts, because it is the key."""
    count = 0
    for field in reversed(_fields(row)[1:]):
        if not _NUMBER.fullmatch(field):
            break
        count += 1
    return count
