"""Where chosen words stand in the training text, and which words come before them."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from kotokura.etl.vectors.training_text import TrainingText
from kotokura.warehouse import Warehouse

Indexes = NDArray[np.intp]

# The id of a position before the start of the sentence, as in `context_counts`.
START = -1


class Occurrences(NamedTuple):
    """One row per occurrence of a word, in the order of the text.

    `places` are in `TrainingText.tokens`. `before` has ids of the table `words`, with the word just
    before in its last column. Words that are too rare for training are among them.
    """

    places: Indexes
    before: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.places)


def read_occurrences(
    warehouse: Warehouse, text: TrainingText, words: Collection[str], width: int
) -> dict[str, Occurrences]:
    """For words of the text's vocabulary. `width` is how many preceding words are read."""
    id_of = dict(warehouse.rows("SELECT word, word_id FROM words"))
    is_trained = np.zeros(len(id_of), bool)
    is_trained[[id_of[word] for word in text.counts]] = True
    is_wanted = np.zeros(len(id_of), bool)
    is_wanted[[id_of[word] for word in words]] = True

    found_ids, found_places, found_before = [], [], []
    trained = 0
    for rows in warehouse.batches("SELECT word_ids FROM sentences", rows=50_000):
        ids = rows["word_ids"].flatten().to_numpy()
        sentences = pc.list_parent_indices(rows["word_ids"]).to_numpy()
        at = np.flatnonzero(is_wanted[ids])
        trained_so_far = trained + np.cumsum(is_trained[ids])
        found_ids.append(ids[at])
        found_places.append(trained_so_far[at] - 1)
        found_before.append(_before(ids, sentences, at, width))
        trained = int(trained_so_far[-1])

    ids, places, before = map(np.concatenate, (found_ids, found_places, found_before))
    own = {word: np.flatnonzero(ids == id_of[word]) for word in words}
    return {word: Occurrences(places[at], before[at]) for word, at in own.items()}


def _before(ids: Indexes, sentences: Indexes, at: Indexes, width: int) -> NDArray[np.int32]:
    earlier = at[:, None] + np.arange(-width, 0)
    clipped = np.maximum(earlier, 0)
    is_in_sentence = (earlier >= 0) & (sentences[clipped] == sentences[at, None])
    return np.where(is_in_sentence, ids[clipped], START).astype(np.int32)


def bigram_keys(before: NDArray[np.int32]) -> NDArray[np.int64]:
    """One number for each row's last two words. Numbers are much faster to count than rows."""
    first, second = (before[:, -2:].astype(np.int64) - START).T
    keys: NDArray[np.int64] = first << 32 | second
    return keys
