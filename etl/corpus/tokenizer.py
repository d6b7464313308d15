"""Tokenizes batches of passages into Arrow arrays. This runs in the worker processes."""

import threading
from array import array
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kotokura.etl.corpus import joining, text
from kotokura.etl.corpus.changes import Changes
from kotokura.etl.corpus.morphemes import Analyser
from kotokura.etl.corpus.prose import prose
from kotokura.etl.corpus.settings import LineEnds
from kotokura.warehouse import KotokuraError

_per_thread = threading.local()
# In characters. A batch of ordinary documents fits in one group.
_GROUP = text.PART * 5 // 4


@dataclass(frozen=True)
class Batch:
    """For each passage: its document's id, what to call it in an error, its markup and its text."""

    passages: list[tuple[int, str, str, str]]
    keep_words: frozenset[str] = frozenset()
    lines: LineEnds = "auto"


@dataclass(frozen=True)
class Tokenized:
    """Each sentence is a list of positions in `analyses`, which are made by `joining.describe`.

    `changes` counts what was done to make running text of the passages.
    """

    document_ids: NDArray[np.int32]
    sentences: pa.ListArray
    analyses: pa.StringArray
    changes: Changes


def tokenize(batch: Batch) -> Tokenized:
    if not hasattr(_per_thread, "tokenizer"):
        _per_thread.tokenizer = _Tokenizer()
    changes = Changes()
    document_ids, lengths, places = [], [], []
    analyses: list[pa.StringArray] = []
    for documents, sentences in _groups(batch, changes):
        if not sentences:
            # One empty sentence gives empty arrays of the right types.
            documents, sentences = [0], [""]
        sizes, words = _per_thread.tokenizer.words(sentences, batch.keep_words)
        has_words = sizes > 0
        document_ids.append(np.array(documents, np.int32)[has_words])
        lengths.append(sizes[has_words].astype(np.int32))
        earlier_analyses = sum(map(len, analyses))
        places.append(words.indices.to_numpy() + earlier_analyses)
        analyses.append(words.dictionary)
    offsets = np.cumsum(np.concatenate([np.zeros(1, np.int32), *lengths]), dtype=np.int32)
    return Tokenized(
        np.concatenate(document_ids),
        pa.ListArray.from_arrays(offsets, np.concatenate(places)),
        pa.concat_arrays(analyses),
        changes,
    )


def _groups(batch: Batch, changes: Changes) -> Iterator[tuple[list[int], list[str]]]:
    """Sentences with their documents' ids, in groups small enough to analyse at once."""
    document_ids: list[int] = []
    sentences: list[str] = []
    size = 0
    for document_id, name, kind, passage in batch.passages:
        try:
            for part in text.parts(prose(passage, kind, batch.lines, changes)):
                characters = sum(map(len, part))
                if size + characters > _GROUP:
                    yield document_ids, sentences
                    document_ids, sentences, size = [], [], 0
                sentences += part
                document_ids += [document_id] * len(part)
                size += characters
        except KotokuraError as error:
            raise KotokuraError(f"{name}: {error}.") from None
    yield document_ids, sentences


class _Tokenizer:
    """Caches the role of each distinct morpheme, and the analysis of each distinct word."""

    def __init__(self) -> None:
        self._analyser = Analyser()
        self._roles = bytearray()
        self._descriptions: dict[bytes, str] = {}

    def words(
        self, sentences: list[str], keep_words: frozenset[str]
    ) -> tuple[NDArray[np.intp], pa.DictionaryArray]:
        """How many words each sentence has, and the analysis of every word."""
        numbers = self._analyser.analyse(sentences)
        known = self._analyser.known
        self._roles += bytes(map(joining.role, known[len(self._roles) :]))
        roles = np.array(self._roles, np.uint8)[numbers]
        is_auxiliary, joins = joining.auxiliaries_and_joins(roles)
        if keep_words:
            joining.keep_whole(keep_words, known, numbers, joins)
        is_morpheme = numbers != 0
        starts_word = is_morpheme & ~joins
        words_up_to_sentence_end = np.cumsum(starts_word)[~is_morpheme]
        lengths = np.diff(words_up_to_sentence_end, prepend=0)
        signed_numbers = np.where(is_auxiliary, -numbers, numbers)
        keys = _word_keys(signed_numbers[is_morpheme], starts_word[is_morpheme]).dictionary_encode()
        cached = self._descriptions
        described = [
            cached[key] if key in cached else self._describe(key)
            for key in keys.dictionary.to_pylist()
        ]
        analyses = pa.array(described, pa.string())
        return lengths, pa.DictionaryArray.from_arrays(keys.indices, analyses)

    def _describe(self, key: bytes) -> str:
        numbers = array("i", key)
        parts = [self._analyser.known[abs(number)] for number in numbers]
        description = joining.describe(parts, [number < 0 for number in numbers])
        self._descriptions[key] = description
        return description


def _word_keys(signed_numbers: NDArray[np.int32], starts_word: joining.Mask) -> pa.BinaryArray:
    """A key for each word: the bytes of its morphemes' numbers, negative for auxiliaries.

    The array uses the memory of `signed_numbers`, so no Python object is made for each word.
    """
    bounds = np.append(np.flatnonzero(starts_word), len(signed_numbers)).astype(np.int32)
    byte_offsets = bounds * signed_numbers.itemsize
    buffers = [None, pa.py_buffer(byte_offsets), pa.py_buffer(signed_numbers)]
    return pa.Array.from_buffers(pa.binary(), len(bounds) - 1, buffers)
