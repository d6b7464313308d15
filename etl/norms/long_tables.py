"""Reads the answers from a table that has a row per answer or a row per question."""

import re

import polars as pl

from kotokura.etl.norms import subjects
from kotokura.etl.norms.batch import check_answers
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.long_layout import DESIGN
from kotokura.etl.tables.columns import Table


def entries(table: Table, layout: Layout) -> pl.DataFrame:
    """A row per answer. A line that has no answer gives one row with a blank."""
    is_judged = "judgment" in table.roles
    word_roles = ["stimulus", "target"] if is_judged else ["stimulus"]
    roles = ["relation", "stimulus", "position", *DESIGN]
    if is_judged:
        roles.append("target")
    columns = {role: table.label(place) for role in roles for place in layout.places(role)}
    if layout.shape == "question":
        return _entries_by_subject(table, layout, columns)
    columns |= subjects.columns(table, layout)
    places = layout.places("judgment") or _in_order(layout, "target")
    table.note_missing(places)
    answers = [table.value(place) for place in places]
    times = [table.cell(place) for place in _in_order(layout, "response_time")]
    has_time_per_answer = len(times) > 1
    if has_time_per_answer:
        answers = list(map(_timed, answers, times))
    elif times:
        columns["response_time"] = times[0]
    rows = table.rows.lazy().select("line", **columns, answer=pl.concat_list(answers)).collect()
    table.refuse_blanks(rows, *word_roles)
    rows = subjects.required(table, layout, rows)
    rows = rows.with_columns(pl.col("answer").list.drop_nulls())
    check_answers(table, rows["answer"].list.len().sum())
    rows = rows.explode("answer", empty_as_null=True)
    return rows.unnest("answer") if has_time_per_answer else rows


def _timed(answer: pl.Expr, time: pl.Expr) -> pl.Expr:
    """The answer and its time as one value, or null if the answer is blank."""
    return pl.when(answer.is_not_null()).then(pl.struct(answer=answer, response_time=time))


def _entries_by_subject(table: Table, layout: Layout, columns: dict[str, pl.Expr]) -> pl.DataFrame:
    """For a table with a row per question, in which each subject has a column."""
    people = layout.having("answers")
    check_answers(table, len(table.rows) * len(people))
    table.note_missing(layout.places("answers"))
    rows = table.rows.select(
        "line",
        **columns,
        subject=pl.lit([each.header for each in people]),
        known_by=pl.lit("id", subjects.KNOWN_BY),
        answer=pl.concat_list(table.value(each.place) for each in people),
    )
    table.refuse_blanks(rows, *(role for role in ("stimulus", "target") if role in columns))
    return subjects.settled(rows.explode("subject", "answer"))


def _in_order(layout: Layout, role: str) -> list[int]:
    """The places of the role's columns. If all are numbered, R1 comes before R2, and so on."""
    numbers = {}
    for column in layout.having(role):
        number = re.search(r"\d+", column.header)
        if not number:
            return layout.places(role)
        numbers[column.place] = int(number[0])
    return sorted(numbers, key=lambda place: numbers[place])
