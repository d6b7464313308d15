"""Makes the words of English sentences. Each distinct chunk is split into tokens only once."""

from array import array
from functools import cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kotokura.etl.languages.english import lexicon, tokens
from kotokura.etl.languages.words import Words, split_at_spaces

# After these, `not` joins a verb that follows it.
_DO_AND_MODALS = """
    do does did can could may might must shall should will would 'll 'd
""".split()  # noqa: SIM905
_NOT = 0
# The numbers from 1 up to this are those of `_DO_AND_MODALS`.
_LAST_MODAL = len(_DO_AND_MODALS)


class Tokenizer:
    """Each distinct token has a number, which is its position in `_words`."""

    def __init__(self) -> None:
        self._words = ["not", *_DO_AND_MODALS]
        self._numbers = {word: number for number, word in enumerate(self._words)}
        # For each distinct chunk, the number and the width of each of its tokens, as bytes.
        self._chunks: dict[str, bytes] = {}
        self._describe = cache(self._description)

    def words(self, sentences: list[str], keep_words: frozenset[str]) -> Words:
        texts, chunks = split_at_spaces(sentences)
        numbers, widths, chunk_starts = self._tokens(chunks.values)
        starts = chunk_starts[chunks.offsets.to_numpy()]
        negated = self._negated_verbs(numbers, starts)
        # A negated verb takes in the `not` before it, and gets a negative number.
        numbers[negated] *= -1
        widths[negated] += widths[negated - 1]
        numbers, widths = np.delete(numbers, negated - 1), np.delete(widths, negated - 1)
        starts = starts - np.searchsorted(negated, starts)
        encoded = pa.array(numbers).dictionary_encode()
        described = pa.array(map(self._describe, encoded.dictionary.to_pylist()), pa.string())
        analyses = pa.DictionaryArray.from_arrays(encoded.indices, described)
        return Words(np.diff(starts), analyses, texts, widths)

    def _tokens(
        self, chunks: pa.StringArray
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.intp]]:
        """The number and the width of every token, and where each chunk's tokens start and end."""
        encoded = chunks.dictionary_encode()
        known = self._chunks
        distinct = [known.get(each) or self._split(each) for each in encoded.dictionary.to_pylist()]
        _, offsets, data = pa.array(distinct, pa.large_binary()).take(encoded.indices).buffers()
        token_size = 2 * np.int32().itemsize
        starts = np.frombuffer(offsets, np.int64, len(chunks) + 1) // token_size
        numbers, widths = np.frombuffer(data, np.int32, 2 * starts[-1]).reshape(-1, 2).T.copy()
        return numbers, widths, starts

    def _split(self, chunk: str) -> bytes:
        found = array("i")
        for word, width in tokens.of(chunk):
            number = self._numbers.setdefault(word, len(self._words))
            if number == len(self._words):
                self._words.append(word)
            found.extend((number, width))
        self._chunks[chunk] = found.tobytes()
        return self._chunks[chunk]

    def _negated_verbs(
        self, numbers: NDArray[np.int32], sentence_starts: NDArray[np.intp]
    ) -> NDArray[np.intp]:
        """The positions of the verbs that follow do or a modal, and then `not`, in one sentence."""
        is_modal = (numbers > _NOT) & (numbers <= _LAST_MODAL)
        after_not = np.flatnonzero(is_modal[:-2] & (numbers[1:-1] == _NOT)) + 2
        is_parted = np.isin(after_not, sentence_starts) | np.isin(after_not - 1, sentence_starts)
        after_not = after_not[~is_parted]
        is_verb = [lexicon.is_verb(self._words[number]) for number in numbers[after_not].tolist()]
        return after_not[np.array(is_verb, np.bool_)]

    def _description(self, number: int) -> str:
        word = self._words[abs(number)]
        return lexicon.describe_negated(word) if number < 0 else lexicon.describe(word)
