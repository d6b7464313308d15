"""Reads raw answers: what each subject wrote, or how each judged a pair."""

import polars as pl

from kotokura.etl.norms import forms
from kotokura.etl.norms.batch import PAIR, Batch, count_of, with_relation
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import keys_of, with_keys
from kotokura.etl.tables.roles import NUMBERED_TARGET, header_key
from kotokura.warehouse import KotokuraError

# What the Small World of Words writes in place of a response.
_MARKERS = ("no more responses", "unknown word")
_JAPANESE = r"[\p{Han}\p{Hiragana}\p{Katakana}ー々]"
_YES = (
    "1",
    "1.0",
    "yes",
    "y",
    "true",
    "はい",
    "○",
    "◯",
    "〇",
    "◎",
    "⭕",
    "o",
    "有",
    "あり",
    "ある",
)
_NO = (
    "0",
    "0.0",
    "no",
    "n",
    "false",
    "いいえ",
    "×",
    "✕",
    "✖",
    "✗",
    "❌",
    "x",
    "無",
    "なし",
    "ない",
)


def read_responses(table: Table, settings: NormSettings) -> Batch:
    numbered = [
        at for at, name in enumerate(table.header) if NUMBERED_TARGET.fullmatch(header_key(name))
    ]
    if forms.is_form(table, settings) and not numbered:
        rows = forms.answers_by_column(table, settings).rename({"answer": "target"})
    else:
        table.require("stimulus", *["target"] * (not numbered))
        places = sorted(
            {*numbered, *([table.places["target"]] if "target" in table.places else [])}
        )
        cells = pl.concat_list(map(table.cell, places)).list.drop_nulls()
        rows = table.filled("stimulus", *_subject(table), cells=cells)
        rows = rows.with_columns(target=pl.col("cells")).explode("target", empty_as_null=True)
    if "subject" not in rows.columns:
        if settings.out_of is None:
            raise KotokuraError(
                f"{table.path} has no column for the subject or for a count, so it does not say"
                " how many were asked. Add --out-of N, or name a column with --column"
                " subject=HEADER or --column weight=HEADER."
            )
        rows = rows.with_columns(subject=pl.format("line {}", "line"))
    rows = with_relation(table, rows, settings).with_columns(target=_separate(pl.col("target")))
    notes = count_of(rows, pl.col("target").list.len() > 1, "Cells split into several words")
    rows = with_keys(
        _trim_subjects(rows.explode("target", empty_as_null=True)), "stimulus", "target"
    )
    answered = ("relation", "subject", "stimulus_key")
    rows = rows.with_columns(
        target_key=pl.when(~pl.col("target_key").is_in([*_MARKERS, ""])).then("target_key"),
        position=pl.int_range(1, pl.len() + 1).over(answered),
    )
    again = pl.col("target_key").is_not_null() & ~pl.struct(*PAIR, "subject").is_first_distinct()
    notes += count_of(rows, again, "Words that a subject wrote again, and that count once")
    if settings.out_of is not None:
        _check_out_of(table, rows, settings.out_of)
    return Batch("responses", rows, notes, settings.out_of)


def _separate(cell: pl.Expr) -> pl.Expr:
    """Commas part words, except in 1,000. Spaces do so only in Japanese: ice cream is one."""
    for _ in range(2):  # Twice, since neighbouring matches share a character.
        cell = cell.str.replace_all(rf"({_JAPANESE})\s+({_JAPANESE})", "$1\n$2")
        cell = cell.str.replace_all(r"(\d),(\d{3})", "$1\0$2")
    words = cell.str.extract_all(r"[^、､，,;；\n]*[^、､，,;；\s][^、､，,;；\n]*")
    return words.list.eval(pl.element().str.replace_all("\0", ",", literal=True))


def _check_out_of(table: Table, rows: pl.DataFrame, out_of: float) -> None:
    if out_of % 1:
        raise KotokuraError(f"--out-of {out_of:g} is not a whole number of subjects.")
    # Without a subject column, only one pair's rows are surely different people.
    group = PAIR if rows["subject"][0].startswith("line ") else PAIR[:2]
    counted = rows.with_columns(asked=pl.col("subject").n_unique().over(group))
    cause = "{asked} subjects answered {stimulus}, more than --out-of gives"
    table.refuse(counted, pl.col("asked") > out_of, cause)


def read_judgments(table: Table, settings: NormSettings) -> Batch:
    if forms.is_form(table, settings):
        rows = forms.with_pairs(table, forms.answers_by_column(table, settings))
    else:
        table.require("stimulus", "target", "judgment")
        rows = table.filled("stimulus", "target", *_subject(table))
    rows = with_keys(with_relation(table, rows, settings), "stimulus", "target")
    if "subject" not in rows.columns:
        rows = rows.with_columns(subject=pl.int_range(1, pl.len() + 1).over(PAIR).cast(pl.String))
    meanings = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
    rows = _trim_subjects(rows).with_columns(
        is_related=keys_of(rows["judgment"])
        .str.strip_suffix("\ufe0f")
        .replace_strict(meanings, default=None),
        position=pl.int_range(1, pl.len() + 1).over("subject"),
    )
    table.refuse(
        rows,
        pl.col("judgment").is_not_null() & pl.col("is_related").is_null(),
        "the judgment is {judgment}. Write 1 or 0, yes or no, はい or いいえ, or ○ or ×; for"
        " ratings, add --column weight=HEADER and --out-of",
    )
    again = ~pl.struct(*PAIR, "subject").is_first_distinct()
    notes = count_of(rows, again, "Pairs that a subject judged again, and that give their mean")
    notes += count_of(rows, pl.col("judgment").is_null(), "Blanks, which lower out_of")
    return Batch("judgments", rows, notes)


def _subject(table: Table) -> list[str]:
    return ["subject"] * ("subject" in table.places)


def _trim_subjects(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(pl.col("subject").str.normalize("NFKC").str.strip_chars())
