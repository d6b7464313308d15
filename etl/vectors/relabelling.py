"""Gives chosen occurrences of a word an id of their own. All other words stay as they were."""

from collections.abc import Sequence
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotokura.etl.vectors.training_text import TrainingText

# A copy is named after its word, this character and its number. No word of a corpus has a control
# character, and gensim does not take this one for a space.
_MARK = "\x01"


class Copy(NamedTuple):
    """Some occurrences of a word, as places in `TrainingText.tokens`. Others must remain."""

    word: str
    places: NDArray[np.intp]


def relabelled(text: TrainingText, copies: Sequence[Copy], file: IO[bytes]) -> TrainingText:
    """The text with the copies at the end of its vocabulary. Its tokens are kept in `file`."""
    tokens = np.memmap(file, np.int32, "w+", shape=text.tokens.shape)
    tokens[:] = text.tokens
    counts = dict(text.counts)
    originals = {}
    for number, (word, places) in enumerate(copies):
        name = f"{word}{_MARK}{number}"
        tokens[places] = len(counts)
        counts[word] -= len(places)
        counts[name] = len(places)
        originals[name] = word
    return TrainingText(counts, np.asarray(tokens), text.starts, originals)
