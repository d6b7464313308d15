"""Models and pair sets side by side."""

from typing import Any

import altair as alt

from kotokura.report import candidates
from kotokura.report.figures.figure import Figure, Record, chart
from kotokura.report.figures.style import BLUE, INK, MUTED, ORANGE
from kotokura.warehouse.errors import counted

_NUMBERS = ("mean_points", "mean_points_low", "mean_points_high", "baseline", "coverage")
# With more rows than this, they stand closer together.
_MOST_ROOMY = 12


def points_title(runs: list[Record]) -> str:
    """An exported figure has no caption, so its axis says which words competed."""
    if candidates.differ(runs):
        return "Mean points (not comparable: different candidates)"
    if not runs:
        return "Mean points"
    return f"Mean points among {counted(runs[0]['candidates'], 'candidate')}"


def tooltips() -> list[Any]:
    numbers = [alt.Tooltip(f"{name}:Q", format=".3f") for name in _NUMBERS]
    return ["model:N", "method:N", *numbers, alt.Tooltip("candidates:Q", format=",")]


def scores(pair_set: str, runs: list[Record]) -> Figure:
    """A model that lacks the words gets a remark in place of a score."""
    has_methods = len({run["method"] for run in runs}) > 1
    scored = [run for run in runs if not run["caveat"]]
    rows = [
        run
        | {
            "label": f"{run['model']} ({run['method']})" if has_methods else run["model"],
            "remark": f"lacks the words: {run['coverage']:.0%} coverage" if run["caveat"] else None,
            "among": counted(run["candidates"], "word"),
        }
        for run in runs
    ]
    labels = list(dict.fromkeys(row["label"] for row in rows))
    y = alt.Y(
        "label:N",
        title=None,
        scale=alt.Scale(domain=labels),
        axis=alt.Axis(ticks=False, domain=False, labelColor=INK, labelLimit=170, labelPadding=8),
    )

    def x(field: str) -> alt.X:
        return alt.X(
            f"{field}:Q",
            title=points_title(scored),
            scale=alt.Scale(domain=[0, 1]),
            axis=alt.Axis(tickCount=5),
        )

    fair = chart().transform_filter("!datum.remark").encode(y, tooltip=tooltips())
    drawn = alt.layer(
        fair.mark_rule(color=BLUE, strokeWidth=2).encode(
            x("mean_points_low"), x2="mean_points_high:Q"
        ),
        fair.mark_tick(color=ORANGE, thickness=2, size=14).encode(x("baseline")),
        fair.mark_circle(color=BLUE, size=70, opacity=1).encode(x("mean_points")),
        chart()
        .transform_filter("datum.remark")
        .mark_text(align="left", color=MUTED)
        .encode(y, x=alt.value(6), text="remark:N"),
    ).properties(height=(26 if len(labels) <= _MOST_ROOMY else 18) * len(labels))
    caption = "Dots are scores, with 95% intervals. Orange ticks are the nearest neighbour alone."
    if candidates.differ(scored):
        sizes = fair.mark_text(align="left", dx=8, color=MUTED)
        drawn += sizes.encode(x=alt.value("width"), text="among:N")
        caption += " On the right is how many words competed. With fewer, a score is easier to get."
    return Figure(
        "scores", pair_set, caption, ("analogy_scores",), drawn, {"rows": rows}, (pair_set,)
    )
