"""Reads a table as a corpus. Each row is a document, a word, or a hit of a concordance."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import median
from typing import NamedTuple

from kotokura.etl.corpus.analyses import TAG
from kotokura.etl.corpus.columns import text_column, title_column
from kotokura.etl.corpus.heads import sampled_lines
from kotokura.etl.corpus.inventory import Reading
from kotokura.etl.corpus.passages import Passage, documents, first_few, spaced
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.reading.files import plain_name
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option, option_name
from kotokura.warehouse.errors import counted

# A line number, and the cells of the row.
Row = tuple[int, list[str]]

_SEARCH_WORD = "キー"
_CONCORDANCE = ("前文脈", _SEARCH_WORD, "後文脈")
# 名詞, or with its subclasses: 名詞-一般
_TAG = re.compile(rf"{TAG}(?:[-,].*)?")
# In characters.
_LONGEST_USUAL_WORD = 4
_LONGEST_HEADER = 2000
_LONGEST_SHOWN = 200
# A cell that may be a header: one or two words, with no punctuation.
_HEADER = re.compile(r"[^\W\d]\w{0,30}(?: \w{1,30})?")
# The table must start within this many rows. Any above it are its title.
_TITLE_ROWS = 10
# The share of lines that must look like rows, in a file with no header and no table's suffix.
_SHARE_OF_ROWS = 0.75
_ID_BESIDE_COMMA = re.compile(
    r"""
      \A "?[\w.-]+"? , (?! \d{3}(?![\d,]) | \Z )    # in the first cell, but not the number 1,000
    | [^\d] , "?[\w.-]+"? \Z                        # in the last cell
    """,
    re.ASCII | re.VERBOSE,
)


class _Layout(NamedTuple):
    """Positions count from 0. `header` is empty if the table has none."""

    first_data_row: int
    header: list[str]
    text_place: int


def has_header(head: str, settings: CorpusSettings) -> bool:
    """Whether the first line is a header that names a text column, or Excel's `sep=` line."""
    line = head.partition("\n")[0]
    if line.startswith("sep="):
        return True
    names = [name.strip('"') for name in re.split("[,;\t]", line[:_LONGEST_HEADER])]
    is_prose = re.search("[。、]|, ", line)
    return len(names) > 1 and not is_prose and text_column(names, settings) is not None


def has_columns(head: str) -> bool:
    """Whether most lines have the same number of tabs, or a comma beside an id: 17,猫が走る。"""
    lines = [line.strip() for line in sampled_lines(head)]
    tabs = Counter(line.count("\t") for line in lines if "\t" in line)
    with_tabs = max(tabs.values(), default=0)
    with_ids = sum(1 for line in lines if "," in line and _ID_BESIDE_COMMA.search(line))
    return max(with_tabs, with_ids) >= max(2, _SHARE_OF_ROWS * len(lines))


def passages(
    rows: Iterator[Row], name: str, settings: CorpusSettings, reading: Reading
) -> Iterator[Passage]:
    top = first_few(rows, lambda row: sum(map(len, row[1])))
    if not top:
        return
    sample = [cells for _, cells in top]
    has_tags = _has_tags(sample)
    space = settings.chosen_language.space
    start, header, place = _layout(sample, name, settings, has_tags)
    reading.column = header[place] if header else str(place + 1)
    title_rows = top[: start - 1] if header else top[:start]
    if title_rows:
        lines = ", ".join(str(line) for line, _ in title_rows)
        reading.notes.append(f"{name}: skipped the title above the table, on line {lines}.")
    # Tables that were joined end to end repeat their header.
    body = ((line, cells) for line, cells in chain(top[start:], rows) if cells != header)
    if _is_concordance(header):
        reading.format = "a concordance"
        yield from _hits(_checked_rows(body, header, name), header, place)
    elif has_tags and _holds_words(sample[start:], place, space):
        reading.format = "a table of words"
        words = _words(body, place, _boundary_place(sample[start:]))
        yield from documents(spaced(words, space), None, "plain")
    else:
        title_name = title_column(header)
        for row in _checked_rows(body, header or sample[start], name, is_header=bool(header)):
            title = row[header.index(title_name)].strip() if title_name else None
            yield Passage(title, row[place])


def _layout(top: list[list[str]], name: str, settings: CorpusSettings, has_tags: bool) -> _Layout:
    first = _first_full_row(top)
    layout = _layout_by_header(top, first, name, settings)
    if layout is None:
        layout = _layout_by_number(top, first, settings.text_column or "")
    if layout is not None:
        return layout
    if has_tags:
        raise KotokuraError(
            f"{name} is a table of analysed words, whose tags would pass as words. It starts:"
            f" {', '.join(top[first])[:_LONGEST_SHOWN]}. Give the name or the number of the column"
            f" that holds the words as written with {option_name('text_column')}, and they are put"
            " together again."
        )
    raise _no_text_column(top[first], top[-1], name, settings)


def _layout_by_header(
    top: list[list[str]], first: int, name: str, settings: CorpusSettings
) -> _Layout | None:
    """Looks for a header that names the text column, in the row `first` or above it."""
    for at, row in enumerate(top[: first + 1]):
        if _is_concordance(row) and not settings.text_column:
            raise KotokuraError(
                f"{name} is a concordance, as Chunagon writes it: snippets around one search word,"
                " which overlap and so skew every count. Load the full texts instead, or add"
                f" {option(text_column=_SEARCH_WORD)} to read each hit with its context."
            )
        is_title = at < first and _filled_cells(row) == 1
        if is_title:
            continue
        if column := text_column(row, settings):
            place = row.index(column)
            _refuse_row_names(top[at + 1 :], row, place, name)
            return _Layout(at + 1, row, place)
    return None


