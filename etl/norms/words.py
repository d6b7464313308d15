"""Splits a cell in which a subject wrote several words, such as 犬、魚."""

import re
from collections.abc import Collection

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms import no_answer
from kotokura.etl.norms.batch import check_answers
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import keys_of
from kotokura.warehouse.errors import listed

_JAPANESE = r"[\p{Han}\p{Hiragana}\p{Katakana}ー々ｰ]"
_BREAKS = "、､，,;；。｡「」"
_SLASH = "[/／]"
_DOT = "[・･]"
_POSSIBLE_BREAK = rf"[{_BREAKS}\s/／・･①-⑨.]"
# The text between two breaks, unless it is only spaces.
_WORD = rf"[^{_BREAKS}\n]*[^{_BREAKS}\s][^{_BREAKS}\n]*"
# Each is a sign, between what must come before and after it for the sign to separate two words.
_BREAKS_IN_CONTEXT = (
    (_JAPANESE, r"\s+", _JAPANESE),
    (_JAPANESE, _SLASH, "."),
    (".", _SLASH, _JAPANESE),
    (r"\p{L}{3}", _SLASH, r"\p{L}{3}"),
    (r"\S", rf"\s+{_SLASH}\s+", r"\S"),
)
# Where one of these signs is part of a word, a control character replaces it during the split.
_HIDDEN = {",": "\0", "・": "\x01", "･": "\x02", "、": "\x03", "，": "\x04"}
_IN_BRACKETS = "[(（][^()（）]*[)）]"
_DOTTED_KATAKANA = re.compile(f"[ァ-ヺーｦ-ﾟ]+(?:{_DOT}[ァ-ヺーｦ-ﾟ]+)+")
_MOST_CHARACTERS_TAGGED = 100


def split(table: Table, rows: pl.DataFrame, kept: Collection[str]) -> pl.DataFrame:
    """Gives each word of a `target` its own row. The responses in `kept` are not split.

    Where more than the word was written, the new column `cell` has the whole text.
    """
    cells = _cells_to_split(table, rows, kept)
    if cells.is_empty():
        return rows
    word_counts = cells["marked"].str.count_matches(_WORD).cast(pl.Int64)
    added_rows = (word_counts - 1) * cells["count"]
    check_answers(table, len(rows) + added_rows.sum())
    restored = pl.element().str.replace_many(list(_HIDDEN.values()), list(_HIDDEN))
    words = pl.col("marked").str.extract_all(_WORD).list.eval(restored.str.strip_chars())
    rows = rows.join(cells.select("target", words=words), "target", "left", maintain_order="left")
    several = rows.filter(pl.col("words").list.len() > 1)
    if len(several):
        table.note_lines(several["line"], f"Cells split into words, such as {several[0, 'target']}")
    rows = rows.with_columns(cell=pl.when(pl.col("words").is_not_null()).then("target"))
    target = pl.when(pl.col("cell").is_not_null()).then("words").otherwise("target")
    return rows.explode("words", empty_as_null=True).with_columns(target=target).drop("words")


def _cells_to_split(table: Table, rows: pl.DataFrame, kept: Collection[str]) -> pl.DataFrame:
    """Each distinct `target` that has a break, its `count`, and its text with breaks `marked`."""
    cells = rows["target"].drop_nulls().value_counts()
    cells = cells.filter(pl.col("target").str.contains(_POSSIBLE_BREAK))
    keys = keys_of(cells["target"])
    kept_keys = [match_key(word) for word in kept]
    cells = cells.filter(~keys.is_in(kept_keys) & ~keys.str.contains(no_answer.MARKER))
    cells = cells.with_columns(
        marked=_with_breaks(_with_inner_signs_hidden(table, cells["target"]))
    )
    return cells.filter(pl.col("marked").str.contains(f"[{_BREAKS}\n]"))


def _with_inner_signs_hidden(table: Table, cells: pl.Series) -> pl.Series:
    """Hides the dots in foreign names, and the commas and dots in brackets."""
    found: set[str] = set()
    for cell in cells.filter(cells.str.contains(_DOT)):
        found.update(filter(_is_foreign_name, _DOTTED_KATAKANA.findall(cell)))
    names = sorted(found)
    if names:
        table.notes.append(f"Taken for one word, since ・ joins foreign names: {listed(names)}.")
    remarks = cells.str.extract_all(_IN_BRACKETS).explode().drop_nulls().unique().to_list()
    unbroken = [*names, *remarks]
    if not unbroken:
        return cells
    hidden = [text.translate(str.maketrans(_HIDDEN)) for text in unbroken]
    return cells.str.replace_many(unbroken, hidden, leftmost=True)


def _with_breaks(cells: pl.Series) -> pl.Series:
    """Puts a line break in place of each space, slash or dot that separates words.

    A space separates words only in Japanese, because "ice cream" is one word. 1,000, km/h and AC/DC
    are one word each too.
    """
    # ①犬②魚 is a numbered list.
    cells = cells.str.replace_all("[①-⑨](.)", "\n$1")
    # The full stop in "Dog." is not part of the word. In a short word such as "Mr." it is.
    cells = cells.str.replace(r"^(\s*\p{L}{3,})\.\s*$", "$1\n")
    for _ in range(2):  # Twice, because neighbouring matches share a character.
        for before, sign, after in _BREAKS_IN_CONTEXT:
            cells = cells.str.replace_all(f"({before}){sign}({after})", "$1\n$2")
        cells = cells.str.replace_all(r"(\d),(\d{3})", f"$1{_HIDDEN[',']}$2")
    return cells.str.replace_all(_DOT, "\n")


def _is_foreign_name(katakana: str) -> bool:
    """ニュー・ヨーク is one name, but イヌ・ネコ is a list."""
    from kotokura.etl.languages.japanese.origins import is_list_of_nouns

    parts = [match_key(part)[:_MOST_CHARACTERS_TAGGED] for part in re.split(_DOT, katakana)]
    return not is_list_of_nouns(parts)
