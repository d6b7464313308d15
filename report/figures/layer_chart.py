"""The score of each layer, for the families that were read in context."""

from collections import Counter
from typing import Any

import altair as alt

from kotokura.report import candidates
from kotokura.report.figures.comparison_charts import points_title, tooltips
from kotokura.report.figures.figure import Figure, Record, chart
from kotokura.report.figures.style import INK
from kotokura.warehouse.errors import counted, listed

_HEIGHT = 320
_BASELINE = "neighbour"


def layers(pair_set: str, runs: list[Record]) -> Figure | None:
    """`runs` are rows of `analogy_scores` for one method, each with its `family` and `layer`.

    There is no figure unless a family has a score for two layers.
    """
    scored = [run for run in runs if not run["caveat"]]
    depths = Counter(run["family"] for run in scored if run["layer"] is not None)
    layered = {family for family, depth in depths.items() if depth > 1}
    if not layered:
        return None
    curves: list[Record] = []
    references: list[Record] = []
    for run in scored:
        is_curve = run["family"] in layered
        row = run | {"series": _series(run, is_curve=is_curve, with_size=candidates.differ(scored))}
        (curves if is_curve else references).append(row)
    names = list(dict.fromkeys(row["series"] for row in [*curves, *references]))
    legend = alt.Legend(symbolOpacity=1, symbolType="circle", columns=1)
    colour = alt.Color("series:N", scale=alt.Scale(domain=names), legend=legend)
    drawn = alt.layer(
        *_references(colour, points_title(scored)),
        *_curves(colour, points_title(scored), curves),
    ).properties(height=_HEIGHT)
    caption = (
        "Layer 0 is the input layer. Bands are 95% intervals, and level lines are other models."
        " Dashed lines are the nearest neighbour alone."
    )
    if lacking := list(dict.fromkeys(run["family"] for run in runs if run["caveat"])):
        caption += f" Left out for lack of the words: {listed(lacking)}."
    return Figure(
        "layers",
        f"{pair_set} by layer",
        caption,
        ("analogy_scores", "models"),
        drawn,
        {"rows": curves, "references": references},
        (pair_set,),
    )


def _series(run: Record, *, is_curve: bool, with_size: bool) -> str:
    """The seeds of one training share a name, and so do layers among the same words."""
    is_whole_family = is_curve or (run["layer"] is None and run["part"] is None)
    name = str(run["family"] if is_whole_family else run["model"])
    return f"{name} ({counted(run['candidates'], 'word')})" if with_size else name


def _y(field: str, title: str) -> alt.Y:
    scale, axis = alt.Scale(domain=[0, 1]), alt.Axis(tickCount=5)
    return alt.Y(f"{field}:Q", title=title, scale=scale, axis=axis)


def _references(colour: alt.Color, title: str) -> list[Any]:
    base = chart("references").encode(colour)
    return [
        base.mark_rect(opacity=0.1).encode(_y("mean_points_low", title), y2="mean_points_high:Q"),
        base.mark_rule(strokeDash=[4, 3]).encode(_y("baseline", title)),
        base.mark_rule(strokeWidth=2).encode(_y("mean_points", title), tooltip=tooltips()),
    ]


def _curves(colour: alt.Color, title: str, rows: list[Record]) -> list[Any]:
    """No line joins two layers that ranked different words."""
    method = rows[0]["method"]
    x = alt.X(
        "layer:Q",
        title="Layer",
        scale=alt.Scale(nice=False, zero=False),
        axis=alt.Axis(values=sorted({row["layer"] for row in rows}), format="d", grid=False),
    )
    dashes = alt.Scale(domain=[method, _BASELINE], range=[[1, 0], [4, 3]])
    legend = alt.Legend(symbolType="stroke", symbolStrokeColor=INK, symbolSize=400, columns=1)
    base = chart().encode(x, colour, detail="candidate_set:N")

    def line(field: str, name: str, width: float) -> Any:
        dash = alt.StrokeDash("line:N", scale=dashes, legend=legend)
        named = base.transform_calculate(line=repr(name))
        return named.mark_line(strokeWidth=width).encode(_y(field, title), dash)

    return [
        base.mark_area(opacity=0.15).encode(_y("mean_points_low", title), y2="mean_points_high:Q"),
        line("baseline", _BASELINE, 1),
        line("mean_points", method, 2),
        base.mark_circle(size=40, opacity=1).encode(_y("mean_points", title), tooltip=tooltips()),
    ]
