"""Reads files with a weight per pair: counts of subjects, or mean ratings."""

import polars as pl

from kotokura.etl.norms.batch import PAIR, Batch, count_of, with_relation
from kotokura.etl.norms.settings import NormSettings, WeightKind
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import with_keys
from kotokura.warehouse import KotokuraError


def read_counts(table: Table, kind: WeightKind, settings: NormSettings) -> Batch:
    # Published lists of judged pairs have the odd word missing. People did judge that row.
    strays = len(table.rows) // 1000 if kind == "relevancy" else 0
    rows = table.filled("weight", "stimulus", "target", strays=strays)
    rows = table.numbers(rows, "weight")
    rows = with_relation(table, _with_out_of(table, rows, settings), settings)
    rows = with_keys(rows, "stimulus", "target")
    too_many = pl.col("weight") > pl.col("out_of")
    table.refuse(rows, too_many, "the weight {weight:g} is above its out_of, {out_of:g}")
    repeats = rows.filter(pl.len().over(PAIR) > 1)
    is_later = ~pl.struct(PAIR).is_first_distinct()
    if kind == "relevancy":
        what = "Rows that judge an earlier row's pair again, and give their mean"
        if "subject" in table.places:
            table.notes.append(
                "Ratings are stored without their subjects, so none can be excluded."
            )
        return Batch("loaded_weights", rows, count_of(repeats, is_later, what))
    _check_counts(table, rows, repeats)
    what = "Rows added to one that differs only in width, case or spaces"
    return Batch("loaded_weights", rows, count_of(repeats, is_later, what))


def _with_out_of(table: Table, rows: pl.DataFrame, settings: NormSettings) -> pl.DataFrame:
    given = pl.lit(settings.out_of, pl.Float64)
    if "out_of" not in rows.columns:
        if settings.out_of is None:
            raise KotokuraError(
                f"{table.path} does not say what its weights are out of. Add --out-of with the"
                " number of subjects asked, or the top of the rating scale."
            )
        return rows.with_columns(out_of=given)
    rows = table.numbers(rows, "out_of").with_columns(pl.col("out_of").fill_null(given))
    table.refuse(rows, pl.col("out_of").fill_null(0) == 0, "out_of is blank or 0")
    other = pl.col("out_of") != given
    table.refuse(rows, other, "out_of is {out_of:g}, not the number that --out-of gives")
    return rows


def _check_counts(table: Table, rows: pl.DataFrame, repeats: pl.DataFrame) -> None:
    for role in ("weight", "out_of"):
        cause = f"the {role} {{{role}:g}} is not a whole number of subjects"
        table.refuse(rows, pl.col(role) % 1 != 0, cause)
    table.refuse(
        rows,
        pl.col("out_of") != pl.col("out_of").first().over("relation", "stimulus_key"),
        "out_of is {out_of:g}, but an earlier row of {stimulus} has another. Load different groups"
        " of subjects as different files",
    )
    repeats = repeats.with_columns(
        first=pl.col("line").first().over("relation", "stimulus", "target"),
        total=pl.col("weight").cum_sum().over(PAIR),
    )
    table.refuse(
        repeats,
        pl.col("first") != pl.col("line"),
        "{stimulus}, {target} is already on line {first}. Keep one row, with the right count",
    )
    table.refuse(
        repeats,
        pl.col("total") > pl.col("out_of"),
        "the spellings of {stimulus}, {target} add up to {total:g}, above their out_of",
    )
