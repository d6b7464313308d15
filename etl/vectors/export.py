"""Hands a stored model over: as an array, or as a file in word2vec's text or binary format."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kotokura.etl.naming import retrievers
from kotokura.etl.vectors import storing
from kotokura.warehouse import KotokuraError, Warehouse
from kotokura.warehouse.advice import option_name
from kotokura.warehouse.destinations import exporting
from kotokura.warehouse.errors import counted
from kotokura.warehouse.export import label_as_generated

if TYPE_CHECKING:
    from kotokura.etl.vectors.storing import Floats

_BLOCK_ROWS = 16_384


def one_model(warehouse: Warehouse, name: str | None) -> str:
    """The model of this name. The name may be left out if there is only one model."""
    chosen = retrievers.choose(warehouse, [name] if name else [], only_models=True)
    models = [model for model, _, _ in chosen]
    if len(models) > 1:
        raise KotokuraError(f"Name one model with {option_name('model')}: {', '.join(models)}.")
    return models[0]


def read_vectors(warehouse: Warehouse, model: str) -> tuple[list[str], Floats]:
    """The model's words, and their vectors as stored, a row each."""
    array = np.empty(_shape(warehouse, model), np.float32)
    for first, block in storing.blocks(warehouse, model, rows=_BLOCK_ROWS):
        array[first : first + len(block)] = block
    return storing.words_of(warehouse, model).to_pylist(), array


def export_vectors(
    warehouse: Warehouse, name: str | None, path: Path, *, replace: bool = False
) -> list[str]:
    """Binary if the path ends in .bin. Returns notes for the user."""
    model = one_model(warehouse, name)
    size, dimensions = _shape(warehouse, model)
    stored_words = storing.words_of(warehouse, model).to_pylist()
    words = [re.sub("[ \t\r\n]", "_", word) for word in stored_words]
    encode = _as_binary if path.suffix.lower() == ".bin" else _as_text
    with (
        exporting(warehouse, path.parent, replace=replace) as drafts,
        drafts.add(path).open("wb") as file,
    ):
        label_as_generated(warehouse, drafts, Path(f"{path}.GENERATED.txt"))
        file.write(f"{size} {dimensions}\n".encode())
        for first, block in storing.blocks(warehouse, model, rows=_BLOCK_ROWS):
            file.write(encode(words[first : first + len(block)], block))
    notes = [f"Wrote {path}."]
    if renamed := sum(new != old for new, old in zip(words, stored_words, strict=True)):
        notes.append(
            f"The format allows no spaces, so _ stands for them in {counted(renamed, 'word')}."
        )
    return notes


def _shape(warehouse: Warehouse, model: str) -> tuple[int, int]:
    [(size, dimensions)] = warehouse.rows(
        "SELECT vocabulary, dimensions FROM models WHERE model = ?", [model]
    )
    return size, dimensions


def _as_binary(words: list[str], block: Floats) -> bytes:
    rows = zip(words, block.astype("<f4"), strict=True)
    return b"".join(b"%b %b\n" % (word.encode(), vector.data) for word, vector in rows)


def _as_text(words: list[str], block: Floats) -> bytes:
    import polars as pl

    frame = pl.DataFrame(block, orient="row").insert_column(0, pl.Series("word", words))
    return frame.write_csv(separator=" ", include_header=False, quote_style="never").encode()
