"""Streams a corpus through the workers into the warehouse."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace as changed
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from kotokura.etl.corpus import formats, glimpse, sources
from kotokura.etl.corpus.changes import Change, Changes
from kotokura.etl.corpus.inventory import Inventory
from kotokura.etl.corpus.misfits import Misfits
from kotokura.etl.corpus.passages import CONLLU_LINES, Passage
from kotokura.etl.corpus.settings import WIKIPEDIA_PAGES, CorpusSettings
from kotokura.etl.corpus.tokenizer import Batch, tokenize
from kotokura.etl.corpus.vocabulary import Vocabulary
from kotokura.etl.languages.cleaning import clean
from kotokura.etl.languages.given import GIVEN
from kotokura.etl.languages.language import Language
from kotokura.etl.reading import limits
from kotokura.etl.reading.files import opened, source_of
from kotokura.etl.reading.lines import Lines
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.running.workers import parallel_map
from kotokura.warehouse import KotokuraError, Outcome, Step, Warehouse
from kotokura.warehouse.advice import option, option_name
from kotokura.warehouse.errors import counted
from kotokura.warehouse.reuse import stored_downloads
from kotokura.warehouse.steps import CORPUS

# In characters. Batches start small, so that a small corpus is spread over all workers. Then they
# grow, because each batch sends back its own copy of every distinct word.
_FIRST_BATCH, _LARGEST_BATCH = 250_000, 1_000_000
# Added to the size of each passage, so that a batch of empty documents also gets full.
_PASSAGE_OVERHEAD = 20
_DOCUMENTS_PER_REPORT = 16
_LISTED_WORD = re.compile(r'[^\s,;"、]+')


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
    stored = [] if replace else stored_downloads(warehouse.connection, *CORPUS)
    locations = sources.locate(named, settings.language, stored, progress)
    inputs = [location.source for location in locations]
    if keep_words:
        inputs.append(source_of(keep_words))

    def work(step_id: int) -> Iterator[str]:
        reader = _Reader(warehouse, step_id, settings, progress)
        vocabulary = Vocabulary()
        misfits = Misfits()
        changes = Changes()
        batches = (Batch(each, kept, settings) for each in reader.batches(locations))
        results = parallel_map(tokenize, batches, processes=warehouse.threads, scheduler=scheduler)
        with closing(results):
            for result in results:
                warehouse.insert("sentences", step_id, vocabulary.add(result))
                misfits.add(result, reader.language)
                changes.update(result.changes)
        if not vocabulary.sentences:
            raise KotokuraError(
                f"{', '.join(each.source.label for each in locations[:3])} holds no text, so no"
                " pairs were found. The study needs some megabytes of text."
            )
        progress("Counting contexts", 0, None)
        words = vocabulary.words()
        warehouse.insert(
            "corpus_languages", step_id, pa.table({"language": [reader.language.code]})
        )
        warehouse.insert("words", step_id, words)
        warehouse.insert("word_analyses", step_id, vocabulary.analyses())
        warehouse.load("context_counts", step_id=step_id)
        yield (
            f"{counted(reader.documents, 'document')}, {counted(vocabulary.sentences, 'sentence')},"
            f" {counted(words['occurrences'].to_numpy().sum(), 'word')} ({len(words):,} distinct)."
        )
        yield from (location.note for location in locations if location.note)
        yield from reader.inventory.notes()
        yield from kept_notes
        yield from glimpse.examples(warehouse, vocabulary.sentences)
        # Labels make text look foreign, and have a warning of their own.
        is_all_labelled = changes.counts[Change.LABELS] >= reader.documents
        if not is_all_labelled:
            yield from misfits.warnings(warehouse, reader.language)
        yield from changes.notes()

    step = Step(*CORPUS, tuple(inputs), settings, (), rules.loading("corpus"), is_generated)
    with sources.closed_after(locations):
        return warehouse.run(step, work, replace=replace)


def _word_list(path: Path) -> tuple[frozenset[str], list[str]]:
    """The words of a list, and notes for the user. A line may have several, as in a CSV file."""
    with opened(path) as stream:
        lines = Lines(stream, str(path))
        content = lines.block(limits.CHARACTERS + 1)
    if len(content) > limits.CHARACTERS:
        raise KotokuraError(f"{path} is over the limit of {limits.CHARACTERS:,} characters.")
    try:
        content = clean(content)
    except KotokuraError as error:
        raise KotokuraError(f"{path}: {error}.") from None
    words: set[str] = set()
    for word in _LISTED_WORD.finditer(content):
        words.add(word[0])
        if len(words) > limits.KEPT_WORDS:
            raise KotokuraError(
                f"{path} is over the limit of {limits.KEPT_WORDS:,} words for"
                f" {option_name('keep_words')}."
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
        # The last file that was CoNLL-U to be taken word for word, and the last that was not.
        self._conllu_file = self._other_file = ""

    @property
    def language(self) -> Language:
        return GIVEN if self._conllu_file else self._settings.chosen_language

    def batches(
        self, locations: list[sources.Location]
    ) -> Iterator[list[tuple[int, str, str, str]]]:
        """Lists of passages, in the form that `Batch` takes."""
        batch, size, full_size = [], 0, _FIRST_BATCH
        for label, passage in self._passages(locations):
            self._check_one_language(label, passage)
            name = f"{label}, {passage.title or f'document {self.documents}'}"
            batch.append((self.documents, name, self._markup_of(passage), passage.text))
            size += len(passage.text) + len(passage.title or "") + _PASSAGE_OVERHEAD
            if size >= full_size:
                self._store()
                yield batch
                batch, size = [], 0
                full_size = min(full_size + full_size // 8, _LARGEST_BATCH)
        if batch:
            self._store()
            yield batch

    def _check_one_language(self, label: str, passage: Passage) -> None:
        if passage.markup == CONLLU_LINES:
            self._conllu_file = label
        else:
            self._other_file = label
        if self._conllu_file and self._other_file and not self._settings.tokenized:
            raise KotokuraError(
                f"{self._conllu_file} is CoNLL-U that is not Japanese, so its words are taken as"
                f" they are. But {self._other_file} would be tokenized as Japanese. Name only the"
                f" files of CoNLL-U, or add {option(tokenized=True)} if all are tokenized."
            )

    def _markup_of(self, passage: Passage) -> str:
        """The user's choice comes before what the file's format says about its running text."""
        if passage.markup and (self._settings.markup == "auto" or passage.markup == CONLLU_LINES):
            return passage.markup
        return self._settings.markup

    def _passages(self, locations: list[sources.Location]) -> Iterator[tuple[str, Passage]]:
        """Each passage with its file's label, until the limit `pages` is reached."""
        pages = self._settings.pages
        bytes_done = 0
        total_bytes = sum(location.size for location in locations)
        for location in locations:
            label = location.source.label
            if len(locations) > 1 and formats.is_passed_over(label, self.inventory):
                continue
            documents_before = self.documents
            with location.open() as raw, closing(self._passages_in(raw, location)) as passages:
                for passage in passages:
                    if not passage.continues:
                        if self.documents == pages:
                            return
                        self._begin_document(label, passage.title)
                    yield label, passage
                    # Stop at once if possible, since the rest of the file may be cut short.
                    if self.documents == pages and passage.is_whole:
                        return
                    if pages:
                        self._progress("Tokenizing", self.documents, pages)
                    elif self.documents % _DOCUMENTS_PER_REPORT == 0 or not passage.is_whole:
                        self._progress("Tokenizing", bytes_done + raw.tell(), total_bytes or None)
            bytes_done += location.size
            if self.documents == documents_before:
                self.inventory.skip("No documents in", label)

    def _passages_in(self, raw: BinaryIO, location: sources.Location) -> Generator[Passage]:
        return formats.passages(raw, location.name, self._settings, self.inventory)

    def _begin_document(self, label: str, title: str | None) -> None:
        self.documents += 1
        if title:
            # JSON can hold half of a surrogate pair, which cannot be stored as UTF-8.
            title = title.encode(errors="ignore").decode()
        self._unstored.append(
            {"document_id": self.documents, "source": label, "title": title or None}
        )

    def _store(self) -> None:
        if self._unstored:
            self._warehouse.insert("documents", self._step_id, pa.Table.from_pylist(self._unstored))
            self._unstored = []
