"""Shows how files of human data would be read, and stores nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from kotokura.etl.norms import stimuli
from kotokura.etl.norms.batch import Batch, NoAnswersError
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.reading import files_to_read, read_batch
from kotokura.etl.norms.settings import NormSettings, WeightKind
from kotokura.etl.norms.subjects import Codes
from kotokura.warehouse import Warehouse

_SHOWN_ROWS = 10
_SHOWN_COLUMNS = (
    "subject", "relation", "stimulus", "position", "target", "judgment", "is_related",
    "response_time", "weight", "out_of", "responses", "stratum",
)  # fmt: skip


@dataclass(frozen=True)
class Preview:
    """`rows` are the first rows, of `size` in all. A file with no answers has only a note."""

    path: Path
    notes: Sequence[str]
    layout: Layout | None = None
    rows: pl.DataFrame | None = None
    size: int = 0


def preview_norms(
    warehouse: Warehouse | None,
    kind: WeightKind,
    paths: Sequence[Path],
    study: str,
    settings: NormSettings = NormSettings(),
) -> list[Preview]:
    """The files are not compared with stored batches. The P- codes are only examples."""
    known = cache(lambda: stimuli.known(warehouse, study, settings))
    codes = Codes(secret=None)
    previews = []
    for path in files_to_read(paths, settings):
        try:
            batch = read_batch(path, kind, settings, known).with_codes(codes)
        except NoAnswersError as error:
            previews.append(Preview(path, [str(error)]))
        else:
            rows = _first_rows(batch)
            previews.append(Preview(path, batch.notes, batch.layout, rows, len(batch.rows)))
    if not any(preview.layout for preview in previews):
        raise NoAnswersError(previews[0].notes[0])
    return previews


def _first_rows(batch: Batch) -> pl.DataFrame:
    """A marker of no answer is shown as the blank that it counts as."""
    target = pl.when(pl.col("target_key").is_not_null()).then("target")
    rows = batch.rows.head(_SHOWN_ROWS).with_columns(target=target)
    return rows.select(name for name in _SHOWN_COLUMNS if name in rows.columns)
