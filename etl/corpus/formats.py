"""Detects the format of a corpus file, and calls the reader for it."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain
from pathlib import PurePath
from typing import BinaryIO

from kotokura.etl.corpus import annotation, records, refusals, tables, wikis
from kotokura.etl.corpus.heads import head_of
from kotokura.etl.corpus.inventory import Inventory, Reading
from kotokura.etl.corpus.passages import (
    BLOCK,
    CONLLU_LINES,
    Passage,
    document,
    documents,
    first_few,
    too_long,
)
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.reading import archives, files, limits
from kotokura.etl.reading.archives import Content
from kotokura.etl.reading.lines import Lines
from kotokura.etl.reading.records import is_json
from kotokura.warehouse import KotokuraError

# Aozora Bunko packs a work's illustrations beside its text.
_PICTURES = (".png", ".jpg", ".jpeg", ".gif")


def passages(
    raw: BinaryIO, name: str, settings: CorpusSettings, inventory: Inventory | None = None
) -> Generator[Passage]:
    """The documents of a file, or of the files in an archive. Markup is not yet removed."""
    inventory = inventory or Inventory()
    for content in archives.members(raw, name):
        is_in_archive = content.name != name
        if is_in_archive and is_passed_over(content.name, inventory):
            continue
        reading = Reading()
        try:
            with (
                files.reading(content.name),
                closing(_by_kind(content, settings, reading)) as found,
            ):
                for passage in found:
                    _check_size(passage, content.name)
                    yield passage
        finally:
            inventory.add(reading)


def is_passed_over(name: str, inventory: Inventory) -> bool:
    """Whether to skip this file of a folder or archive. If so, `inventory` records why."""
    path = PurePath(name)
    if archives.is_about(path):
        inventory.skip("Skipped, as files about the corpus", name)
        return True
    if path.suffix.lower() in _PICTURES:
        inventory.skip("Skipped, as pictures", name)
        return True
    return False


def _check_size(passage: Passage, name: str) -> None:
    # A block may end with a line of the greatest length allowed.
    if len(passage.text) > limits.CHARACTERS + 2 * BLOCK:
        raise too_long(name)
    if len(passage.title or "") > limits.LABEL:
        raise KotokuraError(f"{name} holds a title over the limit of {limits.LABEL:,} characters.")


def _by_kind(content: Content, settings: CorpusSettings, reading: Reading) -> Generator[Passage]:
    path = files.plain_name(content.name)
    refusals.refuse_document(content, path.suffix.lower())
    if content.kind == "parquet" or path.suffix.lower() == ".parquet":
        reading.format = "Parquet"
        found = records.parquet(content, settings, reading)
        yield from _without_annotation(found, content.name, settings, reading)
    elif content.kind == "workbook":
        from kotokura.etl.tables.rows import sheet_rows

        reading.format = "a workbook"
        rows = sheet_rows(content, settings.sheet, reading.notes)
        found = tables.passages(rows, content.name, settings, reading)
        yield from _without_annotation(found, content.name, settings, reading)
    else:
        legacy = settings.chosen_language.legacy_encodings
        lines = Lines(content.stream, content.name, settings.encoding, legacy=legacy)
        try:
            found = _by_head(lines, path, settings, reading)
            yield from _without_annotation(found, content.name, settings, reading)
        finally:
            reading.encoding = lines.encoding


def _by_head(
    lines: Lines, path: PurePath, settings: CorpusSettings, reading: Reading
) -> Iterator[Passage]:
    head = head_of(lines.head)
    suffix = path.suffix.lower()
    if wikis.is_mediawiki(head):
        reading.format = "a MediaWiki dump"
        return wikis.mediawiki(lines)
    if wikis.is_extracted(head):
        reading.format = "WikiExtractor's output"
        return wikis.extracted(lines)
    if records.is_cirrus(head):
        reading.format = "a Cirrus dump"
        return records.cirrus(lines, settings, reading)
    if records.is_strings(head):
        reading.format = "JSON"
        return records.strings(lines)
    if suffix in (".json", ".jsonl", ".ndjson") or is_json(head):
        reading.format = "JSON"
        return records.objects(lines, settings, reading)
    refusals.refuse_markup(head, lines.name, settings.markup)
    if settings.markup == "tags" and head.startswith("<"):
        reading.format = "HTML or XML"
        return iter([Passage(path.stem, document(lines, lines.name), "tags")])
    return _table_or_text(lines, head, path, settings, reading)


def _table_or_text(
    lines: Lines, head: str, path: PurePath, settings: CorpusSettings, reading: Reading
) -> Iterator[Passage]:
    may_detect = settings.markup != "none"
    may_be_table = may_detect or settings.text_column is not None
    has_table_suffix = path.suffix.lower() in (".csv", ".tsv")
    is_surely_table = has_table_suffix or (may_be_table and tables.has_header(head, settings))
    annotated = annotation.annotation_of(head, settings) if may_detect else None
    if annotated and (annotated.has_columns or not is_surely_table):
        reading.format = annotated.name
        pieces = annotated.pieces(lines, lines.name, settings.chosen_language.space)
        return documents(pieces, path.stem, annotated.markup)
    if is_surely_table or (may_be_table and tables.has_columns(head)):
        from kotokura.etl.tables.rows import text_rows

        reading.format = "a table"
        return tables.passages(text_rows(lines, reading.notes), lines.name, settings, reading)
    return documents(lines, path.stem, None)


def _without_annotation(
    found: Iterator[Passage], name: str, settings: CorpusSettings, reading: Reading
) -> Iterator[Passage]:
    """Removes annotation inside rows or records, such as wiki40b's markers in a JSON string."""
    # No more than `pages` are sampled, so that a file which is cut short after them still loads.
    sample = first_few(found, lambda passage: len(passage.text), settings.pages)
    kind = None if settings.markup == "none" else _first_annotation(sample, settings)
    for passage in chain(sample, found):
        if kind and kind.fits(head_of(passage.text)):
            reading.annotation = kind.name
            title, text = kind.text_of(passage.text, name, settings.chosen_language.space)
            markup = kind.markup if kind.markup == CONLLU_LINES else passage.markup
            yield passage._replace(title=passage.title or title, text=text, markup=markup)
        else:
            yield passage


def _first_annotation(
    sample: list[Passage], settings: CorpusSettings
) -> annotation.Annotation | None:
    for passage in sample:
        may_be_annotated = passage.is_whole and passage.markup in (None, "html")
        if may_be_annotated and (kind := annotation.annotation_of(head_of(passage.text), settings)):
            return kind
    return None
