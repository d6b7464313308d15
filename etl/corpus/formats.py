"""Tells a corpus file's format, and reads its documents with their markup still in."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any, BinaryIO, NamedTuple, cast
from xml.etree import ElementTree

from kotokura.etl import files, limits
from kotokura.etl.corpus import aozora
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.keys import match_key
from kotokura.etl.lines import Lines
from kotokura.warehouse import KotokuraError

_TEXT_COLUMNS = ("text", "本文", "テキスト", "content", "body", "sentence", "文")
_TITLE_COLUMNS = ("title", "タイトル", "題名")
_BLOCK = 100_000


class Passage(NamedTuple):
    """A document if it `is_whole`; else a part of one, a later part if it `continues`.

    `markup` is None where the format does not say what the text holds.
    """

    title: str | None
    text: str
    markup: str | None = None
    continues: bool = False
    is_whole: bool = True


def passages(raw: BinaryIO, name: str, settings: CorpusSettings) -> Iterator[Passage]:
    with files.reading(name):
        for passage in _by_format(files.decompressed(raw, name), name, settings):
            if len(passage.text) > limits.CHARACTERS + _BLOCK:
                raise _too_long(name)
            if len(passage.title or "") > limits.LABEL:
                raise KotokuraError(
                    f"{name} holds a title over the limit of {limits.LABEL:,} characters."
                )
            yield passage


def _by_format(stream: BinaryIO, name: str, settings: CorpusSettings) -> Iterator[Passage]:
    path = files.plain_name(name)
    suffix = path.suffix.lower()
    if suffix in (".zip", ".parquet"):
        if not stream.seekable():
            raise KotokuraError(f"{name} cannot be streamed. Download it, and name the file.")
        return (_archive if suffix == ".zip" else _parquet)(stream, name, settings)
    lines = Lines(stream, name, settings.encoding)
    start = lines.head.lstrip()
    if re.match(r"(<\?xml[^>]*>\s*)?<mediawiki", start):
        return _mediawiki(lines)
    if re.match(r"<doc[ >]", start):
        return _extracted(lines)
    if re.match(r"(?i)<(\?xml|!doctype|html)|%PDF|{\\rtf", start):
        raise KotokuraError(
            f"{name} is HTML, XML, PDF or RTF, whose markup would pass as words. Save it as text."
        )
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'{\s*"', start):
        return _json_lines(lines, settings)
    if suffix in (".csv", ".tsv"):
        return _table(lines, settings)
    if settings.markup == "auto" and aozora.is_aozora(lines.head):
        return iter([Passage(*aozora.title_and_body(_document(lines)), "none")])
    return _plain(lines, path.stem)


def _too_long(name: str) -> KotokuraError:
    return KotokuraError(
        f"{name} holds a document over the limit of {limits.CHARACTERS:,} characters. Split it."
    )


def _document(lines: Lines, end: str | None = None) -> str:
    """The lines of one document: through the one that holds `end`."""
    text, size = io.StringIO(), 0
    for line in lines:
        size += text.write(line)
        if size > limits.CHARACTERS:
            raise _too_long(lines.name)
        if end and end in line:
            break
    return text.getvalue()


def _plain(lines: Lines, title: str) -> Iterator[Passage]:
    """In blocks, so that one huge file keeps all cores busy."""
    block: list[str] = []
    size, continues = 0, False
    for line in lines:
        block.append(line)
        size += len(line)
        if size >= _BLOCK:
            yield Passage(title, "".join(block), None, continues, is_whole=False)
            block, size, continues = [], 0, True
    if block:
        yield Passage(title, "".join(block), None, continues, is_whole=False)


def _extracted(lines: Lines) -> Iterator[Passage]:
    """WikiExtractor's `<doc>` blocks, which only look like XML."""
    for line in lines:
        if not line.strip():
            continue
        if not line.lstrip().startswith("<doc"):
            raise lines.error("text stands outside any <doc>")
        opening, _, rest = line.partition('">') if '">' in line else line.partition(">")
        title = opening.partition(' title="')[2] or None
        body = rest if "</doc>" in rest else rest + _document(lines, "</doc>")
        text, closed, after = body.partition("</doc>")
        if not closed or "\n<doc id=" in text:
            raise lines.error("a <doc> has no </doc>, so the file is cut short")
        if after.strip():
            raise lines.error("text follows </doc> on its line")
        text = text.lstrip().removeprefix(f"{title}\n")
        yield Passage(title, text, "html")


def _mediawiki(lines: Lines) -> Iterator[Passage]:
    parser: Any = ElementTree.XMLPullParser(("start", "end"))
    root = None
    try:
        while page := _document(lines, "</page>"):
            parser.feed(page)
            for event, element in parser.read_events():
                root = element if root is None else root
                if event == "end" and element.tag.rpartition("}")[2] == "page":
                    yield from _article(element)
                    root.clear()
    except ElementTree.ParseError as error:
        raise KotokuraError(f"{lines.name} is not well-formed XML: {error}.") from error
    try:
        parser.close()
    except ElementTree.ParseError as error:
        raise lines.error("the dump is cut short. Download it again") from error


