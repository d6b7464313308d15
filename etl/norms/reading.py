"""Tells which layout a file of human data has, and reads it."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from kotokura.etl.norms import answers, counts, forms
from kotokura.etl.norms.batch import Batch, count_of
from kotokura.etl.norms.settings import NormSettings, WeightKind
from kotokura.etl.tables import roles
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import keys_of


def read_batch(path: Path, kind: WeightKind, settings: NormSettings) -> Batch:
    known = roles.RECOLLECTION if kind == "recollection" else roles.RELEVANCY
    is_form = settings.wide or settings.ignore_columns
    table = Table(path, settings.table, known, () if is_form else ("stimulus", "target", "weight"))
    chosen = dict(settings.table.columns)
    keys = [roles.header_key(name) for name in table.header]
    if "weight" not in chosen and {"response", "n"} <= set(keys):
        # In the Small World of Words' tables of strengths, N is the total and R1 or R123 the count.
        for at in (at for at, key in enumerate(keys) if key in ("r1", "r123")):
            table.places |= {"weight": at, "out_of": keys.index("n")}
    # A file that has both is raw answers, unless the user points at its weights.
    is_raw = (
        "weight" not in chosen
        and ("judgment" if kind == "relevancy" else "subject") in table.places
    )
    if "weight" in table.places and not is_raw and not forms.is_form(table, settings):
        batch = counts.read_counts(table, kind, settings)
    elif kind == "recollection":
        batch = answers.read_responses(table, settings)
    else:
        batch = answers.read_judgments(table, settings)
    is_date = pl.any_horizontal(
        pl.col("stimulus", "target").str.contains(r"^\d{4}-\d\d-\d\d \d\d:")
    )
    table.notes += count_of(batch.rows, is_date, "Words that a spreadsheet has turned into dates")
    return replace(batch, rows=_with_design(table, batch.rows), notes=table.notes + batch.notes)


def _with_design(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    if "stratum" not in rows.columns:
        return rows
    rows = rows.with_columns(stratum=keys_of(rows["stratum"]))
    is_unknown = ~pl.col("stratum").is_in(["repeated", "once", "control"])
    table.refuse(rows, is_unknown, "the stratum is {stratum}, not repeated, once or control")
    chance = "inclusion_probability"
    if chance not in rows.columns:
        return rows.with_columns(pl.lit(None, pl.Float64).alias(chance))
    rows = table.numbers(rows, chance)
    is_wrong = ~pl.col(chance).is_between(0, 1, closed="right")
    table.refuse(rows, is_wrong, f"the {chance} is {{{chance}:g}}, not above 0 and at most 1")
    return rows
