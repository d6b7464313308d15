"""The points of every question as a matrix (Kikuchi, Hara and Suzuki, Tables 3 and 4)."""

from typing import Any

import altair as alt

from kotokura.report.figures.figure import Figure, Record, chart, only
from kotokura.report.figures.negation_charts import TOP_PAIRS
from kotokura.report.figures.style import BLUE, INK, ORANGE
from kotokura.report.matrix_sheet import POINT_COLOURS

_CELL_PIXELS = 9
_CELL_COLUMNS = ("asked_place", "example_place", "a", "b", "c", "d", "rank", "points", "candidates")
# What the margins show, and how many pixels from the cells.
_MARGINS = {"word": 46, "word_rank": 25, "answer_rank": 4}
_MIDDLE_RANK_COLOUR = "#9aa3b0"


def matrix(cells: list[Record], places: list[Record]) -> Figure:
    pairs = len(places)
    marked = min(TOP_PAIRS, pairs // 3)
    scale = alt.Scale(domain=list(range(1, pairs + 1)))
    layers = [_cells(scale)]
    for field, distance in _MARGINS.items():
        colour = INK if field == "word" else _rank_colour(field, marked, pairs)
        layers += _margins(field, distance, colour, scale)
    side = pairs * _CELL_PIXELS
    return Figure(
        "matrix",
        "Every question's points",
        "Rows are the pairs asked, and columns the examples, each sorted by its sum. The margins"
        " give the frequency ranks of the word and, next to the cells, of its answer: the top"
        f" {marked} in blue, the bottom {marked} in orange.",
        ("points_matrix", "score_places"),
        alt.layer(*layers).properties(width=side, height=side),
        {"rows": only(cells, *_CELL_COLUMNS), "places": places},
        has_fixed_width=True,
    )


def _cells(scale: alt.Scale) -> Any:
    colours = alt.Scale(domain=list(POINT_COLOURS), range=list(POINT_COLOURS.values()))
    legend = alt.Legend(title="Points", titleOrient="left", offset=104)
    return (
        chart()
        .transform_calculate(
            question="datum.a + ' → ' + datum.b + ',  ' + datum.c + ' → ' + datum.d",
            top_ten="join(datum.candidates, ', ')",
        )
        .mark_rect(stroke="white", strokeWidth=0.5, aria=False)
        .encode(
            alt.X("example_place:O", axis=None, scale=scale),
            alt.Y("asked_place:O", axis=None, scale=scale),
            alt.Fill("points:O", scale=colours, legend=legend),
            tooltip=["question:N", "rank:Q", "points:Q", alt.Tooltip("top_ten:N", title="top ten")],
        )
    )


def _rank_colour(field: str, marked: int, pairs: int) -> Any:
    is_top = f"datum.{field} <= {marked}"
    is_bottom = f"datum.{field} > {pairs - marked}"
    return alt.expr(f"{is_top} ? '{BLUE}' : {is_bottom} ? '{ORANGE}' : '{_MIDDLE_RANK_COLOUR}'")


def _margins(field: str, distance: int, colour: Any, scale: alt.Scale) -> list[Any]:
    """One field's text to the left of the rows, and above the columns."""
    texts = chart("places").transform_filter(f"isValid(datum.{field})").encode(text=f"{field}:N")
    look = {"fontSize": 8.5, "baseline": "middle", "color": colour}
    left = texts.mark_text(align="right", **look).encode(
        alt.Y("question_place:O", axis=None, scale=scale), x=alt.value(-distance)
    )
    above = texts.mark_text(align="left", angle=270, **look).encode(
        alt.X("example_place:O", axis=None, scale=scale), y=alt.value(-distance)
    )
    return [left, above]
