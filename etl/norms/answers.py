"""Reads raw answers: what each subject wrote, or how each judged a pair."""

import polars as pl

from kotokura.etl.norms import forms, subjects
from kotokura.etl.norms.batch import PAIR, Batch, check_answers, count_of, with_relation
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import keys_of, with_keys
from kotokura.etl.tables.roles import NUMBERED_TARGET, header_key
from kotokura.warehouse import KotokuraError

# What the Small World of Words, and people, write in place of a response.
_MARKERS = (
    "no more responses", "unknown word", "特になし", "特に無し", "思いつかない", "思いつきません",
    "-", "−", "―", "ー", "?", "",
)  # fmt: skip
_JAPANESE = r"[\p{Han}\p{Hiragana}\p{Katakana}ー々]"
_BREAKS = "、､，,;；。"
_YES = ("1", "1.0", "yes", "y", "true", "はい", "有", "あり", "ある", *"○◯〇◎⭕o")
_NO = ("0", "0.0", "no", "n", "false", "いいえ", "無", "なし", "ない", *"×✕✖✗❌x")


def read_responses(table: Table, settings: NormSettings) -> Batch:
    numbered = [
        at for at, name in enumerate(table.header) if NUMBERED_TARGET.fullmatch(header_key(name))
    ]
    if forms.is_form(table, settings) and not numbered:
        rows = forms.answers_by_column(table, settings).rename({"answer": "target"})
    else:
        table.require("stimulus", *["target"] * (not numbered))
        places = {*numbered, *(at for role, at in table.places.items() if role == "target")}
        # People go on writing to the right of the last column.
        places |= {
            at for at, name in enumerate(table.header) if at > max(places) and not name.strip()
        }
        cells = pl.concat_list(map(table.cell, sorted(places)))
        rows = _long_rows(table, places, "stimulus", cells=cells)
        rows = rows.with_columns(target=pl.col("cells").list.drop_nulls()).drop("cells")
        check_answers(table, rows["target"].list.len().sum())
        rows = rows.explode("target", empty_as_null=True)
    if is_anonymous := "subject" not in rows.columns:
        if settings.out_of is None:
            raise KotokuraError(
                f"{table.path} has no column for the subject or for a count, so it does not say"
                " how many were asked. Add --out-of N, or name a column with --column"
                " subject=HEADER or --column weight=HEADER."
            )
        rows = subjects.settled(rows)
        table.notes.append("With no subject column, each row is taken for another person.")
    rows, notes = _one_word_a_row(table, with_relation(table, rows, settings))
    rows = with_keys(rows, "stimulus", "target")
    is_marker = pl.col("target_key").is_in(_MARKERS)
    notes += count_of(
        rows, is_marker, "Marks of no answer, such as 特になし, which count as blanks"
    )
    answered = _group("relation", "subject", "stimulus_key")
    rows = rows.with_columns(
        target_key=pl.when(~is_marker).then("target_key"),
        position=pl.int_range(1, pl.len() + 1).over(answered),
    )
    again = pl.col("target_key").is_not_null() & ~_group(*PAIR, "subject").is_first_distinct()
    notes += count_of(rows, again, "Words that a subject wrote again, and that count once")
    if settings.out_of is not None:
        _check_out_of(table, rows, settings.out_of, is_anonymous)
    return Batch("responses", rows, notes, settings.out_of, is_anonymous)


def _group(*columns: str) -> pl.Expr:
    """One number for each combination. Grouping by the words takes several times the memory."""
    return pl.struct(columns).hash()


