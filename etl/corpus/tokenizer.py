"""The workers' job: passages in, words out as Arrow data."""

import threading
from array import array
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kotokura.etl.corpus import joining, markup, text
from kotokura.etl.corpus.morphemes import Analyser
from kotokura.warehouse import KotokuraError

_per_thread = threading.local()


@dataclass(frozen=True)
class Batch:
    """For each passage: its document's id, what to call it in an error, its markup and its text."""

    passages: list[tuple[int, str, str, str]]
    keep_words: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Tokenized:
    """`sentences` holds lists of places in `analyses`, whose form is `joining.describe`'s.

    `wiki_like` counts the passages of unstated markup that were `stripped`, and that were `left`.
    """

    document_ids: NDArray[np.int32]
    sentences: pa.ListArray
    analyses: pa.StringArray
    wiki_like: Counter[str]


def tokenize(batch: Batch) -> Tokenized:
    if not hasattr(_per_thread, "tokenizer"):
        _per_thread.tokenizer = _Tokenizer()
    wiki_like: Counter[str] = Counter()
    sentences: list[str] = []
    document_ids: list[int] = []
    for document_id, name, kind, passage in batch.passages:
        try:
            found = text.sentences(_prose(passage, kind, wiki_like))
        except KotokuraError as error:
            raise KotokuraError(f"{name}: {error}.") from None
        sentences += found
        document_ids += [document_id] * len(found)
    lengths, words = _per_thread.tokenizer.words(sentences or [""], batch.keep_words)
    offsets = np.concatenate([[0], np.cumsum(lengths[lengths > 0])])
    return Tokenized(
        np.array(document_ids or [0], np.int32)[lengths > 0],
        pa.ListArray.from_arrays(offsets, words.indices),
        words.dictionary,
        wiki_like,
    )


def _prose(passage: str, kind: str, wiki_like: Counter[str]) -> str:
    if kind == "auto" and (signs := markup.wiki_signs(passage)):
        # Wikitext has a link or a template every hundred characters or so.
        kind = "wikitext" if signs >= len(passage) / 500 else "none"
        wiki_like["stripped" if kind == "wikitext" else "left"] += 1
    elif kind == "auto" and markup.has_tags(passage):
        wiki_like["left"] += 1
    if kind == "wikitext":
        return markup.strip_wikitext(passage)
    return markup.strip_html(passage) if kind == "html" else passage


class _Tokenizer:
    """Remembers what it has worked out about each distinct morpheme and word."""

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
        auxiliary, joins = joining.auxiliaries_and_joins(np.array(self._roles, np.uint8)[numbers])
        if keep_words:
            joining.keep_whole(keep_words, known, numbers, joins)
        is_part = numbers != 0
        lengths = np.diff(np.cumsum(is_part & ~joins)[~is_part], prepend=0)
        # A word is known by the bytes of its morphemes' numbers, negative for auxiliaries.
        parts = np.where(auxiliary, -numbers, numbers)[is_part]
        offsets = 4 * np.append(np.flatnonzero(~joins[is_part]), len(parts)).astype(np.int32)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(parts)]
        words = pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers).dictionary_encode()
        seen = self._descriptions
        described = [seen.get(key) or self._describe(key) for key in words.dictionary.to_pylist()]
        analyses = pa.array(described, pa.string())
        return lengths, pa.DictionaryArray.from_arrays(words.indices, analyses)

    def _describe(self, key: bytes) -> str:
        numbers = array("i", key)
        parts = [self._analyser.known[abs(number)] for number in numbers]
        self._descriptions[key] = joining.describe(parts, [number < 0 for number in numbers])
        return self._descriptions[key]
