"""Puts one batch into the tables."""

import hashlib
from collections.abc import Iterator

import polars as pl

from kotokura.etl.norms import studies
from kotokura.etl.norms.batch import PAIR, Batch
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.rosters import Roster
from kotokura.etl.norms.settings import WeightKind
from kotokura.warehouse import Warehouse
from kotokura.warehouse.errors import counted

# Someone who leaves this many questions blank, and answers none, did not take part.
_BLANKS_OF_ABSENT = 10
_DESIGN = (*PAIR, "stratum", "inclusion_probability")


def store(
    warehouse: Warehouse, kind: WeightKind, study: str, roster: Roster, batch: Batch, step_id: int
) -> Iterator[str]:
    """Fills the step's tables, and yields the notes for the user."""
    studies.check_kind(kind)
    rows = batch.rows.with_columns(study=pl.lit(study))
    has_subjects = batch.table != "loaded_weights"
    owner = {"batch": pl.lit(roster.name)} if has_subjects else {"weight_kind": pl.lit(kind)}
    warehouse.insert(batch.table, step_id, rows.select("study", *batch.stored, **owner))
    warehouse.insert("batches", step_id, _description(kind, study, roster, batch))
    warehouse.insert("layouts", step_id, _layout(batch.layout, study, roster.name))
    if "stratum" in rows.columns:
        warehouse.insert("design_pairs", step_id, _design(batch).with_columns(study=pl.lit(study)))
    studies.store_words(warehouse, step_id, study, _words(rows))

    sizes = f"rows {len(rows):,}, stimuli {rows['stimulus_key'].n_unique():,}"
    if has_subjects:
        sizes += f", subjects {len(roster.people):,}"
    yield f"{', '.join(batch.relations)}: {sizes}."
    yield from batch.notes
    if absent := _absent_subjects(roster, rows):
        excluded = pl.DataFrame({"subject": absent}).with_columns(
            batch_id=step_id, reason=pl.lit("gave no answer")
        )
        warehouse.insert("excluded_subjects", step_id, excluded)
        yield f"Not counted: {counted(len(absent), 'subject')} with no answer, such as {absent[0]}."


def _description(kind: WeightKind, study: str, roster: Roster, batch: Batch) -> pl.DataFrame:
    """The rows for the table `batches`, one for each relation."""
    return pl.DataFrame(
        {
            "study": study,
            "weight_kind": kind,
            "batch": roster.name,
            "digest": hashlib.sha256(repr(roster.people).encode()).hexdigest(),
            "out_of": batch.out_of,
            "has_new_subjects": roster.has_new_subjects,
            "relation": batch.relations,
        }
    )


def _words(rows: pl.DataFrame) -> pl.Series:
    """The stimuli and then the targets, as they were written."""
    stimuli = rows["stimulus"].unique(maintain_order=True)
    targets = rows["target"].filter(rows["target_key"].is_not_null()).unique(maintain_order=True)
    return pl.concat([stimuli, targets]).alias("word")


def _absent_subjects(roster: Roster, rows: pl.DataFrame) -> list[str]:
    without_answers = [subject for subject, person in roster.people.items() if not person.answers]
    if not without_answers:
        return []
    blanks = rows.filter(pl.col("subject").is_in(without_answers))
    counts = blanks.group_by("subject", maintain_order=True).len()
    return counts.filter(pl.col("len") >= _BLANKS_OF_ABSENT)["subject"].to_list()


def _layout(layout: Layout, study: str, batch: str) -> pl.DataFrame:
    """One row for each column of the file. If a column is not stored, neither is its header."""
    file = {"study": study, "batch": batch, "format": layout.format, "shape": layout.shape}
    columns = {
        "header_line": layout.header_line,
        "position": [each.place + 1 for each in layout.columns],
        "header": [each.header if each.role else None for each in layout.columns],
        "role": [each.role for each in layout.columns],
    }
    questions = {
        name: [getattr(each.question, name, None) for each in layout.columns]
        for name in ("stimulus", "target", "relation")
    }
    return pl.DataFrame(file | columns | questions)


def has_design_of(warehouse: Warehouse, step_id: int, batch: Batch) -> bool:
    """Whether a stored batch has the same design as a file. True if the file gives no design."""
    if "stratum" not in batch.rows.columns:
        return True
    stored = warehouse.rows(
        f"SELECT {', '.join(_DESIGN)} FROM design_pairs WHERE step_id = ?", [step_id]
    )
    return set(stored) == set(_design(batch).rows())


def _design(batch: Batch) -> pl.DataFrame:
    rows = batch.rows.drop_nulls("stratum").unique(PAIR, keep="first", maintain_order=True)
    return rows.select(_DESIGN)
