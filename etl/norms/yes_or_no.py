"""Decides which judgments mean yes and which mean no."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.platforms import QUALTRICS
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import keys_of
from kotokura.warehouse.advice import HEADER, VALUE, option, option_name
from kotokura.warehouse.errors import listed

# For each value: True for yes, False for no, or None for a blank.
Meanings = dict[str, bool | None]

_YES = ("yes", "y", "true", "はい", "有", "あり", "ある", *"○◯〇◎⭕")
_NO = ("no", "n", "false", "いいえ", "無", "なし", "ない", *"×✕✖✗❌")
# These are clear only when a person types them. From a program, 1 may be any button or choice, and
# x may be any key.
_TYPED_BY_HAND = {"1": True, "o": True, "0": False, "x": False}


def is_related(
    table: Table, layout: Layout, rows: pl.DataFrame, settings: NormSettings
) -> pl.Series:
    """The meaning of each row's `judgment`. A value whose meaning is unknown is refused."""
    keys = _judgment_keys(rows["judgment"])
    values: list[str] = keys.drop_nulls().unique().sort().to_list()
    yes = _judgment_keys(settings.yes).to_list()
    no = _judgment_keys(settings.no).to_list()
    others = [value for value in values if value not in yes and value not in no]
    meanings = _meanings_of_others(layout, yes, no, others)
    meanings |= dict.fromkeys(yes, True)
    meanings |= dict.fromkeys(no, False)
    if yes and no:
        lines = rows["line"].filter(keys.is_in(others))
        table.note_lines(lines, f"Judgments that are neither yes nor no ({listed(others)})")
    if unknown := [value for value in values if value not in meanings]:
        row = rows.filter(keys.is_in(unknown)).row(0, named=True)
        raise table.error(row["line"], _unknown_judgment(row, values))
    return keys.replace_strict(meanings, default=None, return_dtype=pl.Boolean)


def _judgment_keys(judgments: pl.Series | Sequence[str]) -> pl.Series:
    """Match keys in which 1.0 is 1, and an emoji such as ⭕ has no variation selector."""
    return keys_of(pl.Series(judgments, dtype=pl.String)).str.replace(r"(\d)\.0$|\ufe0f$", "$1")


def _meanings_of_others(
    layout: Layout, yes: list[str], no: list[str], others: list[str]
) -> Meanings:
    """The meanings of the values that the user did not give as `yes` or `no`.

    If the user gave both, all other values are blanks. If they gave one, and the file has just one
    other value, that value means the opposite.
    """
    if yes and no:
        return dict.fromkeys(others, None)
    if not yes and not no:
        return _usual_meanings(layout)
    if len(others) == 1:
        return {others[0]: not yes}
    return {}


def _usual_meanings(layout: Layout) -> Meanings:
    meanings: Meanings = {word: word in _YES for word in (*_YES, *_NO)}
    is_from_program = layout.shape == "trial" or layout.format == QUALTRICS
    if not is_from_program:
        meanings |= _TYPED_BY_HAND
    return meanings


def _unknown_judgment(row: dict[str, Any], values: list[str]) -> str:
    cause = f"the judgment is {row['judgment']} for {row['stimulus']} - {row['target']}"
    yes = [value for value in values if value in _YES]
    no = [value for value in values if value in _NO]
    if len(values) <= 2 and not yes and not no:
        choices = " or ".join(option(yes=[value]) for value in values)
        if len(values) == 1:
            choices += f" or {option(no=values)}"
        return f"{cause}, and the file does not say which button or value means yes. Add {choices}"
    example = option(yes=yes[:1] or [VALUE], no=no[:1] or [VALUE])
    return (
        f"{cause}, and the file has the values {listed(values)}. Correct it, or add {example} to"
        f" count all others as blanks. For ratings, add {option(column={'weight': HEADER})} and"
        f" {option_name('out_of')}"
    )
