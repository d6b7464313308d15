"""Reads the answers from a form, which has a row per subject and a column per question."""

import polars as pl

from kotokura.etl.norms import subjects
from kotokura.etl.norms.batch import check_answers
from kotokura.etl.norms.layout import Layout, Question
from kotokura.etl.norms.platforms import QUALTRICS
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.tables.body import first_row
from kotokura.etl.tables.columns import Table
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import HEADER, command_name, option

# Qualtrics' codes and labels for previews, tests and spam.
_NOT_A_SUBJECT = r"(?i)^(1|2|8|9|12|17|40)(\.0)?$|preview|test|spam|プレビュー|テスト|スパム"
# What Qualtrics can write for a question that was seen and not answered.
_SEEN = r"^-99+(\.0)?$"
_UNFINISHED = r"(?i)^(0|0\.0|false|偽)$"
_NULL = pl.lit(None, pl.String)
# One question to one subject, which may have several columns of answers.
_ASKED = ("line", "relation", "stimulus")

# Subjects may have seen only a part of the form if most of them left many of the stimuli blank, or
# if enough of them all left the same share blank.
_MOST_SUBJECTS = 0.75
_MANY_BLANKS = 0.25
_ENOUGH_SUBJECTS = 5


def entries(table: Table, layout: Layout, settings: NormSettings) -> pl.DataFrame:
    """A row for each subject and each column of answers.

    Columns that are needed only on the way have names that begin with `row_`.
    """
    for place in layout.places("status"):
        table.skip(table.cell(place).str.contains(_NOT_A_SUBJECT), "Previews, tests and spam")
    table.require_rows()
    questions = _questions(layout)
    check_answers(table, len(table.rows) * len(questions))
    places = questions["place"].to_list()
    table.note_missing(places)
    columns = subjects.columns(table, layout)
    for role in ("relation", "finished"):
        columns[f"row_{role}"] = pl.coalesce(*map(table.cell, layout.places(role)), _NULL)
    lists = {"answer": pl.concat_list(map(table.value, places)), "place": pl.lit(places)}
    if layout.places("response_time"):
        lists["response_time"] = pl.concat_list(map(table.cell, questions["time_place"]))
    rows = _with_subjects(table, layout, table.rows.select("line", **columns, **lists))
    rows = rows.explode(*lists).join(questions, "place", maintain_order="left")
    relation = pl.coalesce("relation", "row_relation", pl.lit(settings.relation, pl.String))
    rows = rows.with_columns(relation=relation)
    asks_about_pairs = rows["target"].null_count() == 0
    if not asks_about_pairs:
        rows = rows.drop("target")
    rows = _without_unshown(table, layout, settings, rows)
    if layout.format == QUALTRICS:
        is_answered = ~pl.col("answer").str.contains(_SEEN)
        rows = rows.with_columns(answer=pl.when(is_answered).then("answer"))
    return rows.drop("place", "time_place", "^row_.*$")


def _questions(layout: Layout) -> pl.DataFrame:
    """A row per column of answers. The columns of one question are together, by their numbers."""
    columns_of: dict[Question, list[tuple[int, int]]] = {}
    for column in layout.having("answer"):
        if column.question:
            columns = columns_of.setdefault(column.question.without_number(), [])
            columns.append((column.question.number, column.place))
    time_places = {column.question: column.place for column in layout.having("response_time")}
    rows = [
        (place, time_places.get(question), question.stimulus, question.target, question.relation)
        for question, columns in columns_of.items()
        for _, place in sorted(columns)
    ]
    words = dict.fromkeys(["stimulus", "target", "relation"], pl.String)
    return pl.DataFrame(rows, {"place": pl.Int64, "time_place": pl.Int64, **words}, orient="row")


def _with_subjects(table: Table, layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    if layout.places("subject"):
        table.refuse(rows, pl.col("subject").is_null(), "the subject is blank. Fill it in")
    rows = subjects.settled(rows)
    rows = rows.with_columns(row_first=pl.col("line").first().over("subject", "row_relation"))
    repeats = rows.filter(pl.col("row_first") != pl.col("line"))
    # Two people can have the same name or number, but not the same address or worker id.
    if row := first_row(repeats, pl.col("known_by") != "account"):
        raise table.error(
            row["line"],
            f"the subject {row['subject']} comes again, after line {row['row_first']}. Give each of"
            f" the rows a name of its own, and {command_name('exclude')} one that should not count."
            " Or if a row is one answer, name the columns with"
            f" {option(column={'stimulus': HEADER})} and {option(column={'target': HEADER})}",
        )
    table.note_lines(repeats["line"], "Rows of someone who took part before, and counts once")
    return rows


def _without_unshown(
    table: Table, layout: Layout, settings: NormSettings, rows: pl.DataFrame
) -> pl.DataFrame:
    """Removes the questions that a subject never saw, so that they do not count as asked."""
    rows = rows.with_columns(
        row_blank=pl.col("answer").is_null().all().over(_ASKED),
        row_unshown=_blank_means_unshown(layout, settings, rows).fill_null(False),
    )
    unshown = rows.filter("row_blank", "row_unshown").unique(_ASKED)
    table.note_lines(unshown["line"], "Blanks that were never shown, and do not count as asked")
    # A blank judgment never counts, so there it does not matter whether the pair was shown.
    is_judged = "target" in rows.columns
    if not settings.blanks and not is_judged:
        _check_blanks(table, rows.filter(~pl.col("row_unshown")).unique(_ASKED))
    return rows.filter(~(pl.col("row_blank") & pl.col("row_unshown")))


def _blank_means_unshown(layout: Layout, settings: NormSettings, rows: pl.DataFrame) -> pl.Expr:
    """For each row, whether a blank there would be a question that the subject never saw."""
    if settings.blanks or layout.format != QUALTRICS:
        return pl.lit(settings.blanks == "unshown")
    marks_seen_questions = rows["answer"].str.contains(_SEEN).any()
    is_unfinished = pl.col("row_finished").str.contains(_UNFINISHED)
    return pl.lit(marks_seen_questions) | is_unfinished


def _check_blanks(table: Table, asked: pl.DataFrame) -> None:
    """Stops if the blanks suggest that each subject saw only a part of the stimuli."""
    blank_shares = asked.group_by("line").agg(pl.mean("row_blank"))["row_blank"]
    blank_shares = blank_shares.filter(blank_shares < 1)
    people = len(blank_shares)
    with_many_blanks = (blank_shares >= _MANY_BLANKS).sum()
    most_have_many = people > 1 and with_many_blanks >= _MOST_SUBJECTS * people
    all_have_as_many = (
        people >= _ENOUGH_SUBJECTS and blank_shares.n_unique() == 1 and blank_shares[0] > 0
    )
    if most_have_many or all_have_as_many:
        raise KotokuraError(
            f"{table.path}: its subjects left {blank_shares.sum() / people:.0%} of the stimuli"
            f" blank. Add {option(blanks='shown')} if everyone saw every stimulus, or"
            f" {option(blanks='unshown')} if each saw only those that they answered."
        )
    table.note_lines(
        asked.filter("row_blank")["line"],
        f"Blanks that count as asked, without {option(blanks='unshown')}",
    )
