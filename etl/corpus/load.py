"""Streams a corpus through the workers into the warehouse."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace as changed
from pathlib import Path

import pyarrow as pa

from kotokura.etl.corpus import formats, glimpse, sources, text
from kotokura.etl.corpus.changes import Change, Changes
from kotokura.etl.corpus.inventory import Inventory
from kotokura.etl.corpus.passages import Passage
from kotokura.etl.corpus.settings import WIKIPEDIA_PAGES, CorpusSettings
from kotokura.etl.corpus.tokenizer import Batch, tokenize
from kotokura.etl.corpus.vocabulary import Vocabulary
from kotokura.etl.reading import limits
from kotokura.etl.reading.files import opened, source_of
from kotokura.etl.reading.lines import Lines
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.running.workers import parallel_map
from kotokura.warehouse import KotokuraError, Outcome, Step, Warehouse
from kotokura.warehouse.errors import counted
from kotokura.warehouse.steps import CORPUS

# Batches grow: small ones share out a small corpus, and large ones repeat fewer words.
_FIRST_BATCH, _LARGEST_BATCH = 250_000, 1_000_000


def load_text(
    warehouse: Warehouse,
    named: Sequence[str | Path],
    settings: CorpusSettings = CorpusSettings(),
    *,
    keep_words: Path | None = None,
    replace: bool = False,
    is_generated: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Outcome:
    """Store documents, words, sentences and bigram contexts."""
    if sources.WIKIPEDIA in named and settings.pages is None:
        settings = changed(settings, pages=WIKIPEDIA_PAGES)
    kept, kept_notes = _word_list(keep_words) if keep_words else (frozenset[str](), [])
    locations = sources.locate(named)
    inputs = [location.source for location in locations]
    inputs += [source_of(keep_words)] if keep_words else []

    def work(step_id: int) -> Iterator[str]:
        reader = _Reader(warehouse, step_id, settings, progress)
        vocabulary = Vocabulary()
        language = glimpse.Language()
        changes = Changes()
        batches = (Batch(each, kept, settings.lines) for each in reader.batches(locations))
        results = parallel_map(tokenize, batches, processes=warehouse.threads, scheduler=scheduler)
        with closing(results):
            for result in results:
                warehouse.insert("sentences", step_id, vocabulary.add(result))
                language.add(result)
                changes.update(result.changes)
        if not vocabulary.sentences:
            raise KotokuraError(
                f"{', '.join(each.source.label for each in locations[:3])} holds no text, so no"
                " pairs were found. The study needs some megabytes of Japanese."
            )
        progress("Counting contexts", 0, None)
        words = vocabulary.words()
        warehouse.insert("words", step_id, words)
        warehouse.insert("word_analyses", step_id, vocabulary.analyses())
        warehouse.load("context_counts", step_id=step_id)
        yield (
            f"{counted(reader.documents, 'document')}, {counted(vocabulary.sentences, 'sentence')},"
            f" {counted(words['occurrences'].to_numpy().sum(), 'word')} ({len(words):,} distinct)."
        )
        yield from reader.inventory.notes()
        yield from kept_notes
        yield from glimpse.examples(warehouse, vocabulary.sentences)
        is_all_labelled = changes.counts[Change.LABELS] >= reader.documents
        if not is_all_labelled:
            yield from language.warnings(warehouse)
        yield from changes.notes()

    step = Step(*CORPUS, tuple(inputs), settings, (), rules.loading("corpus"), is_generated)
    return warehouse.run(step, work, replace=replace)


def _word_list(path: Path) -> tuple[frozenset[str], list[str]]:
    """One word a line, and notes. Several on a line, as in an exported table, all count."""
    with opened(path) as stream:
        lines = Lines(stream, str(path))
        content = lines.block(limits.CHARACTERS + 1)
    if len(content) > limits.CHARACTERS:
        raise KotokuraError(f"{path} is over the limit of {limits.CHARACTERS:,} characters.")
    try:
        content = text.clean(content)
    except KotokuraError as error:
        raise KotokuraError(f"{path}: {error}.") from None
    words: set[str] = set()
    for word in re.finditer(r'[^\s,;"、]+', content):
        words.add(word[0])
        if len(words) > limits.KEPT_WORDS:
            raise KotokuraError(
                f"{path} is over the limit of {limits.KEPT_WORDS:,} words for --keep-words."
            )
    return frozenset(words), lines.notes


class _Reader:
    """Numbers and stores the documents as it packs their text into batches."""

    def __init__(
        self, warehouse: Warehouse, step_id: int, settings: CorpusSettings, progress: Progress
    ) -> None:
        self._warehouse, self._step_id = warehouse, step_id
        self._settings, self._progress = settings, progress
        self._unstored: list[dict[str, object]] = []
        self.documents = 0
        self.inventory = Inventory()

    def batches(
        self, locations: list[sources.Location]
    ) -> Iterator[list[tuple[int, str, str, str]]]:
        batch, size, full = [], 0, _FIRST_BATCH
        for label, passage in self._passages(locations):
            stated = self._settings.markup
            markup = (passage.markup or stated) if stated == "auto" else stated
            name = f"{label}, {passage.title or f'document {self.documents}'}"
            batch.append((self.documents, name, markup, passage.text))
            size += len(passage.text) + len(passage.title or "") + 20
            if size >= full:
                self._store()
                yield batch
                batch, size, full = [], 0, min(full * 9 // 8, _LARGEST_BATCH)
        if batch:
            self._store()
            yield batch

    def _passages(self, locations: list[sources.Location]) -> Iterator[tuple[str, Passage]]:
        pages = self._settings.pages
        done, total = 0, sum(location.size for location in locations)
        for location in locations:
            label, name, before = location.source.label, location.name, self.documents
            if len(locations) > 1 and formats.is_passed_over(label, self.inventory):
                continue
            with (
                location.open() as raw,
                closing(formats.passages(raw, name, self._settings, self.inventory)) as passages,
            ):
                for passage in passages:
                    if not passage.continues:
                        if self.documents == pages:
                            return
                        self.documents += 1
                        title = passage.title and passage.title.encode(errors="ignore").decode()
                        self._unstored.append(
                            {"document_id": self.documents, "source": label, "title": title or None}
                        )
                    yield label, passage
                    if self.documents == pages and passage.is_whole:
                        return
                    if pages:
                        self._progress("Tokenizing", self.documents, pages)
                    elif self.documents % 16 == 0 or not passage.is_whole:
                        self._progress("Tokenizing", done + raw.tell(), total or None)
            done += location.size
            if self.documents == before:
                self.inventory.skip("No documents in", label)

    def _store(self) -> None:
        if self._unstored:
            self._warehouse.insert("documents", self._step_id, pa.Table.from_pylist(self._unstored))
            self._unstored = []
