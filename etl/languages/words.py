"""What a tokenizer gives."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


class Words(NamedTuple):
    """The words of some sentences.

    `lengths` and `texts` have a row for each sentence, and `analyses` and `widths` for each word.
    `texts` and `widths` become those columns of the table `sentences`.
    """

    lengths: NDArray[np.integer]
    analyses: pa.DictionaryArray
    texts: pa.StringArray
    widths: NDArray[np.int32] | None = None


class Tokenizer(Protocol):
    def words(self, sentences: list[str], keep_words: frozenset[str]) -> Words: ...


def analysis(
    word: str, pos: str, base: str, auxiliaries: Sequence[str] = (), lemma: str = ""
) -> str:
    """A row of `word_analyses`, as five fields with tabs between them. What is not known is ""."""
    return f"{word}\t{pos}\t{base}\t{' '.join(auxiliaries)}\t{lemma}"


def split_at_spaces(sentences: list[str]) -> tuple[pa.StringArray, pa.ListArray]:
    """The texts without spaces at their ends, and the chunks of each. A blank one has none."""
    texts = pc.utf8_trim_whitespace(pa.array(sentences, pa.string()))
    return texts, pc.utf8_split_whitespace(pc.if_else(pc.equal(texts, ""), None, texts))
