"""Rows that people type among the answers: totals, and an example of how to answer."""

import re

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.keying import keys_of

_TOTAL = (
    r"(?i)^\s*(?:(?:grand )?totals?|subtotal|sum|mean|average|[合小総]?計|平均|回答数)\s*[:：]?\s*$"
)
_EXAMPLE = r"(?i)^\W*(?:example|sample|e\.?g\.?|(?:記入|回答|入力)?例)\W*$"


def skip_totals(table: Table, layout: Layout) -> None:
    """A row labelled Total, with only numbers after that, where no answer would look so."""
    if not table.holds(_TOTAL):
        return
    needed = [*layout.places("stimulus"), *layout.places("subject"), *layout.places("weight")]
    if layout.shape == "pair" or layout.places("judgment"):
        needed += layout.places("target")
    words = {each.place for each in layout.columns if each.role in ("stimulus", "target", "answer")}
    totals = []
    labels = [table.cell(at).str.contains(_TOTAL) for at in range(table.width)]
    for line, row in table.lines_where(pl.any_horizontal(labels)):
        label, *rest = (at for at, cell in enumerate(row) if cell)
        has_words = any(re.search(r"[^\W\d]", row[at]) for at in rest)
        is_total = re.match(_TOTAL, row[label]) and not has_words
        if is_total and (label not in words or not all(row[at] for at in needed)):
            totals.append(line)
    table.skip(pl.col("line").is_in(totals), "Rows of totals")


def skip_examples(table: Table, layout: Layout) -> None:
    places = [each.place for each in layout.columns if each.role in ("subject", "name", "number")]
    if places and table.holds(_EXAMPLE):
        labels = [table.cell(at).str.contains(_EXAMPLE) for at in places]
        table.skip(pl.any_horizontal(labels), "Rows that show an example")


def without_subtotals(table: Table, counts: pl.DataFrame, settings: NormSettings) -> pl.DataFrame:
    """A subtotal ends the rows of a stimulus with their sum, under a target such as Total or 計.

    People also answer with those words. So it is surely a subtotal only if most stimuli have one,
    or if it counts more people than were asked.
    """
    target, weight = pl.col("target"), pl.col("weight")
    if not counts["target"].str.contains(_TOTAL).any():
        return counts
    group = [name for name in ("relation", "stimulus") if name in counts.columns]
    kept = list(map(match_key, settings.keep_words))
    out_of = table.parsed(counts["out_of"]) if "out_of" in counts.columns else settings.out_of
    sums = counts.with_columns(
        is_too_many=weight > pl.lit(out_of, pl.Float64), has_several=pl.len().over(group) > 2
    ).filter(
        target.str.contains(_TOTAL),
        ~target.map_batches(keys_of, pl.String).is_in(kept),
        pl.col("line") == pl.max("line").over(group),
        2 * weight == weight.sum().over(group),
    )
    if not sums["has_several"].any():
        return counts
    is_usual = len(sums) > 1 and 2 * len(sums) > counts.n_unique(group)
    if not is_usual:
        is_sure = pl.col("is_too_many").fill_null(False)
        table.refuse(
            sums,
            pl.col("has_several") & ~is_sure,
            "{target} has the sum of the counts above it. If it is a subtotal, delete the row. If"
            " people wrote it, add --keep-word '{target}'",
        )
        sums = sums.filter(is_sure)
    table.note_lines(sums["line"], "Subtotals, which are skipped")
    return counts.filter(~pl.col("line").is_in(sums["line"].implode()))
