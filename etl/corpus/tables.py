"""A table as a corpus: a document a row, a word a row, or a concordance."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import median

from kotokura.etl.corpus.analyses import TAG, sampled_lines, spaced
from kotokura.etl.corpus.columns import text_column, title_column
from kotokura.etl.corpus.inventory import Reading
from kotokura.etl.corpus.passages import Passage, documents, first_few
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.reading.files import plain_name
from kotokura.warehouse import KotokuraError

Row = tuple[int, list[str]]

_CONCORDANCE = ("前文脈", "キー", "後文脈")
_TAG = re.compile(rf"{TAG}(?:[-,].*)?")
_LONGEST_USUAL_WORD = 4
_TITLE_ROWS = 10
# An id or a label, in the first or the last cell of a line.
_LABELLED = re.compile(r'\A"?[\w.-]+"?,(?!\d{3}(?![\d,])|\Z)|[^\d],"?[\w.-]+"?\Z', re.ASCII)


def has_header(head: str, settings: CorpusSettings) -> bool:
    """Whether text starts as a table of documents does, whatever its file is called."""
    line = head.partition("\n")[0]
    names = [name.strip('"') for name in re.split("[,;\t]", line[:2000])]
    are_names = len(names) > 1 and not re.search("[。、]|, ", line)
    return line.startswith("sep=") or (are_names and text_column(names, settings) is not None)


def has_columns(head: str) -> bool:
    """Whether nearly all lines have equally many tabs, or a comma beside an id."""
    lines = [line.strip() for line in sampled_lines(head)]
    tabs = Counter(line.count("\t") for line in lines if "\t" in line)
    with_tabs = max(tabs.values(), default=0)
    with_labels = sum("," in line and bool(_LABELLED.search(line)) for line in lines)
    return max(with_tabs, with_labels) >= max(2, 0.75 * len(lines))


def passages(
    rows: Iterator[Row], name: str, settings: CorpusSettings, reading: Reading
) -> Iterator[Passage]:
    top = first_few(rows, lambda row: sum(map(len, row[1])))
    if not top:
        return
    cells = [row for _, row in top]
    has_tags = _has_tags(cells)
    start, header, place = _layout(cells, name, settings, has_tags)
    reading.column = header[place] if header else str(place + 1)
    if titles := top[: start - 1] if header else top[:start]:
        lines = ", ".join(str(line) for line, _ in titles)
        reading.notes.append(f"{name}: skipped the title above the table, on line {lines}.")
    body = (row for row in chain(top[start:], rows) if row[1] != header)
    sizes = [len(row[place]) for row in cells[start:] if place < len(row)]
    if _is_concordance(header):
        reading.format = "a concordance"
        yield from _hits(_whole(body, header, name), header, place)
    elif has_tags and median(sizes or [0]) <= _LONGEST_USUAL_WORD:
        reading.format = "a table of words"
        words = _words(body, place, _boundary_place(cells[start:]))
        yield from documents(spaced(words), None, "plain")
    else:
        title = title_column(header)
        for row in _whole(body, header or cells[start], name, is_header=bool(header)):
            yield Passage(title and row[header.index(title)].strip(), row[place])


def _layout(
    top: list[list[str]], name: str, settings: CorpusSettings, has_tags: bool
) -> tuple[int, list[str], int]:
    """The place of the first row of data, the header if there is one, and the text's place."""
    first = _below_titles(top)
    for at, row in enumerate(top[: first + 1]):
        if _is_concordance(row) and not settings.text_column:
            raise KotokuraError(
                f"{name} is a concordance, as Chunagon writes it: snippets around one search word,"
                " which overlap and so skew every count. Load the full texts instead, or add"
                " --text-column キー to read each hit with its context."
            )
        is_title = at < first and _filled(row) == 1
        if not is_title and (text := text_column(row, settings)):
            _refuse_row_names(top[at + 1 :], row, row.index(text), name)
            return at + 1, row, row.index(text)
    given = settings.text_column or ""
    if given.isdecimal() and 0 < int(given) <= len(top[first]):
        place = int(given) - 1
        is_header = _is_concordance(top[first]) or text_column(top[first], CorpusSettings())
        return (first + 1, top[first], place) if is_header else (first, [], place)
    if has_tags:
        raise KotokuraError(
            f"{name} is a table of analysed words, whose tags would pass as words. It starts:"
            f" {', '.join(top[first])[:200]}. Give the name or the number of the column that holds"
            " the words as written with --text-column, and they are put together again."
        )
    raise _no_text_column(top[first], top[-1], name, settings)


