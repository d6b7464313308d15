"""Reads a file of human data in two stages: its `Layout` first, and then its rows by that."""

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
from kotokura.warehouse.errors import listed

# What PsychoPy and the demo leave beside the answers.
_BESIDE = re.compile(r".*(\.psydat|\.log|\.log\.gz|GENERATED\.txt)")


def files_to_read(paths: Sequence[Path], settings: NormSettings) -> list[Path]:
    """A folder's README, logs and list of stimuli hold no answers."""
    named = {Path(path).expanduser() for path in paths}
    stimuli = settings.stimuli and settings.stimuli.expanduser().resolve()
    found = [
        path
        for path in files.tables_in(paths)
        if path in named
        or not (is_about(path) or _BESIDE.fullmatch(path.name) or path.resolve() == stimuli)
    ]
    if not found:
        raise KotokuraError(f"There is no file of answers in {listed(list(map(str, paths)))}.")
    return found


def read_batch(path: Path, kind: WeightKind, settings: NormSettings, known: Stimuli) -> Batch:
    if settings.out_of is not None and not 0 < settings.out_of < 1e15:
        raise KotokuraError("--out-of must be a number above 0.")
    table = open_table(path, kind, settings)
    try:
        return _read(table, layout_of(table, kind, settings, known), kind, settings, known)
    except KotokuraError as error:
        # A wrong guess at the encoding would explain much.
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
    else:
        read = answers.responses if kind == "recollection" else answers.judgments
        batch = read(table, layout, _entries(table, layout, settings, known), settings)
    if not batch.rows.select(batch.is_answer.any()).item():
        raise NoAnswersError(f"There is not one answer in {table.path.name}. Fill it in first.")
    is_date = pl.any_horizontal(
        pl.col("stimulus", "target").str.contains(r"^\d{4}-\d\d-\d\d \d\d:")
    )
    table.note_rows(batch.rows, is_date, "Words that a spreadsheet has turned into dates")
    return replace(batch, rows=_with_design(table, batch.rows), notes=table.notes)


def open_table(path: Path, kind: WeightKind, settings: NormSettings) -> Table:
    known = roles.RECOLLECTION if kind == "recollection" else roles.RELEVANCY
    is_form = settings.wide or settings.ignore_columns
    return Table(path, settings.table, known, () if is_form else ("stimulus", "target", "weight"))


def layout_of(table: Table, kind: WeightKind, settings: NormSettings, known: Stimuli) -> Layout:
    program, headers = trial_layout.format_of(table), platforms.headers_of(table)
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
    """A row stays if each column that `--where` names has one of its values."""
    wanted: dict[int, list[str]] = {}
    for condition in settings.where:
        name, sign, value = condition.partition("=")
        if not sign:
            raise KotokuraError(f"Write --where as HEADER=VALUE, such as task=main, not {name}.")
        wanted.setdefault(table.named(name)[0], []).append(match_key(value))
    for at, values in wanted.items():
        keys = table.cell(at).fill_null("").map_batches(keys_of, pl.String)
        table.skip(~keys.is_in(values), "Rows that --where leaves out")
    if table.rows.is_empty():
        raise NoAnswersError(f"No row of {table.path} has {' and '.join(settings.where)}.")


def _keep_stimuli(table: Table, layout: Layout, known: Stimuli) -> None:
    [at] = layout.places("stimulus")
    keys = table.label(at).map_batches(keys_of, pl.String)
    table.skip(~keys.is_in(list(known().stimuli)), "Rows about a word that is not in --stimuli")
    if table.rows.is_empty():
        raise NoAnswersError(f"No row of {table.path} is about a word in --stimuli.")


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
