"""Example sentences and a language check, which show at once if a file was misread."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from kotokura.etl.corpus.tokenizer import Tokenized
from kotokura.warehouse import Warehouse
from kotokura.warehouse.advice import option_name
from kotokura.warehouse.errors import WARNING

_WORDS_SHOWN = 20
_CHARACTERS_SHOWN = 100
# How many sentences to search for one that is longer than a heading.
_SENTENCES_SEARCHED = 20
# Of the words in a Japanese sentence, about half have hiragana.
_FEWEST_WITH_HIRAGANA = 0.15
# Even in Wikipedia, headings, lists and names make up to a sixth of the words look foreign.
_MOST_FOREIGN = 0.3


class Language:
    """Counts the words in sentences that do not look Japanese. One long one is the example."""

    def __init__(self) -> None:
        self._words = self._foreign = self._sentences = 0
        self._example_id = self._example_size = 0

    def add(self, batch: Tokenized) -> None:
        if not len(batch.sentences):
            return
        sizes = np.diff(batch.sentences.offsets.to_numpy())
        is_foreign = _words_with_hiragana(batch) < _FEWEST_WITH_HIRAGANA * sizes
        foreign_sizes = np.where(is_foreign, sizes, 0)
        shown_sizes = foreign_sizes.clip(max=_WORDS_SHOWN)
        if shown_sizes.max() > self._example_size:
            self._example_id = self._sentences + int(shown_sizes.argmax()) + 1
            self._example_size = int(shown_sizes.max())
        self._words += int(sizes.sum())
        self._foreign += int(foreign_sizes.sum())
        self._sentences += len(sizes)

    def warnings(self, warehouse: Warehouse) -> Iterator[str]:
        if self._foreign > _MOST_FOREIGN * self._words:
            example = _sentence(warehouse, self._example_id, further=0)
            yield (
                f"{WARNING} {self._foreign / self._words:.0%} of the text does not look like"
                " Japanese. Other languages and annotation give wrong words. If it is garbled,"
                f" name its encoding with {option_name('encoding')}. For example: {example}"
            )


def _words_with_hiragana(batch: Tokenized) -> NDArray[np.int32]:
    """The count for each sentence.

    Garbled text has stray hiragana too, so each word with a private-use character subtracts one.
    """
    # The word is the part of an analysis before the first tab.
    has_hiragana = pc.match_substring_regex(batch.analyses, "^[^\t]*[ぁ-ゖ]")
    has_private_use = pc.match_substring_regex(batch.analyses, r"^[^\t]*\p{Co}")
    by_analysis = np.asarray(has_hiragana, np.int8) - np.asarray(has_private_use, np.int8)
    by_word = by_analysis[batch.sentences.values.to_numpy()]
    sentence_starts = batch.sentences.offsets.to_numpy()[:-1]
    return np.add.reduceat(by_word, sentence_starts, dtype=np.int32)


def examples(warehouse: Warehouse, sentences: int) -> Iterator[str]:
    """One sentence from the start of the corpus, and one from the middle."""
    middle = sentences // 2 + 1
    shown = [_sentence(warehouse, first, further=_SENTENCES_SEARCHED) for first in (1, middle)]
    for sentence in dict.fromkeys(shown):
        yield f"As tokenized: {sentence}"


def _sentence(warehouse: Warehouse, first: int, further: int) -> str:
    """The sentence with the id `first`. If it is very short, one of the next `further` instead."""
    words = warehouse.column(
        """
        WITH chosen AS (
            SELECT word_ids[:$words] AS shown
            FROM sentences
            WHERE sentence_id BETWEEN $first AND $last
            ORDER BY len(word_ids) < 4, sentence_id
            LIMIT 1
        )
        SELECT words.word
        FROM (SELECT unnest(shown) AS word_id, generate_subscripts(shown, 1) AS place FROM chosen)
        INNER JOIN words USING (word_id)
        ORDER BY place
        """,
        {"words": _WORDS_SHOWN + 1, "first": first, "last": first + further},
    )
    text = " | ".join(words[:_WORDS_SHOWN])
    is_cut = len(words) > _WORDS_SHOWN or len(text) > _CHARACTERS_SHOWN
    return f"{text[:_CHARACTERS_SHOWN]} ..." if is_cut else text
