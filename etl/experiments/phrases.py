"""Finds the occurrences of a word that follow the contexts that a user typed."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kotokura.etl.experiments.occurrences import START, Occurrences
from kotokura.etl.languages import language_of
from kotokura.warehouse import KotokuraError, Warehouse, advice

_LONGEST_CONTEXT = 50
_SUGGESTED = 5
# As `explain` writes it.
_SENTENCE_START = "(start)"


class Phrases:
    """A context is the text just before the word: ては is the words て and は.

    It is whole words, so て does not match 全て. But it may begin inside a word that has
    auxiliaries, so ざるを matches 認めざる and を, and `go` matches `not go`. It may begin with
    "(start)".
    """

    def __init__(self, warehouse: Warehouse, word: str, contexts: Sequence[str]) -> None:
        self._warehouse = warehouse
        self._language = language_of(warehouse)
        self.word = self._language.as_in_corpus(word)
        self.contexts = sorted(set(map(self._context, contexts)))
        after = advice.option_name("after")
        if not self.contexts or "" in self.contexts:
            raise KotokuraError(f"{after} needs the text that comes before {self.word}.")
        longest = max(map(len, self.contexts))
        if longest > _LONGEST_CONTEXT:
            raise KotokuraError(f"A context of {after} may have {_LONGEST_CONTEXT} characters.")
        self.most_words = max(longest, 2)

    def _context(self, typed: str) -> str:
        before, start, rest = typed.strip().rpartition(_SENTENCE_START)
        if before:
            return self._language.as_in_corpus(typed)
        return self._joined(start, self._language.as_in_corpus(rest))

    def _joined(self, *words: str) -> str:
        return self._language.space.join(filter(None, words))

    def precede(self, found: Occurrences) -> NDArray[np.bool_]:
        """For each occurrence, whether one of the contexts comes before it."""
        rows, row_numbers = np.unique(found.before, axis=0, return_inverse=True)
        endings = [self._endings(row) for row in rows.tolist()]
        for context in self.contexts:
            if not any(context in each for each in endings):
                has_commas = not {",", "、"}.isdisjoint(context[1:-1])
                raise KotokuraError(
                    f"{self.word} never follows {context}. Its commonest contexts are:"
                    f" {', '.join(self._commonest(found))}."
                    + (" Give each context separately, without commas." if has_commas else "")
                )
        is_match = np.array([not each.isdisjoint(self.contexts) for each in endings])
        if is_match.all():
            raise KotokuraError(
                f"Every {self.word} follows one of these contexts, so none would be left to ask."
            )
        matches: NDArray[np.bool_] = is_match[row_numbers.ravel()]
        return matches

    def _endings(self, word_ids: list[int]) -> set[str]:
        """All contexts that these preceding words match."""
        endings: set[str] = set()
        later = ""
        for word_id in reversed(word_ids):
            if word_id == START:
                endings.add(self._joined(_SENTENCE_START, later))
                break
            word = self._words[word_id]
            space = self._language.space
            pieces = word.split(space) if space else list(word)
            starts = range(len(pieces)) if word_id in self._with_auxiliaries else [0]
            endings.update(self._joined(*pieces[start:], later) for start in starts)
            later = self._joined(word, later)
        return endings

    def _commonest(self, found: Occurrences) -> list[str]:
        bigrams = Counter(
            self._joined(*(self._words[word_id] for word_id in bigram if word_id != START))
            for bigram in found.before[:, -2:].tolist()
        )
        return [bigram for bigram, _ in bigrams.most_common(_SUGGESTED + 1) if bigram][:_SUGGESTED]

    @cached_property
    def _words(self) -> list[str]:
        return self._warehouse.column("SELECT word FROM words ORDER BY word_id")

    @cached_property
    def _with_auxiliaries(self) -> set[int]:
        return set(
            self._warehouse.column("SELECT word_id FROM word_analyses WHERE len(auxiliaries) > 0")
        )
