"""Formats with one document per record: JSON Lines, JSON arrays, Cirrus dumps and Parquet."""

import json
import re
from collections.abc import Iterator
from typing import Any

from kotokura.etl.corpus.columns import (
    no_text_column,
    text_column,
    title_column,
)
from kotokura.etl.corpus.inventory import Reading
from kotokura.etl.corpus.markup import unescape
from kotokura.etl.corpus.passages import Passage, document
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.reading.archives import Content
from kotokura.etl.reading.lines import Lines
from kotokura.etl.reading.records import records
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option

_ONE_TEXT = (
    "Save one text in each record. In pandas, explode() parts a list, and"
    ' to_json(orient="records") writes records.'
)
# {"index": {"_id": "5"}}
_CIRRUS_START = re.compile(r'\{\s*"index"\s*:\s*\{[^{}]*\}\s*\}')
# ["first text", "...   or   ["only text"]
_STRINGS_START = re.compile(r'\[\s*"(?:[^"\\\n]|\\.)*+"\s*(?:,\s*"|\]\s*\Z)')
_WIKIEXTRACTOR_KEYS = {"revid", "url"}


def is_cirrus(head: str) -> bool:
    return bool(_CIRRUS_START.match(head))


def cirrus(lines: Lines, settings: CorpusSettings, reading: Reading) -> Iterator[Passage]:
    """Reads a dump of Wikipedia's search index, in which an `index` record precedes each page.

    A page's `text` has footnotes and formulas mixed in, so its wikitext is preferred.
    """
    for line, page in records(lines):
        is_article = page.keys() != {"index"} and page.get("namespace", 0) == 0
        if not is_article:
            continue
        if page.get("source_text") and not settings.text_column:
            yield _passage(page, "source_text", "title", lines, line)._replace(markup="wikitext")
        else:
            keys = _keys(page, f"{lines.name}, line {line},", settings, reading)
            yield _passage(page, *keys, lines, line)


def objects(lines: Lines, settings: CorpusSettings, reading: Reading) -> Iterator[Passage]:
    """The keys are chosen from the first record, and again when a record lacks the text's key."""
    text_key, title_key = None, None
    for line, outer in records(lines):
        inner = [outer] if text_key in outer else _unwrapped(outer, settings)
        for record in inner:
            if text_key is None or text_key not in record:
                where = f"{lines.name}, line {line},"
                if not text_column(record, settings):
                    record = _flat(record)
                if text_key and not text_column(record, settings):
                    raise KotokuraError(
                        f"{where} lacks the key {text_key} that the records before it have. Give"
                        " it that key, or take it out."
                    )
                text_key, title_key = _keys(record, where, settings, reading)
            yield _passage(record, text_key, title_key, lines, line)


def _flat(record: dict[str, Any], depth: int = 3) -> dict[str, Any]:
    """Flattens inner objects: {"data": {"text": ...}} becomes {"data.text": ...}."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if depth and isinstance(value, dict):
            flat |= {f"{key}.{inner}": each for inner, each in _flat(value, depth - 1).items()}
        else:
            flat[key] = value
    return flat


def _unwrapped(record: dict[str, Any], settings: CorpusSettings) -> list[dict[str, Any]]:
    """The records inside a wrapper such as {"data": [...]}, or else the record itself."""
    lists = [value for value in record.values() if _is_list_of_objects(value)]
    is_wrapper = len(lists) == 1 and not text_column(record, settings)
    return lists[0] if is_wrapper else [record]


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _keys(
    record: dict[str, Any], where: str, settings: CorpusSettings, reading: Reading
) -> tuple[str, str | None]:
    """The key of the text, which is also noted in `reading`, and the key of the title."""
    reading.column = text_column(record, settings)
    if reading.column is None:
        raise no_text_column(record, where, settings)
    return reading.column, title_column(record)


def _passage(
    record: dict[str, Any], text_key: str, title_key: str | None, lines: Lines, line: int
) -> Passage:
    text = record[text_key]
    if not isinstance(text, str | None):
        advice = _advice_for_non_string(text_key, text)
        raise KotokuraError(f"{lines.name}, line {line}: {text_key} is not a string. {advice}")
    title = None
    if title_key and record.get(title_key) is not None:
        title = str(record[title_key])
    if record.keys() >= _WIKIEXTRACTOR_KEYS:
        # WikiExtractor leaves entities and tags in its output.
        return Passage(unescape(title) if title else title, text or "", "html")
    return Passage(title, text or "")


def _advice_for_non_string(key: str, value: object) -> str:
    if isinstance(value, dict) and (inner_key := text_column(value, CorpusSettings())):
        return f"Add {option(text_column=f'{key}.{inner_key}')}."
    return _ONE_TEXT


def is_strings(head: str) -> bool:
    return bool(_STRINGS_START.match(head))


def strings(lines: Lines) -> Iterator[Passage]:
    """An array of strings is parsed in one piece, so the limit for one document applies to it."""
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
        columns = dict.fromkeys(file.schema.names)
        text_key, title_key = _keys(columns, content.name, settings, reading)
        names = list({text_key, title_key or text_key})
        if any(pa.types.is_nested(each.type) for each in file.schema if each.name in names):
            raise KotokuraError(
                f"{content.name}: the text or the title is not a string. {_ONE_TEXT}"
            )
        for batch in file.batches(names):
            titles = [None] * len(batch)
            if title_key:
                titles = batch[title_key].cast(pa.string()).to_pylist()
            texts = batch[text_key].cast(pa.string()).to_pylist()
            for title, text in zip(titles, texts, strict=True):
                yield Passage(title, text or "")
    except pa.ArrowException as error:
        raise KotokuraError(
            f"{content.name} is not a whole Parquet file of text: {error}"
        ) from error
