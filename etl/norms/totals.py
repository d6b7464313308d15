"""Rows that people type among the answers: totals, and an example of how to answer."""

import re

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.tables.body import first_row
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import keys_of
from kotokura.warehouse.advice import option

_TOTAL = (
    r"(?i)^\s*(?:(?:grand )?totals?|subtotal|sum|mean|average|[合小総]?計|平均|回答数)\s*[:：]?\s*$"
)
_EXAMPLE = r"(?i)^\W*(?:example|sample|e\.?g\.?|(?:記入|回答|入力)?例)\W*$"
_LETTER = re.compile(r"[^\W\d]")


def skip_totals(table: Table, layout: Layout) -> None:
    """Skips each row that has a label such as Total, and only numbers after it.

    If the label is in a column of words, it may be a real stimulus or answer. Such a row is skipped
    only if it also lacks a cell that an answer would have.
    """
    if not table.holds(_TOTAL):
        return
    required = [*layout.places("stimulus"), *layout.places("subject"), *layout.places("weight")]
    if layout.shape == "pair" or layout.places("judgment"):
        required += layout.places("target")
    word_places = {*layout.places("stimulus"), *layout.places("target"), *layout.places("answer")}
    labels = [table.cell(place).str.contains(_TOTAL) for place in range(table.width)]
    totals = []
    for line, row in table.lines_where(pl.any_horizontal(labels)):
        first, *rest = (place for place, cell in enumerate(row) if cell)
        has_label = re.match(_TOTAL, row[first])
        has_more_words = any(_LETTER.search(row[place]) for place in rest)
        could_be_answer = first in word_places and all(row[place] for place in required)
        if has_label and not has_more_words and not could_be_answer:
            totals.append(line)
    table.skip(pl.col("line").is_in(totals), "Rows of totals")


def skip_examples(table: Table, layout: Layout) -> None:
    """Skips each row whose subject is a label such as Example or 記入例."""
    places = [*layout.places("subject"), *layout.places("name"), *layout.places("number")]
    if places and table.holds(_EXAMPLE):
        labels = [table.cell(place).str.contains(_EXAMPLE) for place in places]
        table.skip(pl.any_horizontal(labels), "Rows that show an example")


def without_subtotals(table: Table, counts: pl.DataFrame, settings: NormSettings) -> pl.DataFrame:
    """Removes subtotals. One is the last row of a stimulus, with a target such as Total or 計.

    People also answer with those words. So such a row is certainly a subtotal only if most stimuli
    have one, or if it counts more people than were asked.
    """
    if not counts["target"].str.contains(_TOTAL).any():
        return counts
    group: list[str] = [name for name in ("relation", "stimulus") if name in counts.columns]
    subtotals = _possible_subtotals(table, counts, group, settings)
    if not subtotals["sums_several"].any():
        return counts
    most_stimuli_have_one = len(subtotals) > 1 and len(subtotals) > counts.n_unique(group) / 2
    if not most_stimuli_have_one:
        if row := first_row(subtotals, pl.col("sums_several") & ~pl.col("is_above_out_of")):
            raise table.error(
                row["line"],
                f"{row['target']} has the sum of the counts above it. If it is a subtotal, delete"
                f" the row. If people wrote it, add {option(keep_word=[row['target']])}",
            )
        subtotals = subtotals.filter("is_above_out_of")
    table.note_lines(subtotals["line"], "Subtotals, which are skipped")
    return counts.filter(~pl.col("line").is_in(subtotals["line"].implode()))


def _possible_subtotals(
    table: Table, counts: pl.DataFrame, group: list[str], settings: NormSettings
) -> pl.DataFrame:
    """The rows that end a group, have a label such as Total, and hold the sum of the others."""
    target = pl.col("target")
    weight = pl.col("weight")
    kept_keys = [match_key(word) for word in settings.keep_words]
    out_of = table.parsed(counts["out_of"]) if "out_of" in counts.columns else settings.out_of
    other_rows = pl.len().over(group) - 1
    return counts.with_columns(
        is_above_out_of=(weight > pl.lit(out_of, pl.Float64)).fill_null(False),
        sums_several=other_rows > 1,
    ).filter(
        target.str.contains(_TOTAL),
        ~target.map_batches(keys_of, pl.String).is_in(kept_keys),
        pl.col("line") == pl.max("line").over(group),
        weight == weight.sum().over(group) / 2,
    )
