"""Tokenizes batches of passages into Arrow arrays. This runs in the worker processes."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from kotokura.etl.corpus.changes import Changes
from kotokura.etl.corpus.passages import CONLLU_LINES
from kotokura.etl.corpus.prose import prose
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.languages.cleaning import PART
from kotokura.etl.languages.given import CONLLU
from kotokura.etl.languages.language import Language
from kotokura.etl.languages.words import Tokenizer, Words
from kotokura.warehouse import KotokuraError

# In characters. A batch of ordinary documents fits in one group.
_GROUP = PART * 5 // 4


class _Tokenizers(threading.local):
    """Each thread keeps a tokenizer per language, with all that it has cached."""

    def __init__(self) -> None:
        self._made: dict[Language, Tokenizer] = {}

    def of(self, language: Language) -> Tokenizer:
        if language not in self._made:
            self._made[language] = language.tokenizer()
        return self._made[language]


_tokenizers = _Tokenizers()


@dataclass(frozen=True)
class Batch:
    """For each passage: its document's id, what to call it in an error, its markup and its text."""

    passages: list[tuple[int, str, str, str]]
    keep_words: frozenset[str] = frozenset()
    settings: CorpusSettings = field(default_factory=CorpusSettings)


@dataclass(frozen=True)
class Tokenized:
    """Each sentence is a list of positions in `analyses`.

    `columns` has the sentences' `document_id`, `text` and `widths`. `changes` counts what was done
    to make running text of the passages.
    """

    sentences: pa.ListArray
    analyses: pa.StringArray
    columns: pa.Table
    changes: Changes


@dataclass
class _Group:
    """Sentences in one language with their documents' ids, few enough to analyse at once."""

    language: Language
    document_ids: list[int] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    size: int = 0


def tokenize(batch: Batch) -> Tokenized:
    changes = Changes()
    sentences, columns = [], []
    analyses: list[pa.StringArray] = []
    for group in _groups(batch, changes):
        words = _tokenizers.of(group.language).words(group.sentences, batch.keep_words)
        earlier_analyses = sum(map(len, analyses))
        places = words.analyses.indices.to_numpy() + earlier_analyses
        sentences.append(_by_sentence(words, places))
        analyses.append(words.analyses.dictionary)
        columns.append(_columns(group, words))
    return Tokenized(
        pa.concat_arrays(sentences), pa.concat_arrays(analyses), pa.concat_tables(columns), changes
    )


def _by_sentence(words: Words, values: np.ndarray) -> pa.ListArray:
    """Makes a list for each sentence that has words, of a value for each word."""
    ends = np.cumsum(words.lengths[words.lengths > 0])
    return pa.ListArray.from_arrays(np.append(0, ends).astype(np.int32), values)


def _columns(group: _Group, words: Words) -> pa.Table:
    has_words = words.lengths > 0
    widths = pa.nulls(has_words.sum(), pa.list_(pa.int32()))
    if words.widths is not None:
        widths = _by_sentence(words, words.widths)
    return pa.table(
        {
            "document_id": np.array(group.document_ids, np.int32)[has_words],
            "text": words.texts.filter(has_words),
            "widths": widths,
        }
    )


def _groups(batch: Batch, changes: Changes) -> Iterator[_Group]:
    group = _Group(batch.settings.chosen_language)
    for document_id, language, sentences in _parts(batch, changes):
        size = sum(map(len, sentences))
        if group.size + size > _GROUP or language is not group.language:
            if group.sentences:
                yield group
            group = _Group(language)
        group.sentences += sentences
        group.document_ids += [document_id] * len(sentences)
        group.size += size
    if not group.sentences:
        # One empty sentence gives empty arrays of the right types.
        group = _Group(group.language, [0], [""])
    yield group


def _parts(batch: Batch, changes: Changes) -> Iterator[tuple[int, Language, list[str]]]:
    """Lists of sentences, each with its document's id and its language."""
    for document_id, name, kind, passage in batch.passages:
        try:
            if kind == CONLLU_LINES:
                language: Language = CONLLU
            else:
                language = batch.settings.chosen_language
                passage = prose(passage, kind, batch.settings, changes)
            for sentences in language.sentences(passage):
                yield document_id, language, sentences
        except KotokuraError as error:
            raise KotokuraError(f"{name}: {error}.") from None
