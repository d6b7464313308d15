"""Vectors that can be asked questions, whether they are stored or only in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kotokura.etl.vectors import storing
from kotokura.etl.vectors.storing import Floats
from kotokura.warehouse import Warehouse


class Vectors(Protocol):
    def words(self) -> pa.Array:
        """In the order of their positions."""

    def unit_rows(self, positions: Sequence[int]) -> Floats:
        """The unit vectors at these positions, which must be in rising order."""

    def blocks(self, rows: int) -> Iterator[tuple[int, Floats]]:
        """Each block's first position, and its vectors."""


@dataclass(frozen=True)
class StoredVectors:
    warehouse: Warehouse
    model: str

    def words(self) -> pa.Array:
        return storing.words_of(self.warehouse, self.model)

    def unit_rows(self, positions: Sequence[int]) -> Floats:
        return storing.vectors_at(self.warehouse, self.model, positions)

    def blocks(self, rows: int) -> Iterator[tuple[int, Floats]]:
        return storing.blocks(self.warehouse, self.model, rows)


@dataclass(frozen=True)
class SomeVectors:
    """Only the words of `whole` at the positions `kept`. These rise, so words keep their order."""

    whole: Vectors
    kept: NDArray[np.int32]

    def words(self) -> pa.Array:
        return self.whole.words().take(self.kept)

    def unit_rows(self, positions: Sequence[int]) -> Floats:
        return self.whole.unit_rows(self.kept[list(positions)].tolist())

    def blocks(self, rows: int) -> Iterator[tuple[int, Floats]]:
        for first, block in self.whole.blocks(rows):
            start, end = np.searchsorted(self.kept, [first, first + len(block)])
            if start < end:
                yield int(start), block[self.kept[start:end] - first]


@dataclass(frozen=True)
class ChosenRows:
    """Word number i has the row `rows[i]` of the matrix. The other rows are no candidates."""

    names: pa.Array
    matrix: Floats
    rows: NDArray[np.intp]

    def words(self) -> pa.Array:
        return self.names

    def unit_rows(self, positions: Sequence[int]) -> Floats:
        return storing.unit(self.matrix[self.rows[list(positions)]])

    def blocks(self, rows: int) -> Iterator[tuple[int, Floats]]:
        for first in range(0, len(self.rows), rows):
            yield first, self.matrix[self.rows[first : first + rows]]