def _article(page: ElementTree.Element) -> Iterator[Passage]:
    revisions = page.findall("{*}revision/{*}text")
    text = (revisions[-1].text or "") if revisions else ""
    is_redirect = page.find("{*}redirect") is not None or re.match(r"(?i)\s*#(redirect|転送)", text)
    if page.findtext("{*}ns", "0") == "0" and not is_redirect:
        yield Passage(page.findtext("{*}title"), text, "wikitext")


def _columns(names: Iterable[str], where: str, settings: CorpusSettings) -> tuple[str, str | None]:
    """The names of the text column and of the title column."""
    by_key = {match_key(name): name for name in names}
    wanted = [match_key(settings.text_column)] if settings.text_column else _TEXT_COLUMNS
    text = next((by_key[key] for key in wanted if key in by_key), None)
    if text is None:
        raise KotokuraError(
            f"{where} has no column {wanted[0]}, only: {', '.join(by_key.values())[:200]}."
            " Name the one that holds the text with --text-column."
        )
    return text, next((by_key[key] for key in _TITLE_COLUMNS if key in by_key), None)


def _json_lines(lines: Lines, settings: CorpusSettings) -> Iterator[Passage]:
    text_key, title_key = "", None
    for line in lines:
        if line.isspace():
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise lines.error(
                "this is not one whole JSON object. The file is cut short, or is not JSON Lines"
            )
        if not text_key or text_key not in record:
            text_key, title_key = _columns(record, f"{lines.name}, line {lines.number},", settings)
        text, title = record[text_key], record.get(title_key)
        if not isinstance(text, str | None):
            raise lines.error(f"{text_key} is not a string")
        # WikiExtractor's JSON, known by its keys, leaves entities and tags in.
        markup = "html" if record.keys() >= {"revid", "url"} else None
        yield Passage(None if title is None else str(title), text or "", markup)


def _table(lines: Lines, settings: CorpusSettings) -> Iterator[Passage]:
    csv.field_size_limit(limits.CHARACTERS)
    delimiter = max(",\t;", key=lines.head.lstrip().partition("\n")[0].count)
    # Tab-separated text is quoted only if a spreadsheet wrote it; then quotes come in pairs.
    is_bare = delimiter == "\t" and lines.head.count('"') % 2
    quoting = csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL
    try:
        rows = (row for row in _rows(lines, delimiter, quoting) if any(map(str.strip, row)))
        if (header := next(rows, None)) is None:
            return
        text, title = _columns(header, lines.name, settings)
        for row in rows:
            if len(row) != len(header):
                raise lines.error(f"{len(row)} fields, but the header has {len(header)}")
            yield Passage(title and row[header.index(title)], row[header.index(text)])
    except csv.Error as error:
        raise lines.error(f"broken quoting ({error})") from error


def _rows(lines: Lines, delimiter: str, quoting: Any) -> Iterator[list[str]]:
    """Quoted cells may hold line ends, so a row can pass the limit though no line does."""
    size = 0

    def counted() -> Iterator[str]:
        nonlocal size
        for line in lines:
            size += len(line)
            if size > limits.CHARACTERS + 1:
                raise lines.error(f"the row is over the limit of {limits.CHARACTERS:,} characters")
            yield line

    for row in csv.reader(counted(), delimiter=delimiter, quoting=quoting, strict=True):
        size = 0
        yield row


def _parquet(stream: BinaryIO, name: str, settings: CorpusSettings) -> Iterator[Passage]:
    import pyarrow as pa

    from kotokura.etl.parquet import ParquetReader

    try:
        file = ParquetReader(stream, name)
        text, title = _columns(file.schema.names, name, settings)
        names = list({text, title or text})
        if any(pa.types.is_nested(each.type) for each in file.schema if each.name in names):
            raise pa.ArrowInvalid("the text or the title is a list or a record")
        for batch in file.batches(names):
            titles = batch[title].cast(pa.string()).to_pylist() if title else [None] * len(batch)
            for each, body in zip(titles, batch[text].cast(pa.string()).to_pylist(), strict=True):
                yield Passage(each, body or "")
    except pa.ArrowException as error:
        raise KotokuraError(f"{name} is not a whole Parquet file of text: {error}") from error


def _archive(stream: BinaryIO, name: str, settings: CorpusSettings) -> Iterator[Passage]:
    with zipfile.ZipFile(stream) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            path = PurePosixPath(member.filename)
            # Aozora Bunko packs a work's illustrations beside its text.
            is_picture = path.suffix.lower() in (".png", ".jpg", ".jpeg", ".gif")
            if member.is_dir() or files.is_hidden(path) or is_picture:
                continue
            if path.suffix.lower() == ".zip" or member.flag_bits & 1:
                raise KotokuraError(f"{name} holds another zip or has a password. Unpack it first.")
            files.check_expansion(f"{name}/{path}", member.compress_size, member.file_size)
            with archive.open(member) as inner:
                yield from passages(cast(BinaryIO, inner), f"{name}/{path}", settings)
