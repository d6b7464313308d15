"""Vectors into the warehouse, and out of it as unit-length matrices."""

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


@dataclass(frozen=True)
class Model:
    model: str
    family: str
    trainer: str
    seed: int | None = None
    part: str | None = None
    settings: TrainingSettings | None = None

    def row(self) -> dict[str, object]:
        row = asdict(self)
        settings = row.pop("settings") or {}
        kept = (
            "architecture",
            "context",
            "epochs",
            "negative",
            "min_count",
            "sample",
            "learning_rate",
        )
        return (
            row
            | {name: settings.get(name) for name in kept}
            | {"window_size": settings.get("window")}
        )


def store(warehouse: Warehouse, step_id: int, model: Model, blocks: Iterable[Rows]) -> list[str]:
    """Keep each word's first vector that has a direction. Returns notes on what was left out."""
    seen: set[str] = set()
    repeated: list[str] = []
    unusable: list[str] = []
    dimensions = 0
    for words, matrix in blocks:
        first, dimensions = len(seen), matrix.shape[1]
        squares = np.einsum("ij,ij->i", matrix, matrix)
        rows = []
        for row, usable in enumerate((np.isfinite(squares) & (squares > 1e-30)).tolist()):
            if words[row] in seen or not usable:
                (repeated if usable else unusable).append(words[row])
            else:
                seen.add(words[row])
                rows.append(row)
        kept = [words[row] for row in rows]
        table = {
            "model": pa.repeat(model.model, len(kept)),
            "position": np.arange(first, len(seen)),
            "word": pa.array(kept, pa.string()),
            "match_key": pa.array(map(match_key, kept), pa.string()),
            "vector": _lists(matrix if len(rows) == len(matrix) else matrix[rows]),
        }
        warehouse.insert("vectors", step_id, pa.table(table))
    if not seen:
        raise KotokuraError(f"There is not one usable vector for the model {model.model}.")
    described = {**model.row(), "dimensions": dimensions, "vocabulary": len(seen)}
    warehouse.insert("models", step_id, pa.Table.from_pylist([described]))
    notes = [f"{model.model}: {counted(len(seen), 'word')} in {counted(dimensions, 'dimension')}."]
    reasons = ((repeated, "an earlier row's word"), (unusable, "a zero or non-finite vector"))
    for left, why in reasons:
        if left:
            notes.append(f"Left out {counted(len(left), 'row')} with {why}, such as {left[0]}.")
    return notes


def store_parts(
    warehouse: Warehouse,
    step_id: int,
    model: str,
    parts: Mapping[tuple[str, str], Floats],
    recipes: Mapping[str, Sequence[tuple[str, str]]],
) -> None:
    named = pa.Table.from_pylist([{"model": model, "kind": k, "name": name} for k, name in parts])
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
    """What a model with an open vocabulary should supply: the corpus's words, then any asked."""
    return warehouse.column(
        "SELECT word FROM known_words WHERE is_asked OR occurrences >= ?"
        " ORDER BY occurrences DESC NULLS LAST, word",
        [MIN_COUNT],
    )


def matrix_of(vectors: pa.Array) -> Floats:
    flat: Floats = vectors.flatten().to_numpy()
    return flat.reshape(len(vectors), -1) if len(vectors) else flat.reshape(0, 0)


def unit(matrix: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None]
    scaled: Floats = matrix / np.maximum(lengths, np.float32(1e-30))
    return scaled


def blocks(warehouse: Warehouse, model: str, rows: int = 2048) -> Iterator[tuple[int, Floats]]:
    """Each block's first position and its vectors as stored, so that no model is held whole."""
    for batch in warehouse.batches(
        "SELECT position, vector FROM vectors WHERE model = ?", [model], rows=rows
    ):
        yield batch[0][0].as_py(), matrix_of(batch[1])


def vectors_at(warehouse: Warehouse, model: str, positions: Sequence[int]) -> Floats:
    """Unit vectors, for positions in rising order."""
    found = warehouse.arrow(
        "SELECT vector FROM vectors WHERE model = ? AND position IN (SELECT unnest(?::INTEGER[]))"
        " ORDER BY position",
        [model, list(positions)],
    )
    return unit(matrix_of(found["vector"].combine_chunks()))


def words_of(warehouse: Warehouse, model: str) -> pa.Array:
    found = warehouse.arrow("SELECT word FROM vectors WHERE model = ? ORDER BY position", [model])
    return found["word"].combine_chunks()
