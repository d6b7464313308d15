"""Writes a model in word2vec's text or binary format."""

import re
from pathlib import Path

import polars as pl

from kotokura.etl.naming import retrievers
from kotokura.etl.vectors import storing
from kotokura.warehouse import KotokuraError, Warehouse
from kotokura.warehouse.destinations import exporting
from kotokura.warehouse.errors import counted
from kotokura.warehouse.export import label_as_generated


def export_vectors(
    warehouse: Warehouse, name: str | None, path: Path, *, replace: bool = False
) -> list[str]:
    """Binary if the path ends in .bin. Returns notes for the user."""
    models = [
        row[0] for row in retrievers.choose(warehouse, [name] if name else [], only_models=True)
    ]
    if len(models) > 1:
        raise KotokuraError(f"Name one model with --model: {', '.join(models)}.")
    [(size, dimensions)] = warehouse.rows(
        "SELECT vocabulary, dimensions FROM models WHERE model = ?", models
    )
    written = storing.words_of(warehouse, models[0]).to_pylist()
    words = [re.sub("[ \t\r\n]", "_", word) for word in written]
    with (
        exporting(warehouse, path.parent, replace=replace) as drafts,
        drafts.add(path).open("wb") as file,
    ):
        label_as_generated(warehouse, drafts, Path(f"{path}.GENERATED.txt"))
        file.write(f"{size} {dimensions}\n".encode())
        for first, matrix in storing.blocks(warehouse, models[0], rows=16_384):
            block = words[first : first + len(matrix)]
            if path.suffix.lower() == ".bin":
                rows = zip(block, matrix.astype("<f4"), strict=True)
                file.write(b"".join(b"%b %b\n" % (word.encode(), row.data) for word, row in rows))
            else:
                frame = pl.DataFrame(matrix, orient="row").insert_column(
                    0, pl.Series("word", block)
                )
                file.write(
                    frame.write_csv(
                        separator=" ", include_header=False, quote_style="never"
                    ).encode()
                )
    spaced = sum(word != as_written for word, as_written in zip(words, written, strict=True))
    renamed = f"The format allows no spaces, so _ stands for them in {counted(spaced, 'word')}."
    return [f"Wrote {path}.", *[renamed] * bool(spaced)]