def _one_word_a_row(table: Table, rows: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Commas part words, except in 1,000. Spaces do so only in Japanese: ice cream is one."""
    cells = rows["target"].drop_nulls().value_counts()
    marked = pl.col("target")
    for _ in range(2):  # Twice, since neighbouring matches share a character.
        marked = marked.str.replace_all(rf"({_JAPANESE})\s+({_JAPANESE})", "$1\n$2")
        marked = marked.str.replace_all(r"(\d),(\d{3})", "$1\0$2")
    cells = cells.with_columns(marked=marked).filter(
        pl.col("marked").str.contains(f"[{_BREAKS}\n]")
    )
    if cells.is_empty():
        return rows, []
    word = rf"[^{_BREAKS}\n]*[^{_BREAKS}\s][^{_BREAKS}\n]*"
    more = (cells["marked"].str.count_matches(word).cast(pl.Int64) - 1) * cells["count"]
    check_answers(table, len(rows) + more.sum())
    words = pl.col("marked").str.extract_all(word)
    split = cells.select(
        "target", words=words.list.eval(pl.element().str.replace_all("\0", ",", literal=True))
    )
    rows = rows.join(split, "target", "left", maintain_order="left")
    notes = count_of(rows, pl.col("words").list.len() > 1, "Cells split into several words")
    rows = rows.with_columns(is_split=pl.col("words").is_not_null())
    target = pl.when("is_split").then("words").otherwise("target")
    rows = rows.explode("words", empty_as_null=True).with_columns(target=target)
    return rows.drop("words", "is_split"), notes


def _check_out_of(table: Table, rows: pl.DataFrame, out_of: float, is_anonymous: bool) -> None:
    if out_of % 1:
        raise KotokuraError(f"--out-of {out_of:g} is not a whole number of subjects.")
    # Without a subject column, only one pair's rows are surely different people.
    group = PAIR if is_anonymous else PAIR[:2]
    counted = rows.with_columns(asked=pl.col("subject").n_unique().over(_group(*group)))
    cause = "{asked} subjects answered {stimulus}, more than --out-of gives"
    table.refuse(counted, pl.col("asked") > out_of, cause)


def read_judgments(table: Table, settings: NormSettings) -> Batch:
    if forms.is_form(table, settings):
        rows = forms.with_pairs(table, forms.answers_by_column(table, settings))
    else:
        table.require("stimulus", "target", "judgment")
        rows = _long_rows(table, set(), "stimulus", "target")
    rows = with_keys(with_relation(table, rows, settings), "stimulus", "target")
    if is_anonymous := "subject" not in rows.columns:
        number = pl.int_range(1, pl.len() + 1).over(PAIR).cast(pl.String)
        rows = rows.with_columns(subject=number, known_by=pl.lit("id", subjects.KNOWN_BY))
    meanings = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
    rows = rows.with_columns(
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
    again = ~_group(*PAIR, "subject").is_first_distinct()
    notes = count_of(rows, again, "Pairs that a subject judged again, and that give their mean")
    notes += count_of(rows, pl.col("judgment").is_null(), "Blanks, which lower out_of")
    return Batch("judgments", rows, notes, is_anonymous=is_anonymous)


def _long_rows(table: Table, answers: set[int], *required: str, **more: pl.Expr) -> pl.DataFrame:
    """With `subject` and `known_by`, if a column tells people apart."""
    read = {*answers, *table.places.values()}
    unread = [at for at, name in enumerate(table.header) if name.strip() and at not in read]
    if unread:
        table.notes.append(
            f"Columns not stored: {', '.join(table.header[at] for at in unread)[:200]}."
        )
    # In a table with a row per answer, a bare ID more often numbers the rows than the people.
    about_people = [at for at in unread if header_key(table.header[at]) != "id"]
    identity = subjects.columns(table, about_people)
    if "subject" in table.places:
        required = (*required, "subject")
        del identity["subject"]
    rows = table.filled(*required, strays=0, **identity, **more)
    if "subject" not in rows.columns:
        return rows
    if rows["subject"].null_count() == len(rows):
        return rows.drop("subject", "known_by")
    table.refuse(rows, pl.col("subject").is_null(), "the subject is blank")
    return subjects.settled(rows)
