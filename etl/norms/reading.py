"""Reads a file of human data in two stages: it finds the `Layout`, and then reads the rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms import (
    answers,
    counts,
    form_layout,
    forms,
    long_layout,
    long_tables,
    platforms,
    totals,
    trial_layout,
    trials,
)
from kotokura.etl.norms.batch import Batch, NoAnswersError
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.settings import NormSettings, WeightKind
from kotokura.etl.norms.stimuli import Stimuli
from kotokura.etl.reading import files
from kotokura.etl.reading.archives import is_about
from kotokura.etl.tables import roles
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import keys_of
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option_name
from kotokura.warehouse.errors import listed

# What PsychoPy and the demo leave beside the answers.
_SIDE_FILE = re.compile(r".*(\.psydat|\.log|\.log\.gz|GENERATED\.txt)")
# How a cell begins if a spreadsheet has turned a word such as 1/2 into a date.
_DATE = r"^\d{4}-\d\d-\d\d \d\d:"
_OUT_OF_LIMIT = 1e15


def files_to_read(paths: Sequence[Path], settings: NormSettings) -> list[Path]:
    """The files of answers. A README, a log or the list of stimuli is read only if it is named."""
    named = {Path(path).expanduser() for path in paths}
    stimuli = settings.stimuli.expanduser().resolve() if settings.stimuli else None

    def is_side_file(path: Path) -> bool:
        return is_about(path) or bool(_SIDE_FILE.fullmatch(path.name)) or path.resolve() == stimuli

    found = [path for path in files.tables_in(paths) if path in named or not is_side_file(path)]
    if not found:
        raise KotokuraError(f"There is no file of answers in {listed(list(map(str, paths)))}.")
    return found


def read_batch(path: Path, kind: WeightKind, settings: NormSettings, known: Stimuli) -> Batch:
    if settings.out_of is not None and not 0 < settings.out_of < _OUT_OF_LIMIT:
        raise KotokuraError(f"{option_name('out_of')} must be a number above 0.")
    table = open_table(path, kind, settings)
    try:
        layout = layout_of(table, kind, settings, known)
        return _read(table, layout, kind, settings, known)
    except KotokuraError as error:
        # The notes say which encoding was guessed. A wrong guess may be the cause of the error.
        raise type(error)(" ".join([str(error), *table.reading_notes])) from error


def _read(
    table: Table, layout: Layout, kind: WeightKind, settings: NormSettings, known: Stimuli
) -> Batch:
    totals.skip_totals(table, layout)
    totals.skip_examples(table, layout)
    if layout.shape in ("pair", "answer", "question") and settings.stimuli:
        _keep_stimuli(table, layout, known)
    table.require_rows()
    if layout.shape == "pair":
        batch = counts.read_counts(table, layout, kind, settings)
    elif kind == "recollection":
        batch = answers.responses(table, layout, _entries(table, layout, settings, known), settings)
    else:
        batch = answers.judgments(table, layout, _entries(table, layout, settings, known), settings)
    if not batch.rows.select(batch.is_answer.any()).item():
        raise NoAnswersError(f"There is not one answer in {table.path.name}. Fill it in first.")
    is_date = pl.any_horizontal(pl.col("stimulus", "target").str.contains(_DATE))
    table.note_rows(batch.rows, is_date, "Words that a spreadsheet has turned into dates")
    return replace(batch, rows=_with_design(table, batch.rows), notes=table.notes)


def open_table(path: Path, kind: WeightKind, settings: NormSettings) -> Table:
    known_roles = roles.RECOLLECTION if kind == "recollection" else roles.RELEVANCY
    is_form = settings.wide or settings.ignore_columns
    roles_by_position = () if is_form else ("stimulus", "target", "weight")
    return Table(path, settings.table, known_roles, roles_by_position)


def layout_of(table: Table, kind: WeightKind, settings: NormSettings, known: Stimuli) -> Layout:
    program = trial_layout.format_of(table)
    headers = platforms.headers_of(table)
    _keep_rows(table, settings)
    if program:
        table.ignore(settings.ignore_columns)
        return trial_layout.layout_of(table, program)
    is_form = settings.wide or headers.format != "table"
    if not is_form and long_layout.has_roles(table, known):
        table.ignore(settings.ignore_columns)
        return long_layout.layout_of(table, kind)
    return form_layout.layout_of(table, headers, settings, known())


def _entries(table: Table, layout: Layout, settings: NormSettings, known: Stimuli) -> pl.DataFrame:
    if layout.shape == "subject":
        return forms.entries(table, layout, settings)
    if layout.shape == "trial":
        return trials.entries(table, layout, settings, known)
    return long_tables.entries(table, layout)


def _keep_rows(table: Table, settings: NormSettings) -> None:
    """Keeps a row if each column that `where` names has one of the values given for it."""
    wanted: dict[int, list[str]] = {}
    for condition in settings.where:
        name, sign, value = condition.partition("=")
        if not sign:
            raise KotokuraError(
                f"Write {option_name('where')} as HEADER=VALUE, such as task=main, not {name}."
            )
        wanted.setdefault(table.named(name)[0], []).append(match_key(value))
    for place, values in wanted.items():
        keys = table.cell(place).fill_null("").map_batches(keys_of, pl.String)
        table.skip(~keys.is_in(values), f"Rows that {option_name('where')} leaves out")
    if table.rows.is_empty():
        raise NoAnswersError(f"No row of {table.path} has {' and '.join(settings.where)}.")


def _keep_stimuli(table: Table, layout: Layout, known: Stimuli) -> None:
    [place] = layout.places("stimulus")
    is_listed = table.label(place).map_batches(keys_of, pl.String).is_in(list(known().stimuli))
    stimuli = option_name("stimuli")
    table.skip(~is_listed, f"Rows about a word that is not in {stimuli}")
    if table.rows.is_empty():
        raise NoAnswersError(f"No row of {table.path} is about a word in {stimuli}.")


def _with_design(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """Checks the columns that say how each pair was sampled, if the file has them."""
    if "stratum" not in rows.columns:
        return rows
    rows = rows.with_columns(stratum=keys_of(rows["stratum"]))
    is_unknown = ~pl.col("stratum").is_in(["repeated", "once", "control"])
    table.refuse(rows, is_unknown, "the stratum is {stratum}, not repeated, once or control")
    if "inclusion_probability" not in rows.columns:
        return rows.with_columns(inclusion_probability=pl.lit(None, pl.Float64))
    rows = table.numbers(rows, "inclusion_probability")
    table.refuse(
        rows,
        ~pl.col("inclusion_probability").is_between(0, 1, closed="right"),
        "the inclusion_probability is {inclusion_probability:g}, not above 0 and at most 1",
    )
    return rows
