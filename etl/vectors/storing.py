"""Stores vectors in the warehouse, and reads them back as matrices."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kotokura.etl.naming.keys import match_key
from kotokura.etl.vectors.settings import MIN_COUNT, TrainingSettings
from kotokura.warehouse import KotokuraError, Warehouse
from kotokura.warehouse.errors import counted

Floats = NDArray[np.float32]
Rows = tuple[Sequence[str], Floats]

# A vector this short counts as zero: it has no direction.
_NEARLY_ZERO = 1e-30
# The training settings that are columns of `models` under the same name.
_STORED_SETTINGS = (
    "architecture",
    "context",
    "epochs",
    "negative",
    "min_count",
    "sample",
    "learning_rate",
)


@dataclass(frozen=True)
class Model:
    model: str
    family: str
    trainer: str
    seed: int | None = None
    part: str | None = None
    settings: TrainingSettings | None = None
    layer: int | None = None

    def row(self) -> dict[str, object]:
        row = asdict(self)
        settings = row.pop("settings") or {}
        for name in _STORED_SETTINGS:
            row[name] = settings.get(name)
        row["window_size"] = settings.get("window")
        return row


class _Selection:
    """Keeps each word's first usable vector, and remembers the words of the other rows."""

    def __init__(self) -> None:
        self._kept: set[str] = set()
        self._repeated: list[str] = []
        self._unusable: list[str] = []

    def keep(self, words: Sequence[str], matrix: Floats) -> Rows:
        squares = np.einsum("ij,ij->i", matrix, matrix)
        are_usable = np.isfinite(squares) & (squares > _NEARLY_ZERO)
        rows = []
        for row, is_usable in enumerate(are_usable.tolist()):
            word = words[row]
            if not is_usable:
                self._unusable.append(word)
            elif word in self._kept:
                self._repeated.append(word)
            else:
                self._kept.add(word)
                rows.append(row)
        if len(rows) < len(matrix):  # Otherwise no copy is needed.
            matrix = matrix[rows]
        return [words[row] for row in rows], matrix

    def notes(self) -> Iterator[str]:
        for words, reason in (
            (self._repeated, "an earlier row's word"),
            (self._unusable, "a zero or non-finite vector"),
        ):
            if words:
                yield f"Left out {counted(len(words), 'row')} with {reason}, such as {words[0]}."


def store(warehouse: Warehouse, step_id: int, model: Model, blocks: Iterable[Rows]) -> list[str]:
    """Stores each word's first usable vector. Returns notes that say what was left out."""
    selection = _Selection()
    size = dimensions = 0
    for block in blocks:
        words, matrix = selection.keep(*block)
        table = {
            "model": pa.repeat(model.model, len(words)),
            "position": np.arange(size, size + len(words)),
            "word": pa.array(words, pa.string()),
            "match_key": pa.array(map(match_key, words), pa.string()),
            "vector": _lists(matrix),
        }
        warehouse.insert("vectors", step_id, pa.table(table))
        size += len(words)
        dimensions = matrix.shape[1]
    if not size:
        raise KotokuraError(f"There is not one usable vector for the model {model.model}.")
    described = {**model.row(), "dimensions": dimensions, "vocabulary": size}
    warehouse.insert("models", step_id, pa.Table.from_pylist([described]))
    summary = f"{model.model}: {counted(size, 'word')} in {counted(dimensions, 'dimension')}."
    return [summary, *selection.notes()]


def store_parts(
    warehouse: Warehouse,
    step_id: int,
    model: str,
    parts: Mapping[tuple[str, str], Floats],
    recipes: Mapping[str, Sequence[tuple[str, str]]],
) -> None:
    named = pa.Table.from_pylist(
        [{"model": model, "kind": kind, "name": name} for kind, name in parts]
    )
    vectors = _lists(np.array(list(parts.values())))
    warehouse.insert("vector_parts", step_id, named.append_column("vector", vectors))
    used = [
        {"model": model, "word": word, "kind": kind, "name": name}
        for word, shared in recipes.items()
        for kind, name in (*shared, ("own", word))
    ]
    warehouse.insert("word_parts", step_id, pa.Table.from_pylist(used))


def _lists(matrix: Floats) -> pa.LargeListArray:
    offsets = np.arange(len(matrix) + 1) * matrix.shape[1]
    return pa.LargeListArray.from_arrays(offsets, matrix.astype(np.float32, copy=False).ravel())


def words_asked(warehouse: Warehouse) -> list[str]:
    """The words to get from a model that can encode any word, commonest first.

    They are the corpus's words that are not rare, and the words that are asked about.
    """
    return warehouse.column(
        "SELECT word FROM known_words WHERE is_asked OR occurrences >= ?"
        " ORDER BY occurrences DESC NULLS LAST, word",
        [MIN_COUNT],
    )


def matrix_of(vectors: pa.Array) -> Floats:
    flat: Floats = vectors.flatten().to_numpy()
    return flat.reshape(len(vectors), -1) if len(vectors) else flat.reshape(0, 0)


def unit(matrix: Floats) -> Floats:
    """Scales each row to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]
    scaled: Floats = matrix / np.maximum(lengths, np.float32(_NEARLY_ZERO))
    return scaled


def blocks(warehouse: Warehouse, model: str, rows: int = 2048) -> Iterator[tuple[int, Floats]]:
    """Each block's first position and its vectors as stored. A model may not fit in memory."""
    for batch in warehouse.batches(
        "SELECT position, vector FROM vectors WHERE model = ?", [model], rows=rows
    ):
        yield batch[0][0].as_py(), matrix_of(batch[1])


def vectors_at(warehouse: Warehouse, model: str, positions: Sequence[int]) -> Floats:
    """The unit vectors at these positions, which must be in rising order."""
    found = warehouse.arrow(
        "SELECT vector FROM vectors WHERE model = ? AND position IN (SELECT unnest(?::INTEGER[]))"
        " ORDER BY position",
        [model, list(positions)],
    )
    return unit(matrix_of(found["vector"].combine_chunks()))


def words_of(warehouse: Warehouse, model: str) -> pa.Array:
    found = warehouse.arrow("SELECT word FROM vectors WHERE model = ? ORDER BY position", [model])
    return found["word"].combine_chunks()
