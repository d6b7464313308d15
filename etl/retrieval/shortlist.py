"""Keeps the best thousand words for many stimuli, while the vocabulary passes in blocks.

A score and its word's position are packed into one integer that sorts best last, with ties going
to the earlier word. So NumPy's partition and sort, which use vector instructions, do the ranking.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kotokura.etl.running.compiling import exact_kernel
from kotokura.etl.vectors.storing import Floats

RETRIEVED, BLOCK = 1000, 1024

Longs = NDArray[np.int64]


class Shortlist:
    def __init__(self, own_positions: Longs, above: float, depth: int = RETRIEVED) -> None:
        """One row per stimulus, which is never its own answer. Scores must be `above` a floor."""
        self._own, self._depth = own_positions, depth
        self._packed = np.empty((len(own_positions), depth + 2 * BLOCK), np.int64)
        self._sizes = np.zeros(len(own_positions), np.int64)
        self._floors = np.full(len(own_positions), above, np.float32)

    def add(self, scores: Floats, positions: Longs) -> None:
        """A column per word, at most `BLOCK`. Blocks must come in order of position."""
        _append(self._packed, self._sizes, self._floors, self._own, scores, positions)
        crowded = np.flatnonzero(self._sizes >= self._depth + BLOCK)
        for row in crowded.tolist():
            kept = self._packed[row, : self._sizes[row]]
            kept.partition(len(kept) - self._depth)
            kept[: self._depth] = kept[-self._depth :]
        self._sizes[crowded] = self._depth
        self._floors[crowded] = _scores(self._packed[crowded, 0])

    def lists(self) -> tuple[pa.ListArray, pa.ListArray]:
        """Each row's positions and scores, best first."""
        rows = [row[:size] for row, size in zip(self._packed, self._sizes, strict=True)]
        for row in rows:
            row.sort()
        found = np.concatenate([row[: -self._depth - 1 : -1] for row in rows])
        offsets = np.append(0, np.minimum(self._sizes, self._depth).cumsum())
        positions = (~found).astype(np.int32)
        return pa.ListArray.from_arrays(offsets, positions), pa.ListArray.from_arrays(
            offsets, _scores(found)
        )


def _scores(packed: Longs) -> Floats:
    bits = (packed >> 32).astype(np.int32)
    return (bits ^ (bits >> 31 & 0x7FFFFFFF)).view(np.float32)


@exact_kernel
def _append(
    packed: Longs, sizes: Longs, floors: Floats, own: Longs, scores: Floats, positions: Longs
) -> None:
    all_bits = scores.view(np.int32)
    for row in range(len(sizes)):
        size, floor, itself = np.uint64(sizes[row]), floors[row], own[row]
        for start in range(0, len(positions), 16):
            stretch = range(np.uint64(start), np.uint64(min(start + 16, len(positions))))
            is_notable = False
            for at in stretch:
                is_notable |= scores[row, at] > floor
            if is_notable:
                for at in stretch:
                    # With a negative float's other bits flipped, integers sort as the floats do.
                    bits = np.int64(all_bits[row, at])
                    packed[row, size] = (bits ^ (bits >> 31 & 0x7FFFFFFF)) << 32 | ~positions[
                        at
                    ] & 0xFFFFFFFF
                    size += np.uint64((scores[row, at] > floor) & (positions[at] != itself))
        sizes[row] = size
