"""Decodes the cells in which jsPsych and PsychoPy record answers: JSON, keys and buttons."""

import json
import re
from typing import Any

import polars as pl

from kotokura.etl.corpus.markup import strip_html
from kotokura.etl.norms.batch import check_answers
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.trial_layout import JSPSYCH
from kotokura.etl.tables.columns import Table

# The keys are `field` and `answer`.
_Field = dict[str, str | None]
_FIELDS = pl.List(pl.Struct({"field": pl.String, "answer": pl.String}))
# jsPsych's plugins in which nobody types a word.
_NO_TYPING = "keyboard|button|slider|choice|likert|select|instructions|fullscreen|preload"
_LIST_OF_ONE_KEY = re.compile(r"""^\[u?["']([^"']*)["']\]$""")


def with_answers(table: Table, layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """Replaces the trials' `cells` with a row per `answer`. `field` is its name in a survey."""
    is_judged = bool(layout.places("judgment"))
    if "trial_type" in rows.columns and not is_judged:
        rows = rows.filter(~pl.col("trial_type").str.contains(_NO_TYPING).fill_null(False))
    rows = rows.explode("cells")
    cells = rows["cells"].drop_nulls().unique()
    if layout.format == JSPSYCH:
        broken = [cell for cell in cells if '":' in cell and _decoded(cell) is None]
        table.refuse(rows, pl.col("cells").is_in(broken), "the response is JSON, but not whole")
        fields = [_jspsych_fields(cell) for cell in cells]
    else:
        answers = map(_pressed_key, cells) if is_judged else cells
        fields = [[{"field": None, "answer": answer}] for answer in answers]
    decoded = pl.DataFrame([cells, pl.Series("fields", fields, _FIELDS)])
    rows = rows.join(decoded, "cells", "left", maintain_order="left").drop("cells")
    check_answers(table, rows["fields"].list.len().sum())
    rows = rows.explode("fields", empty_as_null=True).unnest("fields")
    if "choices" in rows.columns:
        labels = map(_button_label, rows["answer"], rows["choices"])
        rows = rows.with_columns(answer=pl.Series(list(labels), dtype=pl.String))
    return rows


def _decoded(text: str | None) -> Any:
    """The value of a JSON text, with numbers kept as text. None if it is not valid JSON."""
    try:
        return json.loads(text or "", parse_int=str, parse_float=str, strict=False)
    except (ValueError, RecursionError):
        return None


def _jspsych_fields(cell: str) -> list[_Field]:
    fields: list[_Field] = []
    for name, value in _named_values(cell):
        is_answer = isinstance(value, str | bool) and str(value).strip()
        fields.append({"field": name and str(name), "answer": str(value) if is_answer else None})
    return fields


def _named_values(cell: str) -> list[tuple[Any, Any]]:
    """jsPsych writes a survey's answers as JSON, a single answer as it is, and none as `null`."""
    value = _decoded(cell) if cell.lstrip().startswith(("{", "[")) else None
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, list):
        named = [(item.get("name"), item.get("value")) for item in value if isinstance(item, dict)]
        return named or [(None, item) for item in value]
    if cell == "null":
        return [(None, None)]
    return [(None, cell)]


def _pressed_key(cell: str) -> str | None:
    """PsychoPy writes `None` for no key, and a list such as `['f']` if it saves all keys."""
    if cell.strip() in ("None", "[]"):
        return None
    return _LIST_OF_ONE_KEY.sub(r"\1", cell)


def _button_label(answer: str | None, choices: str | None) -> str | None:
    """Turns a button's index into its text, if the experiment saved the texts in `choices`."""
    labels = _decoded(choices)
    if not isinstance(labels, list) or answer in labels:
        return answer
    by_index = {str(index): strip_html(str(label)).strip() for index, label in enumerate(labels)}
    return by_index.get(answer or "", answer)
