"""Makes words of MeCab's morphemes."""

from array import array

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kotokura.etl.languages.japanese import joining
from kotokura.etl.languages.japanese.morphemes import Analyser
from kotokura.etl.languages.words import Words


class Tokenizer:
    """Caches the role of each distinct morpheme, and the analysis of each distinct word."""

    def __init__(self) -> None:
        self._analyser = Analyser()
        self._roles = bytearray()
        self._descriptions: dict[bytes, str] = {}

    def words(self, sentences: list[str], keep_words: frozenset[str]) -> Words:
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
        analyses = pa.DictionaryArray.from_arrays(keys.indices, pa.array(described, pa.string()))
        texts = [each.strip() if " " in each or "\t" in each else None for each in sentences]
        return Words(lengths, analyses, pa.array(texts, pa.string()))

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
