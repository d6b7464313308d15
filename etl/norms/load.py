"""Loads human data into a study, a batch per file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from functools import partial
from pathlib import Path

import polars as pl

from kotokura.etl import files
from kotokura.etl.norms import studies
from kotokura.etl.norms.batch import PAIR, STORED, Batch
from kotokura.etl.norms.ledger import Ledger
from kotokura.etl.norms.reading import read_batch
from kotokura.etl.norms.settings import NormSettings, WeightKind
from kotokura.etl.progress import Progress, silent
from kotokura.warehouse import KotokuraError, Outcome, Source, Step, Warehouse

# Someone who leaves this many questions blank, and answers none, did not take part.
_ABSENT = 10
_STALE_RANKINGS = """
    SELECT DISTINCT step_id FROM rankings WHERE study = $study AND EXISTS (
        SELECT stimulus_key FROM study_stimuli WHERE study = $study
        EXCEPT SELECT stimulus_key FROM rankings WHERE study = $study
    )"""


def load_norms(
    warehouse: Warehouse,
    kind: WeightKind,
    paths: Sequence[Path],
    study: str,
    settings: NormSettings = NormSettings(),
    *,
    append: bool = False,
    replace: bool = False,
    new_subjects: bool = False,
    is_generated: bool = False,
    progress: Progress = silent,
) -> list[Outcome]:
    """All files load, or none. `Ledger` says what the three choices mean."""
    if settings.out_of is not None and not 0 < settings.out_of < 1e15:
        raise KotokuraError("--out-of must be a number above 0.")
    found = [path for path in files.files_in(paths) if not path.name.endswith("GENERATED.txt")]
    outcomes, blank = [], []
    with warehouse.transaction():
        study_id = studies.open_study(warehouse, study, is_generated)
        ledger = Ledger(warehouse, kind, study, append, replace, new_subjects)
        for number, path in enumerate(found):
            progress("Loading", number, len(found))
            batch = read_batch(path, kind, settings)
            if not batch.rows.select(batch.is_answer.any()).item():
                blank.append(path.name)
            elif same := ledger.stored_as(path, batch):
                outcomes.append(Outcome(same.step_id, f"{kind} {study}/{same.name}", reused=True))
            else:
                entry = ledger.admit(path, batch)
                source = Source(path.name, batch.digest, entry.path)
                step = Step(kind, f"{study}/{entry.name}", (source,), settings, (study_id,))
                store = partial(_store, warehouse, kind, study, entry.name, batch)
                outcomes.append(warehouse.run(step, store, replace=True))
                entry.step_id = outcomes[-1].step_id
        if not outcomes:
            raise KotokuraError(
                f"There is not one answer in {', '.join(blank[:3])}. Fill it in first."
            )
        dropped, notes = ledger.close()
        dropped += warehouse.drop(warehouse.column(_STALE_RANKINGS, {"study": study}))
    if blank:
        notes.append(f"Left out {len(blank)} files with no answers, such as {blank[0]}.")
    last = outcomes.pop()
    return [
        *outcomes,
        changed(last, notes=(*(last.notes or [""]), *notes), dropped=last.dropped + dropped),
    ]


def _store(
    warehouse: Warehouse, kind: WeightKind, study: str, name: str, batch: Batch, step_id: int
) -> Iterator[str]:
    rows, is_raw = batch.rows.with_columns(study=pl.lit(study)), batch.table != "loaded_weights"
    owner = {"batch": pl.lit(name)} if is_raw else {"weight_kind": pl.lit(kind)}
    warehouse.insert(batch.table, step_id, rows.select("study", *STORED[batch.table], **owner))
    described = {"study": study, "weight_kind": kind, "batch": name, "digest": batch.digest}
    details = {"relation": batch.relations, "out_of": batch.out_of}
    warehouse.insert("batches", step_id, pl.DataFrame(described | details))
    if "stratum" in rows.columns:
        design = rows.drop_nulls("stratum").unique(PAIR, keep="first", maintain_order=True)
        warehouse.insert(
            "design_pairs",
            step_id,
            design.select("study", *PAIR, "stratum", "inclusion_probability"),
        )
    words = pl.concat([rows["stimulus"], rows.drop_nulls("target_key")["target"]])
    studies.store_words(warehouse, step_id, study, words, batch.table == "responses")
    subjects = f", subjects {rows['subject'].n_unique():,}" if is_raw else ""
    stimuli = rows["stimulus_key"].n_unique()
    yield f"{', '.join(batch.relations)}: rows {len(rows):,}, stimuli {stimuli:,}{subjects}."
    yield from batch.notes
    if is_raw:
        tallies = rows.group_by("subject", maintain_order=True).agg(
            asked=pl.len(), answered=batch.is_answer.any()
        )
        absent = tallies.filter(~pl.col("answered"), pl.col("asked") >= _ABSENT)
        if len(absent):
            excluded = absent.select("subject", batch_id=step_id, reason=pl.lit("gave no answer"))
            warehouse.insert("excluded_subjects", step_id, excluded)
            yield f"Not counted: {len(absent)} subjects with no answer, such as {absent[0, 0]}."
