"""The figures of Kikuchi, Hara and Suzuki, for one model on one pair set."""

import math
from typing import Any

import altair as alt

from kotokura.report.figures import labels
from kotokura.report.figures.figure import WIDTH, Figure, Record, chart
from kotokura.report.figures.style import BLUE, INK, ORANGE

# As in the paper's Table 5.
TOP_PAIRS = 30
# In pixels: a scatter plot's height, its width on a phone, and what its axes take of each.
_HEIGHT, _NARROW_WIDTH = 380, 340
_AXIS_HEIGHT, _AXIS_WIDTH = 36, 80


def sums(places: list[Record]) -> Figure:
    rows = _sums_as("question", places) + _sums_as("example", places)
    roles = alt.Scale(domain=["as question", "as example"])
    drawn = (
        chart()
        .mark_line(point={"size": 14}, strokeWidth=2)
        .encode(
            alt.X(
                "place:Q",
                title="Pairs, best first",
                scale=alt.Scale(nice=False),
                axis=alt.Axis(grid=False, tickCount=5),
            ),
            alt.Y("sum:Q", title="Sum of points"),
            alt.Color("role:N", scale=roles),
            alt.StrokeDash("role:N", scale=roles),
            tooltip=["word:N", "role:N", "sum:Q"],
        )
    )
    caption = (
        "A steep curve means that the pair matters in that role; a flat one that any pair will do."
    )
    return Figure(
        "sums",
        "Sums as question and as example",
        caption,
        ("score_places",),
        drawn.properties(height=260),
        {"rows": rows},
    )


def _sums_as(role: str, places: list[Record]) -> list[Record]:
    return [
        {
            "role": f"as {role}",
            "place": row[f"{role}_place"],
            "sum": row[f"as_{role}"],
            "word": row["word"],
            "pair_id": row["pair_id"],
        }
        for row in places
        if row[f"as_{role}"] is not None
    ]


def top_pairs(entangled: list[Record], published: list[Record]) -> Figure:
    rows = sorted(
        (row for row in entangled if row["answer_rank"] <= TOP_PAIRS),
        key=lambda row: -row["score_sum"],
    )
    paper = {row["word"]: row for row in published}
    words = [row["word"] for row in rows]
    y = alt.Y("word:N", title=None, sort=words, scale=alt.Scale(domain=words))

    def panel(field: str, title: str, colour: str, form: str, *, has_words: bool) -> Any:
        own_y = y.axis(ticks=False, domain=False, labelColor=INK) if has_words else y.axis(None)
        x = alt.X(f"{field}:Q", title=title, axis=alt.Axis(orient="top", tickCount=3))
        bars = (
            chart()
            .mark_bar(color=colour, height=11)
            .encode(
                x, own_y, tooltip=["word:N", "answer:N", alt.Tooltip(f"{field}:Q", format=form)]
            )
        )
        ticks = (
            chart("paper")
            .mark_tick(color=INK, thickness=2, size=15)
            .encode(x, own_y, tooltip=["word:N", alt.Tooltip(f"{field}:Q", title="in the paper")])
        )
        return alt.layer(bars, ticks).properties(width=130, height=len(rows) * 18)

    ticks = [
        {
            "word": word,
            "score_sum": paper[word]["published_score_sum"],
            "intersection": paper[word]["published_intersection"],
        }
        for word in words
        if word in paper
    ]
    caption = "Score beside shared contexts."
    if ticks:
        caption += " Black ticks are the paper's Table 5."
    return Figure(
        "top-pairs",
        f"The {len(rows)} pairs with the most frequent answers",
        caption,
        ("entanglement", "published_comparison"),
        alt.hconcat(
            panel("score_sum", "Score sum", BLUE, ".2f", has_words=True),
            panel("intersection", "Intersection", ORANGE, ".3f", has_words=False),
            spacing=24,
        ),
        {"rows": rows, "paper": ticks},
        has_fixed_width=True,
    )


def _ticks(counts: list[int]) -> list[int]:
    """Round numbers for a log scale. If the counts are too close together for two, their ends."""
    ticks = [step * 10**n for n in range(10) for step in (1, 3)]
    if counts and sum(min(counts) <= tick <= max(counts) for tick in ticks) < 2:
        return sorted({min(counts), max(counts)})
    return ticks


def against_frequency(entangled: list[Record]) -> Figure:
    rows = [row for row in entangled if row["answer_occurrences"] > 0]
    x = alt.X(
        "answer_occurrences:Q",
        title="Occurrences of the answer",
        scale=alt.Scale(type="log", nice=False, padding=14),
        axis=alt.Axis(
            labelFlush=20,
            labelOverlap="greedy",
            values=_ticks([row["answer_occurrences"] for row in rows]),
            format=",",
        ),
    )
    drawn = _scatter(rows, x, [math.log(row["answer_occurrences"]) for row in rows])
    caption = "Each dot is a pair. Labels are left out where they would collide."
    return Figure("frequency", "Score against frequency", caption, ("entanglement",), *drawn)


def against_intersection(entangled: list[Record]) -> Figure:
    rows = [row for row in entangled if row["intersection"] is not None]
    x = alt.X(
        "intersection:Q",
        title="Histogram intersection of preceding bigrams",
        scale=alt.Scale(nice=False, zero=False, padding=14),
        axis=alt.Axis(tickCount=6),
    )
    drawn = _scatter(rows, x, [row["intersection"] for row in rows])
    caption = (
        "Pairs to the right share more of their contexts. A rare word's intersection is biased low."
    )
    return Figure(
        "intersection", "Score against shared contexts", caption, ("entanglement",), *drawn
    )


def _scatter(rows: list[Record], x: Any, xs: list[float]) -> tuple[Any, dict[str, list[Record]]]:
    """The chart and its datasets. `xs` are proportional to the dots' places on the x axis."""
    words = [row["word"] for row in rows]
    scores = [row["score_sum"] for row in rows]
    height = _HEIGHT - _AXIS_HEIGHT
    if_wide = labels.lifts(words, xs, scores, width=WIDTH - _AXIS_WIDTH, height=height)
    if_narrow = labels.lifts(words, xs, scores, width=_NARROW_WIDTH - _AXIS_WIDTH, height=height)
    marked = [
        row | {"wide": wide, "narrow": narrow}
        for row, wide, narrow in zip(rows, if_wide, if_narrow, strict=True)
    ]
    y = alt.Y(
        "score_sum:Q",
        title="Score sum",
        scale=alt.Scale(nice=False, padding=18),
        axis=alt.Axis(tickCount=5),
    )
    base = chart().encode(x, y)
    tips = [
        "word:N",
        "answer:N",
        "score_sum:Q",
        "answer_occurrences:Q",
        alt.Tooltip("intersection:Q", format=".3f"),
    ]
    dots = base.mark_circle(size=46, color=BLUE, opacity=0.75, cursor="pointer").encode(
        tooltip=tips
    )
    lift = f"(width > {WIDTH - 120} ? datum.wide : datum.narrow)"
    placed = {"dy": alt.expr(f"-{lift}"), "opacity": alt.expr(f"{lift} ? 1 : 0")}
    texts = base.mark_text(fontSize=11, color=INK, **placed).encode(text="word:N")
    return alt.layer(texts, dots).properties(height=_HEIGHT), {"rows": marked}
