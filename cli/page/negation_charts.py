"""The figures of Kikuchi, Hara and Suzuki, for one model on one pair set."""

import math
from typing import Any

import altair as alt

from kotokura.cli.page.figure import WIDTH, Figure, Record, chart, only
from kotokura.cli.page.style import BLUE, INK, ORANGE
from kotokura.warehouse.matrix_sheet import POINT_COLOURS

_CELL, _HEIGHT, _NARROW = 9, 380, 340
_MARKED = 30


def matrix(cells: list[Record], places: list[Record]) -> Figure:
    pairs = len(places)
    order = list(range(1, pairs + 1))

    def across(field: str) -> Any:
        return alt.X(f"{field}:O", axis=None, scale=alt.Scale(domain=order))

    def down(field: str) -> Any:
        return alt.Y(f"{field}:O", axis=None, scale=alt.Scale(domain=order))

    colours = alt.Scale(domain=list(POINT_COLOURS), range=list(POINT_COLOURS.values()))
    layers = [
        chart()
        .transform_calculate(
            question="datum.a + ' → ' + datum.b + ',  ' + datum.c + ' → ' + datum.d",
            top_ten="join(datum.candidates, ', ')",
        )
        .mark_rect(stroke="white", strokeWidth=0.5, aria=False)
        .encode(
            across("example_place"),
            down("asked_place"),
            alt.Fill(
                "points:O",
                scale=colours,
                legend=alt.Legend(title="Points", titleOrient="left", offset=104),
            ),
            tooltip=["question:N", "rank:Q", "points:Q", alt.Tooltip("top_ten:N", title="top ten")],
        )
    ]
    # Each margin has the words, then the frequency ranks of the word and of the answer.
    for field, distance in (("word", 46), ("word_rank", 25), ("answer_rank", 4)):
        marked = min(_MARKED, pairs // 3)
        is_top, is_bottom = f"datum.{field} <= {marked}", f"datum.{field} > {pairs - marked}"
        ink = f"{is_top} ? '{BLUE}' : {is_bottom} ? '{ORANGE}' : '#9aa3b0'"
        look = {
            "fontSize": 8.5,
            "baseline": "middle",
            "color": INK if field == "word" else alt.expr(ink),
        }
        margin = (
            chart("places").transform_filter(f"isValid(datum.{field})").encode(text=f"{field}:N")
        )
        layers += [
            margin.mark_text(align="right", **look).encode(
                down("question_place"), x=alt.value(-distance)
            ),
            margin.mark_text(align="left", angle=270, **look).encode(
                across("example_place"), y=alt.value(-distance)
            ),
        ]
    return Figure(
        "matrix",
        "Every question's points",
        "Rows are the pairs asked, and columns the examples, each sorted by its sum. The margins"
        " give the frequency ranks of the word and, next to the cells, of its answer: the top"
        f" {marked} in blue, the bottom {marked} in orange.",
        ("points_matrix", "score_places"),
        alt.layer(*layers).properties(width=pairs * _CELL, height=pairs * _CELL),
        {
            "rows": only(
                cells,
                "asked_place",
                "example_place",
                "a",
                "b",
                "c",
                "d",
                "rank",
                "points",
                "candidates",
            ),
            "places": places,
        },
        has_fixed_width=True,
    )


def sums(places: list[Record]) -> Figure:
    rows = [
        {
            "role": f"as {role}",
            "place": row[f"{role}_place"],
            "sum": row[f"as_{role}"],
            "word": row["word"],
            "pair_id": row["pair_id"],
        }
        for role in ("question", "example")
        for row in places
        if row[f"as_{role}"] is not None
    ]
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


def top_pairs(entangled: list[Record], published: list[Record]) -> Figure:
    rows = sorted(
        (row for row in entangled if row["answer_rank"] <= _MARKED),
        key=lambda row: -row["score_sum"],
    )
    paper = {row["word"]: row for row in published}
    words = [row["word"] for row in rows]
    y = alt.Y("word:N", title=None, sort=words, scale=alt.Scale(domain=words))

    def panel(field: str, title: str, colour: str, form: str, has_words: bool) -> Any:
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
    return Figure(
        "top-pairs",
        f"The {len(rows)} pairs with the most frequent answers",
        "Score beside shared contexts." + " Black ticks are the paper's Table 5." * bool(ticks),
        ("entanglement", "published_comparison"),
        alt.hconcat(
            panel("score_sum", "Score sum", BLUE, ".2f", True),
            panel("intersection", "Intersection", ORANGE, ".3f", False),
            spacing=24,
        ),
        {"rows": rows, "paper": ticks},
        has_fixed_width=True,
    )


def against_frequency(entangled: list[Record]) -> Figure:
    rows = [row for row in entangled if row["answer_occurrences"] > 0]
    x = alt.X(
        "answer_occurrences:Q",
        title="Occurrences of the answer",
        scale=alt.Scale(type="log", nice=False, padding=14),
        axis=alt.Axis(
            labelFlush=20,
            labelOverlap="greedy",
            values=[step * 10**n for n in range(10) for step in (1, 3)],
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
    wide, narrow = (_label_lifts(rows, xs, width - 80) for width in (WIDTH, _NARROW))
    marked = [
        row | {"wide": wide.get(at, 0), "narrow": narrow.get(at, 0)} for at, row in enumerate(rows)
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
    labels = base.mark_text(fontSize=11, color=INK, **placed).encode(text="word:N")
    return alt.layer(labels, dots).properties(height=_HEIGHT), {"rows": marked}


def _label_lifts(rows: list[Record], xs: list[float], width: int) -> dict[int, int]:
    """How far above or below its dot each label has room, the highest scores choosing first."""

    def pixels(values: list[float], size: int) -> list[float]:
        low, high = min(values, default=0), max(values, default=0)
        return [size * (value - low) / ((high - low) or 1) for value in values]

    dots = list(
        zip(
            pixels(xs, width), pixels([row["score_sum"] for row in rows], _HEIGHT - 36), strict=True
        )
    )
    boxes = [(x, y, 3.0, 3.0) for x, y in dots]
    lifts: dict[int, int] = {}
    for at in sorted(range(len(rows)), key=lambda at: (-dots[at][1], -dots[at][0])):
        for lift in (10, -11):
            x, y, half = dots[at][0], dots[at][1] + lift, 5.7 * len(rows[at]["word"])
            if all(abs(x - u) >= half + w or abs(y - v) >= 6 + h for u, v, w, h in boxes):
                lifts[at] = lift
                boxes.append((x, y, half, 6))
                break
    return lifts
