"""Turns raw answers into the rows that are stored: words written, or pairs judged.

Every layout gives rows with `line`, `stimulus` and `answer`. They may also have `subject`,
`relation`, `position` and `response_time`. The rows of judgments have `target` too.
"""

import polars as pl

from kotokura.etl.norms import no_answer, subjects, words, yes_or_no
from kotokura.etl.norms.batch import PAIR, Batch, with_relation
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import with_keys
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import HEADER, Placeholder, option, option_name

# What experiment programs write where they have no number.
_MISSING_NUMBERS = ["null", "None", "NA", "[]"]


def responses(table: Table, layout: Layout, rows: pl.DataFrame, settings: NormSettings) -> Batch:
    is_anonymous = "subject" not in rows.columns
    if is_anonymous:
        rows = _with_anonymous_subjects(table, layout, rows, settings.out_of)
    rows = _prepared(table, layout, rows, settings).rename({"answer": "target"})
    rows = words.split(table, rows, settings.keep_words)
    rows = with_keys(rows, "stimulus", "target")
    rows = no_answer.without_markers(table, rows, settings.keep_words)
    rows = rows.with_columns(
        position=_row_number().over(_group_id("relation", "subject", "stimulus_key"))
    )
    is_repeated_word = pl.col("target_key").is_not_null() & _is_repeated_by_subject()
    table.note_rows(rows, is_repeated_word, "Words that a subject wrote again, and that count once")
    if settings.out_of is not None:
        _check_out_of(table, rows, settings.out_of, is_anonymous)
    return Batch("responses", rows, layout, out_of=settings.out_of, is_anonymous=is_anonymous)


def judgments(table: Table, layout: Layout, rows: pl.DataFrame, settings: NormSettings) -> Batch:
    rows = _prepared(table, layout, rows, settings).rename({"answer": "judgment"})
    rows = with_keys(rows, "stimulus", "target")
    is_anonymous = "subject" not in rows.columns
    if is_anonymous:
        # The first judgment of each pair goes to subject 1, the second to subject 2, and so on.
        subject = _row_number().over(PAIR).cast(pl.String)
        rows = rows.with_columns(subject=subject, known_by=pl.lit("id", subjects.KNOWN_BY))
    rows = rows.with_columns(
        is_related=yes_or_no.is_related(table, layout, rows, settings),
        position=_row_number().over("subject"),
    )
    table.note_rows(
        rows,
        _is_repeated_by_subject(),
        "Pairs that a subject judged again, and that give their mean",
    )
    table.note_rows(rows, pl.col("judgment").is_null(), "Blanks, which lower out_of")
    return Batch("judgments", rows, layout, is_anonymous=is_anonymous)


def _with_anonymous_subjects(
    table: Table, layout: Layout, rows: pl.DataFrame, out_of: float | None
) -> pl.DataFrame:
    """With an `out_of` of 1, the whole file is one subject. Otherwise, each line is one."""
    if out_of is None:
        raise _no_subjects_error(table, layout)
    if out_of == 1:
        return subjects.settled(rows, pl.min("line"))
    table.notes.append("With no subject column, each row is taken for another person.")
    return subjects.settled(rows)


def _no_subjects_error(table: Table, layout: Layout) -> KotokuraError:
    # A column headed id may number the subjects or only the rows, so the user must decide.
    ids = [each.name for each in layout.columns if not each.role and each.name.lower() == "id"]
    if ids:
        advice = f"If {ids[0]} is the subject, add {option(column={'subject': ids[0]})}."
    else:
        advice = (
            f"Name a column with {option(column={'subject': HEADER})} or"
            f" {option(column={'weight': HEADER})}."
        )
    return KotokuraError(
        f"{table.path} has no column for the subject or for a count, so it does not say how many"
        f" were asked. {advice} Or add {option(out_of=1)} if each file is one person's, or else"
        f" {option(out_of=Placeholder('N'))} with the number of people in it."
    )


def _prepared(
    table: Table, layout: Layout, rows: pl.DataFrame, settings: NormSettings
) -> pl.DataFrame:
    """Adds the relation, converts positions and times to numbers, and sorts by position."""
    rows = with_relation(table, rows, settings)
    for role in ("position", "response_time"):
        if role in rows.columns:
            numbers = table.parsed(rows[role])
            is_unreadable = numbers.is_null() & ~rows[role].is_in(_MISSING_NUMBERS)
            what = f"Answers whose {role} is no number, and so unknown"
            table.note_lines(rows["line"].filter(is_unreadable), what)
            rows = rows.with_columns(numbers)
    if "response_time" in rows.columns:
        rows = rows.with_columns(time_unit=pl.lit(layout.time_unit, pl.String))
    if "position" in rows.columns:
        rows = rows.sort("position", nulls_last=True, maintain_order=True)
    return rows


def _check_out_of(table: Table, rows: pl.DataFrame, out_of: float, is_anonymous: bool) -> None:
    if out_of % 1:
        raise KotokuraError(f"{option(out_of=out_of)} is not a whole number of subjects.")
    # Without a subject column, only the rows of one pair are certainly from different people.
    group = PAIR if is_anonymous else ("relation", "stimulus_key")
    table.refuse(
        rows.with_columns(asked=pl.col("subject").n_unique().over(_group_id(*group))),
        pl.col("asked") > out_of,
        f"{{asked}} subjects answered {{stimulus}}, more than {option_name('out_of')} gives",
    )


def _is_repeated_by_subject() -> pl.Expr:
    """Whether an earlier row has the same pair and the same subject."""
    return ~_group_id(*PAIR, "subject").is_first_distinct()


def _row_number() -> pl.Expr:
    return pl.int_range(1, pl.len() + 1)


def _group_id(*columns: str) -> pl.Expr:
    """One number for each combination. Grouping by the words takes several times the memory."""
    return pl.struct(columns).hash()
