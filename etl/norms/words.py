"""What a subject wrote in one cell: a word, several, or a sign that nothing came to mind."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms.batch import check_answers
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import keys_of
from kotokura.warehouse.errors import listed

_NO_ANSWER = "|".join(
    [
        # The Small World of Words, in its several languages.
        "no more responses|unknown word|<nomorereplies>|<unknownword>|no conozco la palabra"
        "|no más respuestas|没有了|不认识|#(missing|unknown|symbol|long|repeat)",
        "((特|とく)に)?(なし|無し|ナシ|ありません)|(特|とく)に(ない|無い)|(わ|分|解|判)から(ない|ん)"
        "|(わ|分|解|判)かりません|知りません|[無未]回答|空欄",
        "(特に|何も)?((思い(つ|付|浮)|浮)(か|かば)ない|思い(つき|付き|浮かび)ません)",
        "(i )?(don[’']?t|do not) know|no idea|idk|n/a|no (answer|response)|-99+",
        "[-−―‐–—ー?×✕✖・/._]*",
    ]
)
_JAPANESE = r"[\p{Han}\p{Hiragana}\p{Katakana}ー々ｰ]"
_BREAKS = "、､，,;；。｡「」"
_SLASH, _DOT = "[/／]", "[・･]"
_DOTTED_KATAKANA = re.compile(f"[ァ-ヺーｦ-ﾟ]+(?:{_DOT}[ァ-ヺーｦ-ﾟ]+)+")
# Signs that part nothing are hidden behind these for a while.
_HIDDEN = {",": "\0", "・": "\x01", "･": "\x02", "、": "\x03", "，": "\x04"}
_REMARK = "[(（][^()（）]*[)）]"
_NOTHING = rf"^\(?(?:{_NO_ANSWER})(?:です)?[。.!]?\)?$"


def split(table: Table, rows: pl.DataFrame, kept: Collection[str]) -> pl.DataFrame:
    """A row per word. `cell` has all that was written, where that was more than the word."""
    cells = rows["target"].drop_nulls().value_counts()
    cells = cells.filter(pl.col("target").str.contains(rf"[{_BREAKS}\s/／・･①-⑨.]"))
    keys = keys_of(cells["target"])
    cells = cells.filter(~keys.is_in(list(map(match_key, kept))) & ~keys.str.contains(_NOTHING))
    cells = cells.with_columns(marked=_with_breaks(table, cells["target"]))
    cells = cells.filter(pl.col("marked").str.contains(f"[{_BREAKS}\n]"))
    if cells.is_empty():
        return rows
    word = rf"[^{_BREAKS}\n]*[^{_BREAKS}\s][^{_BREAKS}\n]*"
    more = (cells["marked"].str.count_matches(word).cast(pl.Int64) - 1) * cells["count"]
    check_answers(table, len(rows) + more.sum())
    shown = pl.element().str.replace_many(list(_HIDDEN.values()), list(_HIDDEN)).str.strip_chars()
    words = cells.select("target", words=pl.col("marked").str.extract_all(word).list.eval(shown))
    rows = rows.join(words, "target", "left", maintain_order="left")
    several = rows.filter(pl.col("words").list.len() > 1)
    if len(several):
        table.note_lines(several["line"], f"Cells split into words, such as {several[0, 'target']}")
    rows = rows.with_columns(cell=pl.when(pl.col("words").is_not_null()).then("target"))
    target = pl.when(pl.col("cell").is_not_null()).then("words").otherwise("target")
    return rows.explode("words", empty_as_null=True).with_columns(target=target).drop("words")


def _with_breaks(table: Table, cells: pl.Series) -> pl.Series:
    """A line end for each space, slash or dot that parts words.

    Spaces do so only in Japanese, since ice cream is one word. So are 1,000, km/h and AC/DC.
    Commas in brackets part nothing.
    """
    names = sorted(
        {name for cell in cells.filter(cells.str.contains(_DOT)) for name in _foreign_names(cell)}
    )
    if names:
        table.notes.append(f"Taken for one word, since ・ joins foreign names: {listed(names)}.")
    remarks = cells.str.extract_all(_REMARK).explode().drop_nulls().unique().to_list()
    if whole := [*names, *remarks]:
        hidden = [each.translate(str.maketrans(_HIDDEN)) for each in whole]
        cells = cells.str.replace_many(whole, hidden, leftmost=True)
    # ①犬②魚 is a numbered list, and the full stop of Dog. ends no abbreviation.
    cells = cells.str.replace_all("[①-⑨](.)", "\n$1").str.replace(r"^(\s*\p{L}{3,})\.\s*$", "$1\n")
    for _ in range(2):  # Twice, since neighbouring matches share a character.
        for before, sign, after in (
            (_JAPANESE, r"\s+", _JAPANESE),
            (_JAPANESE, _SLASH, "."),
            (".", _SLASH, _JAPANESE),
            (r"\p{L}{3}", _SLASH, r"\p{L}{3}"),
            (r"\S", rf"\s+{_SLASH}\s+", r"\S"),
        ):
            cells = cells.str.replace_all(f"({before}){sign}({after})", "$1\n$2")
        cells = cells.str.replace_all(r"(\d),(\d{3})", "$1\0$2")
    return cells.str.replace_all(_DOT, "\n")


def _foreign_names(cell: str) -> list[str]:
    """ニュー・ヨーク is one word. イヌ・ネコ is a list, since a part is a Japanese noun."""
    names = []
    for found in _DOTTED_KATAKANA.findall(cell):
        kinds = [_origins().parse(match_key(part)[:100]).strip() for part in re.split(_DOT, found)]
        are_nouns = all(re.fullmatch("普通名詞.", kind) for kind in kinds)
        if not (are_nouns and any(kind.endswith(("和", "漢")) for kind in kinds)):
            names.append(found)
    return names


@cache
def _origins() -> Any:
    from kotokura.etl.corpus.morphemes import tagger

    # UniDic's feature 1 is the kind of noun, and 12 where the word comes from.
    return tagger("%f[1]%f[12]", "?")


def note_markers(table: Table, counts: pl.DataFrame) -> None:
    """With a count of its own it is stored as a word, though it may count those who gave none."""
    is_marker = pl.col("target_key").str.contains(_NOTHING)
    if markers := counts.filter(is_marker)["target"].unique(maintain_order=True).to_list():
        table.notes.append(
            f"Stored as words, though they may mean no answer: {listed(markers)}. `load spellings`"
            " can drop them."
        )


def without_markers(table: Table, rows: pl.DataFrame, kept: Collection[str]) -> pl.DataFrame:
    """A sign of no answer loses its `target_key`, and so counts as a blank."""
    keys = rows["target_key"].drop_nulls().unique()
    markers = keys.filter(keys.str.contains(_NOTHING) & ~keys.is_in(list(map(match_key, kept))))
    is_marker = pl.col("target_key").is_in(markers.implode())
    table.note_lines(
        rows.select(pl.col("line").filter(is_marker)).to_series(),
        f"Marks of no answer ({listed(sorted(markers))}), which are blanks without --keep-word",
    )
    return rows.with_columns(target_key=pl.when(~is_marker).then("target_key"))
