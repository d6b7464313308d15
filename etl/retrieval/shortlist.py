"""Keeps the best thousand words for many stimuli, while the vocabulary passes in blocks.

A score and its word's position are packed into one integer that sorts best last, with ties going
to the earlier word. So NumPy's partition and sort, which use vector instructions, do the ranking.
"""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kotokura.etl.running.compiling import exact_kernel
from kotokura.etl.vectors.storing import Floats

RETRIEVED = 1000
# The most words that can be added at once.
BLOCK = 1024
# This many scores are compared with the floor together, with vector instructions.
_STRETCH = 16
_LOW_32_BITS = 0xFFFFFFFF
_ALL_BUT_SIGN = 0x7FFFFFFF

Longs = NDArray[np.int64]


class Shortlist:
    def __init__(self, own_positions: Longs, above: float, depth: int = RETRIEVED) -> None:
        """Keeps the best `depth` words for each stimulus, but never the stimulus itself.

        A word is taken only if its score is greater than the stimulus's floor. The floor starts at
        `above`, and rises as better words are found.
        """
        self._own, self._depth = own_positions, depth
        self._packed = np.empty((len(own_positions), depth + 2 * BLOCK), np.int64)
        self._sizes = np.zeros(len(own_positions), np.int64)
        self._floors = np.full(len(own_positions), above, np.float32)

    def add(self, scores: Floats, positions: Longs) -> None:
        """`scores` has a column per word, at most `BLOCK`. Blocks must come in rising order."""
        _append(self._packed, self._sizes, self._floors, self._own, scores, positions)
        # Cut a row back to its best words when another block might not fit.
        crowded = np.flatnonzero(self._sizes >= self._depth + BLOCK)
        for row in crowded.tolist():
            kept = self._packed[row, : self._sizes[row]]
            kept.partition(len(kept) - self._depth)
            kept[: self._depth] = kept[-self._depth :]
        self._sizes[crowded] = self._depth
        # The partition left the worst of the kept words first.
        self._floors[crowded] = _scores(self._packed[crowded, 0])

    def lists(self) -> tuple[pa.ListArray, pa.ListArray]:
        """Each row's positions and scores, best first."""
        rows = [row[:size] for row, size in zip(self._packed, self._sizes, strict=True)]
        for row in rows:
            row.sort()
        found = np.concatenate([row[::-1][: self._depth] for row in rows])
        offsets = np.append(0, np.minimum(self._sizes, self._depth).cumsum())
        return (
            pa.ListArray.from_arrays(offsets, _positions(found)),
            pa.ListArray.from_arrays(offsets, _scores(found)),
        )


def _sortable(bits: Any) -> Any:
    """Turns a float's bits into an integer that sorts as the float does, and also turns it back.

    For that, all the bits of a negative float are flipped, except its sign.
    """
    ones_if_negative = bits >> 31
    return bits ^ (ones_if_negative & _ALL_BUT_SIGN)


_compiled_sortable = exact_kernel(_sortable)


@exact_kernel
def _pack(score_bits: Any, position: Any) -> Any:
    """The score is the high half. The low half is the position inverted, so earlier is greater."""
    return (_compiled_sortable(np.int64(score_bits)) << 32) | (~position & _LOW_32_BITS)


def _scores(packed: Longs) -> Floats:
    scores: Floats = _sortable((packed >> 32).astype(np.int32)).view(np.float32)
    return scores


def _positions(packed: Longs) -> NDArray[np.int32]:
    return (~packed).astype(np.int32)


@exact_kernel
def _append(
    packed: Longs, sizes: Longs, floors: Floats, own: Longs, scores: Floats, positions: Longs
) -> None:
    """Appends to each row the words whose scores are above that row's floor."""
    score_bits = scores.view(np.int32)
    for row in range(len(sizes)):
        size, floor, itself = np.uint64(sizes[row]), floors[row], own[row]
        for start in range(0, len(positions), _STRETCH):
            # Unsigned, or numba checks each index for being negative and nothing vectorizes.
            stretch = range(np.uint64(start), np.uint64(min(start + _STRETCH, len(positions))))
            any_above_floor = False
            for at in stretch:
                any_above_floor |= scores[row, at] > floor
            if any_above_floor:
                for at in stretch:
                    # There is no branch: the next word overwrites one that is not kept.
                    packed[row, size] = _pack(score_bits[row, at], positions[at])
                    is_kept = (scores[row, at] > floor) & (positions[at] != itself)
                    size += np.uint64(is_kept)
        sizes[row] = size
