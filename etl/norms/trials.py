"""Reads the answers from the trials of jsPsych and PsychoPy."""

import polars as pl

from kotokura.etl.norms import subjects
from kotokura.etl.norms.batch import NoAnswersError
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.norms.stimuli import Stimuli
from kotokura.etl.norms.trial_answers import with_answers
from kotokura.etl.norms.trial_layout import JSPSYCH
from kotokura.etl.norms.trial_questions import with_questions
from kotokura.etl.tables.columns import Table
from kotokura.warehouse.advice import FILE, HEADER, option
from kotokura.warehouse.errors import listed

_ROLES = ("relation", "stimulus", "trial_type", "trial_index", "run", "choices", "response_time")
_MOST_STIMULI_LISTED = 300
# A list such as [0.5, 1.2], whose last item is the group.
_LIST = r"^\s*\[(?:.*,)?([^,]*)\]\s*$"


def entries(table: Table, layout: Layout, settings: NormSettings, known: Stimuli) -> pl.DataFrame:
    """A row per answer of a trial that asks about a stimulus. Other trials are left out."""
    is_judged = bool(layout.places("judgment"))
    rows = _with_subjects(_trials(table, layout, is_judged))
    rows = with_answers(table, layout, rows)
    rows = with_questions(table, layout, settings, known, rows)
    if rows.is_empty():
        wanted = "pair" if is_judged else "stimulus"
        raise NoAnswersError(
            f"{table.path}: no trial has both an answer and a {wanted}. If a column holds the word,"
            f" name it with {option(column={'stimulus': HEADER})}. If the word stands in a sentence"
            f" or in a question's name, list the stimuli in {option(stimuli=FILE)}."
        )
    _refuse_other_tasks(table, rows)
    table.skip(~pl.col("line").is_in(rows["line"].implode()), "Instructions and other trials")
    stimuli = rows["stimulus"].unique(maintain_order=True).to_list()
    table.notes.append(f"Stimuli ({len(stimuli):,}): {listed(stimuli, _MOST_STIMULI_LISTED)}.")
    if "response_time" in rows.columns:
        # If all keys or clicks were saved, the last time is that of the one that ended the trial.
        rows = rows.with_columns(pl.col("response_time").str.replace(_LIST, "$1"))
    return rows.drop("field", "trial_type", "trial_index", "run", "choices", strict=False)


def _trials(table: Table, layout: Layout, is_judged: bool) -> pl.DataFrame:
    """A row per trial, with a column per role. `cells` is the list of its cells of answers."""
    roles = [*_ROLES, "target"] if is_judged else _ROLES
    columns = {role: table.cell(place) for role in roles for place in layout.places(role)}
    columns.setdefault("stimulus", pl.lit(None, pl.String))
    answer_role = "judgment" if is_judged else "target"
    cells = [table.cell(place) for place in layout.places(answer_role)]
    if layout.format == JSPSYCH:
        cells = [pl.coalesce(cells)]
    rows = table.rows
    if loops := [table.cell(place).is_not_null() for place in layout.places("loop")]:
        # This leaves out a practice loop, which has stimuli too but puts its answers elsewhere.
        is_answered = pl.any_horizontal(cell.is_not_null() for cell in cells)
        rows = rows.filter(is_answered.any().over(loops))
    identity = subjects.columns(table, layout)
    return rows.select("line", **columns, **identity, cells=pl.concat_list(cells))


def _with_subjects(rows: pl.DataFrame) -> pl.DataFrame:
    """One run of the experiment is one subject. It is enough if one of its trials has the id."""
    rows = rows.with_columns(run=_run(rows))
    if "subject" in rows.columns:
        identity = pl.when(pl.col("subject").is_not_null()).then(pl.col("subject", "known_by"))
        rows = rows.with_columns(identity.forward_fill().backward_fill().over("run"))
    return subjects.settled(rows, pl.col("line").first().over("run"))


def _run(rows: pl.DataFrame) -> pl.Expr:
    """The run of each trial. Without a run id, a new run begins where the trial index falls."""
    if "run" in rows.columns:
        return pl.col("run").fill_null("")
    if "trial_index" in rows.columns:
        index = pl.col("trial_index").cast(pl.Float64, strict=False).forward_fill()
        return (index < index.shift()).fill_null(False).cum_sum()
    return pl.lit(0)


def _refuse_other_tasks(table: Table, rows: pl.DataFrame) -> None:
    if "trial_type" not in rows.columns:
        return
    kinds = rows.drop_nulls("answer")["trial_type"].drop_nulls().unique(maintain_order=True)
    if len(kinds) > 1:
        choices = " or ".join(option(where={"trial_type": kind}) for kind in kinds)
        raise table.header_error(f"several kinds of trial ask about the stimuli. Add {choices}")
