"""Markers such as なし or "don't know", which subjects write when no word comes to mind."""

from collections.abc import Collection

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.tables.columns import Table
from kotokura.warehouse.advice import command_name, option_name
from kotokura.warehouse.errors import listed

_PHRASES = "|".join(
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
# Matches the whole match key of a marker. That may be in brackets, or end as a sentence does.
MARKER = rf"^\(?(?:{_PHRASES})(?:です)?[。.!]?\)?$"


def note_markers(table: Table, counts: pl.DataFrame) -> None:
    """In a file of counts, a marker is stored as a word. The user is told so."""
    is_marker = pl.col("target_key").str.contains(MARKER)
    markers = counts.filter(is_marker)["target"].unique(maintain_order=True).to_list()
    if markers:
        table.notes.append(
            f"Stored as words, though they may mean no answer: {listed(markers)}."
            f" {command_name('load spellings')} can drop them."
        )


def without_markers(table: Table, rows: pl.DataFrame, kept: Collection[str]) -> pl.DataFrame:
    """Clears the `target_key` of each marker that is not in `kept`, so it counts as a blank."""
    keys = rows["target_key"].drop_nulls().unique()
    kept_keys = [match_key(word) for word in kept]
    markers = keys.filter(keys.str.contains(MARKER) & ~keys.is_in(kept_keys))
    is_marker = pl.col("target_key").is_in(markers.implode())
    table.note_lines(
        rows.select(pl.col("line").filter(is_marker)).to_series(),
        f"Marks of no answer ({listed(sorted(markers))}), which are blanks without"
        f" {option_name('keep_word')}",
    )
    return rows.with_columns(target_key=pl.when(~is_marker).then("target_key"))