def _no_text_column(
    first: list[str], last: list[str], name: str, settings: CorpusSettings
) -> KotokuraError:
    longest = last.index(max(last, key=lambda cell: (not cell.isascii(), len(cell))))
    shown = " | ".join(first)[:200]
    message = (
        f"{name} is a table, but no header is called {settings.text_column or 'text'}."
        f" It starts: {shown}\n"
        f"To read one column, give its header or its number: --text-column {longest + 1}."
    )
    suffix = plain_name(name).suffix.lower()
    if suffix in (".csv", ".tsv"):
        message += " To read whole lines, name the file .txt and add --markup none."
    elif not suffix.startswith((".xls", ".ods")):
        message += " To read whole lines, add --markup none."
    return KotokuraError(message)


def _refuse_row_names(rows: list[list[str]], header: list[str], place: int, name: str) -> None:
    if rows and all(len(row) == len(header) + 1 for row in rows) and any(row[-1] for row in rows):
        raise KotokuraError(
            f"{name} has one field more in each row than in its header. If the rows start with"
            f" their names, as R writes them, add --text-column {place + 2}."
        )


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _below_titles(top: list[list[str]]) -> int:
    """The place of the first row that is as full as most."""
    usual = median(map(_filled, top))
    return next((at for at, row in enumerate(top[:_TITLE_ROWS]) if _filled(row) >= usual), 0)


def _whole(
    rows: Iterable[Row], first: list[str], name: str, *, is_header: bool = True
) -> Iterator[list[str]]:
    """A row with other cells than the first may have its text in another place."""
    named = max(at for at, cell in enumerate(first, 1) if cell.strip())
    for line, row in rows:
        if len(row) < named or any(map(str.strip, row[len(first) :])):
            model = "the header" if is_header else "the first row"
            raise KotokuraError(
                f"{name}, line {line}: {len(row)} fields, but {model} has {len(first)}."
                " Mend that line. A text that holds the separator needs quotes around it."
            )
        yield row + [""] * (len(first) - len(row))


def _is_concordance(header: list[str]) -> bool:
    return all(name in header for name in _CONCORDANCE)


def _hits(rows: Iterable[list[str]], header: list[str], place: int) -> Iterator[Passage]:
    """Chunagon puts | between words and # between sentences."""
    places = [header.index(name) for name in _CONCORDANCE] if header[place] == "キー" else [place]
    for row in rows:
        text = "".join(row[at] for at in places)
        yield Passage(None, text.replace("|", "").replace("#", "\n"), "plain")


def _has_tags(top: list[list[str]]) -> bool:
    places = Counter(at for row in top for at, cell in enumerate(row) if _TAG.fullmatch(cell))
    return max(places.values(), default=0) >= max(2, len(top) / 2)


def _boundary_place(top: list[list[str]]) -> int | None:
    """Of a column with B for the first word of a sentence and I for the others."""
    columns = enumerate(zip(*top, strict=False))
    return next((at for at, column in columns if set(column) == {"B", "I"}), None)


def _words(rows: Iterable[Row], place: int, boundary: int | None) -> Iterator[str]:
    """An empty line, or a row that says EOS, also ends a sentence."""
    before = 0
    for line, row in rows:
        is_word = place < len(row) and row[0] != "EOS"
        is_marked = boundary is not None and row[boundary : boundary + 1] == ["B"]
        if is_marked or not is_word or line > before + 1:
            yield "\n"
        if is_word:
            yield row[place]
        before = line