def _layout_by_number(top: list[list[str]], first: int, given: str) -> _Layout | None:
    """The layout if the user gave the text column as a number, which counts from 1."""
    row = top[first]
    if not given.isdecimal() or not 1 <= int(given) <= len(row):
        return None
    place = int(given) - 1
    is_header = _is_concordance(row) or text_column(row, CorpusSettings())
    return _Layout(first + 1, row, place) if is_header else _Layout(first, [], place)


def _no_text_column(
    first: list[str], last: list[str], name: str, settings: CorpusSettings
) -> KotokuraError:
    # The text is most likely the longest cell. In Japanese, it is also not ASCII.
    is_japanese = not settings.chosen_language.space
    place = last.index(max(last, key=lambda cell: (is_japanese and not cell.isascii(), len(cell))))
    ways = f"its number: {option(text_column=place + 1)}"
    if place < len(first) and _HEADER.fullmatch(first[place]):
        ways = (
            f"its header: {option(text_column=first[place])}. If the first row is no header, give"
            f" {ways}"
        )
    message = (
        f"{name} is a table, but no header is called {settings.text_column or 'text'}."
        f" It starts: {' | '.join(first)[:_LONGEST_SHOWN]}\n"
        f"To read one column, give {ways}."
    )
    suffix = plain_name(name).suffix.lower()
    if suffix in (".csv", ".tsv"):
        message += f" To read whole lines, name the file .txt and add {option(markup='none')}."
    elif not suffix.startswith((".xls", ".ods")):
        message += f" To read whole lines, add {option(markup='none')}."
    return KotokuraError(message)


def _refuse_row_names(rows: list[list[str]], header: list[str], place: int, name: str) -> None:
    has_extra_field = all(len(row) == len(header) + 1 for row in rows)
    # If the extra field is always empty, the lines merely end with a separator.
    if has_extra_field and any(row[-1] for row in rows):
        raise KotokuraError(
            f"{name} has one field more in each row than in its header. If the rows start with"
            f" their names, as R writes them, add {option(text_column=place + 2)}."
        )


def _filled_cells(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _first_full_row(top: list[list[str]]) -> int:
    """The position of the first row that has the usual number of filled cells, or more."""
    usual = median(map(_filled_cells, top))
    return next((at for at, row in enumerate(top[:_TITLE_ROWS]) if _filled_cells(row) >= usual), 0)


def _checked_rows(
    rows: Iterable[Row], first: list[str], name: str, *, is_header: bool = True
) -> Iterator[list[str]]:
    """Refuses a row with more or fewer cells than `first`: its text may be in another column.

    Empty cells at the end of a row do not count.
    """
    fewest_cells = max(number for number, cell in enumerate(first, 1) if cell.strip())
    for line, row in rows:
        has_extra_cells = any(map(str.strip, row[len(first) :]))
        if len(row) < fewest_cells or has_extra_cells:
            model = "the header" if is_header else "the first row"
            raise KotokuraError(
                f"{name}, line {line}: {counted(len(row), 'field')}, but {model} has {len(first)}."
                " Mend that line. A text that holds the separator needs quotes around it."
            )
        yield row + [""] * (len(first) - len(row))


def _is_concordance(header: list[str]) -> bool:
    return all(name in header for name in _CONCORDANCE)


def _hits(rows: Iterable[list[str]], header: list[str], place: int) -> Iterator[Passage]:
    """Chunagon puts | between words and # between sentences."""
    places = [place]
    if header[place] == _SEARCH_WORD:
        places = [header.index(name) for name in _CONCORDANCE]
    for row in rows:
        text = "".join(row[at] for at in places)
        yield Passage(None, text.replace("|", "").replace("#", "\n"), "plain")


def _has_tags(top: list[list[str]]) -> bool:
    """Whether some column holds a tag, such as 名詞, in at least half of the rows."""
    tags_by_column: Counter[int] = Counter()
    for row in top:
        tags_by_column.update(at for at, cell in enumerate(row) if _TAG.fullmatch(cell))
    return max(tags_by_column.values(), default=0) >= max(2, len(top) / 2)


def _holds_words(rows: list[list[str]], place: int, space: str) -> bool:
    """Whether the cells of this column are single words. Without spaces, their length must tell."""
    cells = [row[place] for row in rows if place < len(row)]
    if space:
        return not any(space in cell.strip() for cell in cells)
    return not cells or median(map(len, cells)) <= _LONGEST_USUAL_WORD


def _boundary_place(top: list[list[str]]) -> int | None:
    """The column that has B for the first word of a sentence and I for the others, if any."""
    columns = enumerate(zip(*top, strict=False))
    return next((at for at, column in columns if set(column) == {"B", "I"}), None)


def _words(rows: Iterable[Row], place: int, boundary: int | None) -> Iterator[str]:
    """A sentence ends before a B in the column `boundary`, at an empty line, and at EOS."""
    previous_line = 0
    for line, row in rows:
        is_word = place < len(row) and row[0] != "EOS"
        is_marked_first = boundary is not None and boundary < len(row) and row[boundary] == "B"
        is_after_empty_line = line > previous_line + 1
        if is_marked_first or is_after_empty_line or not is_word:
            yield "\n"
        if is_word:
            yield row[place]
        previous_line = line
