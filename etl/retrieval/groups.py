"""Ranks words that have several spellings as one word."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from kotokura.etl.retrieval.shortlist import RETRIEVED, Longs

# For each stimulus: a list of positions, best first, and a list of their scores.
Lists = tuple[pa.Array, pa.Array]


@dataclass(frozen=True)
class Groups:
    """`heads[position]` is the position of the retriever's earliest spelling of the same word.

    For りんご, 猫, 林檎 it is 0, 1, 0. Here a word is known by its head, which does not depend on
    the spelling that the study uses.
    """

    heads: Longs

    @cached_property
    def depth(self) -> int:
        """How many spellings must be ranked, to be sure of `RETRIEVED` different words."""
        later_spellings = np.count_nonzero(self.heads != np.arange(len(self.heads)))
        return RETRIEVED + int(later_spellings)

    def spellings_of(self, words: Longs) -> Longs:
        """The positions of all the spellings of these words, in rising order."""
        return np.flatnonzero(np.isin(self.heads, words))

    def merged(self, words: Longs, lists: Lists) -> Lists:
        """Makes one ranking per word. `lists` has one for each of `spellings_of(words)`."""
        if self.depth == RETRIEVED:  # No word has a second spelling.
            return lists
        positions, scores = zip(*self._merged_rows(words, lists), strict=True)
        return pa.array(positions, pa.list_(pa.int32())), pa.array(scores, pa.list_(pa.float32()))

    def _merged_rows(self, words: Longs, lists: Lists) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        position_lists, score_lists = lists
        owners = self.heads[self.spellings_of(words)]
        for word in words:
            rows = np.flatnonzero(owners == word).tolist()
            positions = np.concatenate([position_lists[row].values.to_numpy() for row in rows])
            scores = np.concatenate([score_lists[row].values.to_numpy() for row in rows])
            if len(rows) > 1:
                order = np.lexsort((positions, -scores))
                positions, scores = positions[order], scores[order]
            # Keep the best spelling of each word, and no spelling of the stimulus itself.
            found, best_places = np.unique(self.heads[positions], return_index=True)
            kept = np.sort(best_places[found != word])[:RETRIEVED]
            yield positions[kept], scores[kept]
