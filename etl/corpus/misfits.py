"""Warns of text that does not fit the language that it was tokenized as."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kotokura.etl.corpus import glimpse
from kotokura.etl.corpus.tokenizer import Tokenized
from kotokura.etl.languages import WITH_RULES
from kotokura.etl.languages.language import Language
from kotokura.warehouse import Warehouse
from kotokura.warehouse.advice import option, option_name
from kotokura.warehouse.errors import WARNING

# A sentence is in a language if at least this share of its words are typical of it.
_FEWEST_TYPICAL = 0.15
# Even in Wikipedia, headings, lists and names make up to a sixth of the words look foreign.
_MOST_MISFITS = 0.3
# In characters. A longer word in tokenized text is most likely a whole phrase.
_LONGEST_USUAL_WORD = 15


class Misfits:
    """Counts the words in sentences that do not fit. One long such sentence is the example."""

    def __init__(self) -> None:
        self._words = self._misfits = self._sentences = 0
        self._example_id = self._example_size = 0
        # How many of the misfits are in sentences of each other language.
        self._by_language: Counter[Language] = Counter()

    def add(self, batch: Tokenized, language: Language) -> None:
        if not len(batch.sentences):
            return
        # The word is the part of an analysis before the first tab.
        words = pc.list_element(pc.split_pattern(batch.analyses, "\t", max_splits=1), 0)
        sizes = np.diff(batch.sentences.offsets.to_numpy())
        misfits = np.where(_fit(batch, words, language), 0, sizes)
        for other in WITH_RULES.values():
            if other is not language:
                self._by_language[other] += int(misfits[_fit(batch, words, other)].sum())
        shown_sizes = misfits.clip(max=glimpse.WORDS_SHOWN)
        if shown_sizes.max() > self._example_size:
            self._example_id = self._sentences + int(shown_sizes.argmax()) + 1
            self._example_size = int(shown_sizes.max())
        self._words += int(sizes.sum())
        self._misfits += int(misfits.sum())
        self._sentences += len(sizes)

    def warnings(self, warehouse: Warehouse, language: Language) -> Iterator[str]:
        if self._misfits <= _MOST_MISFITS * self._words:
            return
        said = f"{self._misfits / self._words:.0%} of the text does not look"
        said += " tokenized." if language.typical_word is None else f" like {language.name}."
        example = glimpse.sentence(warehouse, self._example_id)
        yield f"{WARNING} {said} {self._advice(language)} For example: {example}"

    def _advice(self, language: Language) -> str:
        [(other, words)] = self._by_language.most_common(1)
        looks_like_other = words > self._misfits / 2
        if language.typical_word is None:
            advice = "Put a sentence on each line, with spaces between its words"
            if looks_like_other:
                advice += f", or leave out {option(tokenized=True)} if it is {other.name}"
            return f"{advice}."
        if looks_like_other:
            return f"That part looks like {other.name}, which needs {option(language=other.code)}."
        return (
            f"Another language needs CoNLL-U, or {option(tokenized=True)} for text with spaces"
            f" between all words. If it is garbled, name its encoding with"
            f" {option_name('encoding')}."
        )


def _fit(batch: Tokenized, words: pa.StringArray, language: Language) -> NDArray[np.bool_]:
    """For each sentence, whether it looks like the language. `words` are those of the analyses."""
    sizes = np.diff(batch.sentences.offsets.to_numpy())
    if language.typical_word is None:
        is_long = pc.greater(pc.utf8_length(words), _LONGEST_USUAL_WORD)
        long_words = _per_sentence(batch, np.asarray(is_long, np.int8))
        return np.asarray((sizes > 1) & (long_words <= sizes / 2))
    is_typical = pc.match_substring_regex(words, f"^(?:{language.typical_word})$")
    # Garbled text has stray hiragana, so each word with a private-use character subtracts one.
    is_garbled = pc.match_substring_regex(words, r"\p{Co}")
    by_analysis = np.asarray(is_typical, np.int8) - np.asarray(is_garbled, np.int8)
    return np.asarray(_per_sentence(batch, by_analysis) >= _FEWEST_TYPICAL * sizes)


def _per_sentence(batch: Tokenized, by_analysis: NDArray[np.int8]) -> NDArray[np.int32]:
    by_word = by_analysis[batch.sentences.values.to_numpy()]
    return np.add.reduceat(by_word, batch.sentences.offsets.to_numpy()[:-1], dtype=np.int32)
