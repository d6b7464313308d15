"""Reads files with a weight per pair: counts of subjects, or mean ratings."""

import polars as pl

from kotokura.etl.norms.batch import PAIR, Batch, NoAnswersError, with_relation
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.no_answer import note_markers
from kotokura.etl.norms.settings import NormSettings, WeightKind
from kotokura.etl.norms.totals import without_subtotals
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import with_keys
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option, option_name

# In a list of judged pairs, one word in this many rows may be missing.
_ROWS_PER_STRAY_BLANK = 1000


def read_counts(table: Table, layout: Layout, kind: WeightKind, settings: NormSettings) -> Batch:
    rows = _weighted_rows(table, layout)
    if kind == "relevancy":
        rows = _with_stray_blanks(table, rows)
    else:
        rows = without_subtotals(table, rows, settings)
    table.refuse_blanks(rows, "stimulus", "target")
    if "responses" in rows.columns:
        rows = _with_responses(table, layout, rows, settings)
    rows = _with_out_of(table, rows, settings)
    rows = with_relation(table, rows, settings)
    rows = with_keys(rows, "stimulus", "target")
    is_too_high = pl.col("weight") > pl.col("out_of")
    table.refuse(rows, is_too_high, "the weight {weight:g} is above its out_of, {out_of:g}")
    repeats = rows.filter(pl.len().over(PAIR) > 1)
    if kind == "relevancy":
        if table.headed("subject"):
            table.notes.append(
                "Ratings are stored without their subjects, so none can be excluded."
            )
        what = "Rows that judge an earlier row's pair again, and give their mean"
    else:
        _check_counts(table, rows)
        _check_repeated_counts(table, repeats)
        note_markers(table, rows)
        what = "Rows added to one that differs only in width, case or spaces"
    table.note_rows(repeats, ~pl.struct(PAIR).is_first_distinct(), what)
    return Batch("loaded_weights", rows, layout)


def _weighted_rows(table: Table, layout: Layout) -> pl.DataFrame:
    """The rows that have a weight, with `line` and a column per role."""
    cells = {column.role: table.label(column.place) for column in layout.columns if column.role}
    rows = table.numbers(table.rows.lazy().select("line", **cells).collect(), "weight")
    table.note_rows(rows, pl.col("weight").is_null(), "Rows with no weight, which are skipped")
    rows = rows.drop_nulls("weight")
    if rows.is_empty():
        raise NoAnswersError(f"There is not one weight in {table.path.name}. Fill it in first.")
    return rows


def _with_stray_blanks(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """Keeps the few rows of a published list in which a word is missing. People judged them too."""
    for role in ("stimulus", "target"):
        if rows[role].null_count() <= len(rows) // _ROWS_PER_STRAY_BLANK:
            table.note_rows(
                rows, pl.col(role).is_null(), f"Rows whose {role} is blank, and kept so"
            )
            rows = rows.with_columns(pl.col(role).fill_null(""))
    return rows


def _with_responses(
    table: Table, layout: Layout, rows: pl.DataFrame, settings: NormSettings
) -> pl.DataFrame:
    """Reads the column N of the Small World of Words, which counts responses and not subjects.

    N can serve as `out_of` only if the file counts first responses (R1), one for each subject.
    """
    if settings.out_of is not None or "out_of" in rows.columns:
        return table.numbers(rows, "responses")
    if layout.having("weight")[0].header.strip().upper() != "R1":
        raise KotokuraError(
            f"{table.path}: N counts responses, of which a subject gave up to three. Add the number"
            f" of subjects who were asked each cue, such as {option(out_of=100)} for the English"
            " set."
        )
    table.notes.append(
        f"N is taken for out_of, but lacks those who gave no response: see {option_name('out_of')}."
    )
    return table.numbers(rows.with_columns(out_of="responses"), "responses")


def _with_out_of(table: Table, rows: pl.DataFrame, settings: NormSettings) -> pl.DataFrame:
    given = pl.lit(settings.out_of, pl.Float64)
    if "out_of" not in rows.columns:
        if settings.out_of is None:
            raise KotokuraError(
                f"{table.path} does not say what its weights are out of. Add"
                f" {option_name('out_of')} with the number of subjects asked, or the top of the"
                " rating scale."
            )
        return rows.with_columns(out_of=given)
    rows = table.numbers(rows, "out_of").with_columns(pl.col("out_of").fill_null(given))
    table.refuse(rows, pl.col("out_of").fill_null(0) == 0, "out_of is blank or 0")
    table.refuse(
        rows,
        pl.col("out_of") != given,
        f"out_of is {{out_of:g}}, not the number that {option_name('out_of')} gives",
    )
    return rows


def _check_counts(table: Table, rows: pl.DataFrame) -> None:
    for role in ("weight", "out_of"):
        cause = f"the {role} {{{role}:g}} is not a whole number of subjects"
        table.refuse(rows, pl.col(role) % 1 != 0, cause)
    table.refuse(
        rows,
        pl.col("out_of") != pl.col("out_of").first().over("relation", "stimulus_key"),
        "out_of is {out_of:g}, but an earlier row of {stimulus} has another. Load different groups"
        " of subjects as different files",
    )


def _check_repeated_counts(table: Table, repeats: pl.DataFrame) -> None:
    """A pair may be on several rows only in different spellings, whose counts are added up."""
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
