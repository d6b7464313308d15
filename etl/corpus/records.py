"""A document a record: JSON Lines, JSON arrays, Cirrus dumps and Parquet."""

import json
import re
from collections.abc import Iterator
from typing import Any

from kotokura.etl.corpus.columns import no_text_column, text_column, title_column
from kotokura.etl.corpus.inventory import Reading
from kotokura.etl.corpus.markup import unescape
from kotokura.etl.corpus.passages import Passage, document
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.reading.archives import Content
from kotokura.etl.reading.lines import Lines
from kotokura.etl.reading.records import records
from kotokura.warehouse import KotokuraError

_ONE_TEXT = (
    "Save one text in each record. In pandas, explode() parts a list, and"
    ' to_json(orient="records") writes records.'
)


def is_cirrus(head: str) -> bool:
    return bool(re.match(r'\{\s*"index"\s*:\s*\{[^{}]*\}\s*\}', head))


def cirrus(lines: Lines, settings: CorpusSettings, reading: Reading) -> Iterator[Passage]:
    """A line for the search engine stands before each page.

    A page's `text` has its footnotes and formulas run in, so its wikitext is taken if it is there.
    """
    for line, page in records(lines):
        if page.keys() == {"index"} or page.get("namespace", 0) != 0:
            continue
        if page.get("source_text") and not settings.text_column:
            yield _passage(page, "source_text", "title", lines, line)._replace(markup="wikitext")
        else:
            keys = _keys(page, f"{lines.name}, line {line},", settings, reading)
            yield _passage(page, *keys, lines, line)


def objects(lines: Lines, settings: CorpusSettings, reading: Reading) -> Iterator[Passage]:
    text_key, title_key = None, None
    for line, outer in records(lines):
        inner = [outer] if text_key in outer else _unwrapped(outer, settings)
        for record in inner:
            if text_key is None or text_key not in record:
                where = f"{lines.name}, line {line},"
                record = record if text_column(record, settings) else _flat(record)
                if text_key and not text_column(record, settings):
                    raise KotokuraError(
                        f"{where} lacks the key {text_key} that the records before it have. Give"
                        " it that key, or take it out."
                    )
                text_key, title_key = _keys(record, where, settings, reading)
            yield _passage(record, text_key, title_key, lines, line)


def _flat(record: dict[str, Any], depth: int = 3) -> dict[str, Any]:
    """{"data": {"text": ...}} has the key data.text."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if depth and isinstance(value, dict):
            flat |= {f"{key}.{inner}": each for inner, each in _flat(value, depth - 1).items()}
        else:
            flat[key] = value
    return flat


def _unwrapped(record: dict[str, Any], settings: CorpusSettings) -> list[dict[str, Any]]:
    """An object with no text may only wrap the records, as {"data": [...]} does."""
    lists = [
        value
        for value in record.values()
        if isinstance(value, list) and value and all(isinstance(each, dict) for each in value)
    ]
    return lists[0] if len(lists) == 1 and not text_column(record, settings) else [record]


def _keys(
    record: dict[str, Any], where: str, settings: CorpusSettings, reading: Reading
) -> tuple[str, str | None]:
    reading.column = text_column(record, settings)
    if reading.column is None:
        raise no_text_column(record, where, settings)
    return reading.column, title_column(record)


def _passage(
    record: dict[str, Any], text_key: str, title_key: str | None, lines: Lines, line: int
) -> Passage:
    text, title = record[text_key], record.get(title_key) if title_key else None
    if not isinstance(text, str | None):
        inner = isinstance(text, dict) and text_column(text, CorpusSettings())
        advice = f"Add --text-column {text_key}.{inner}." if inner else _ONE_TEXT
        raise KotokuraError(f"{lines.name}, line {line}: {text_key} is not a string. {advice}")
    # WikiExtractor's JSON, known by its keys, leaves entities and tags in.
    if record.keys() >= {"revid", "url"}:
        return Passage(None if title is None else unescape(str(title)), text or "", "html")
    return Passage(None if title is None else str(title), text or "")


def is_strings(head: str) -> bool:
    return bool(re.match(r'\[\s*"(?:[^"\\\n]|\\.)*+"\s*(?:,\s*"|\]\s*\Z)', head))


def strings(lines: Lines) -> Iterator[Passage]:
    """An array of bare texts is read at once, so it is within the limit of one document."""
    try:
        texts = json.loads(document(lines, lines.name), strict=False)
    except (ValueError, RecursionError):
        texts = None
    if texts is None or not all(isinstance(text, str) for text in texts):
        raise KotokuraError(f"{lines.name} is not one whole JSON array of texts or of objects.")
    return (Passage(None, text) for text in texts)


def parquet(content: Content, settings: CorpusSettings, reading: Reading) -> Iterator[Passage]:
    import pyarrow as pa

    from kotokura.etl.reading.parquet import ParquetReader

    try:
        file = ParquetReader(content.stream, content.name)
        text, title = _keys(dict.fromkeys(file.schema.names), content.name, settings, reading)
        names = list({text, title or text})
        if any(pa.types.is_nested(each.type) for each in file.schema if each.name in names):
            raise KotokuraError(
                f"{content.name}: the text or the title is not a string. {_ONE_TEXT}"
            )
        for batch in file.batches(names):
            titles = batch[title].cast(pa.string()).to_pylist() if title else [None] * len(batch)
            for each, body in zip(titles, batch[text].cast(pa.string()).to_pylist(), strict=True):
                yield Passage(each, body or "")
    except pa.ArrowException as error:
        raise KotokuraError(
            f"{content.name} is not a whole Parquet file of text: {error}"
        ) from error
