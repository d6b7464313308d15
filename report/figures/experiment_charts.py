"""The results of experiments on the corpus."""

import altair as alt

from kotokura.report.figures.figure import Figure, Record, chart
from kotokura.report.figures.style import BLUE, INK, MUTED, ORANGE
from kotokura.warehouse.errors import counted

# More rows than this could not be read.
_MOST_PAIRS = 100
_ROW_HEIGHT = 15
_GREY = "#aab2be"
_CLEAR, _UNCLEAR = "holds over the seeds", "the seeds cannot tell"
# Each experiment's arms as the key names them: the treatment, its control, and what was left.
_ARMS = {
    "contexts": {
        "alike": "shared contexts",
        "random": "a random half",
        "unlike": "the other contexts",
    },
    "split": {
        "rest": "without these uses",
        "random": "without as many at random",
        "apart": "these uses alone",
    },
}


def arms(means: list[Record], effects: list[Record]) -> Figure:
    """From the rows of `experiment_means` and `pair_effects`, for contexts or for a split."""
    first = means[0]
    names = _ARMS[first["experiment"]]
    treatment, control, _ = names
    treated = [row for row in means if row["arm"] == treatment]
    shown = sorted(treated, key=lambda row: -row["occurrences"])[:_MOST_PAIRS]
    shown.sort(key=lambda row: -row["score_sum"])
    labels = {row["pair_id"]: f"{row['word']} → {row['answer']}" for row in shown}
    is_clear = {
        row["pair_id"]: row["verdict"] in ("supported", "contradicted")
        for row in effects
        if row["is_decisive"]
    }
    rows = [
        row
        | {
            "pair": labels[row["pair_id"]],
            "learnt from": names[row["arm"]],
            "difference": _CLEAR if is_clear[row["pair_id"]] else _UNCLEAR,
        }
        for row in means
        if row["pair_id"] in labels
    ]
    # Later rows are drawn on top, and the control is the smallest mark.
    rows.sort(key=lambda row: (row["arm"] == control, row["arm"] == treatment))
    y = alt.Y(
        "pair:N",
        title=None,
        scale=alt.Scale(domain=list(labels.values())),
        axis=alt.Axis(ticks=False, domain=False, labelColor=INK, labelFontSize=11, labelPadding=6),
    )
    hypothesis = first["hypothesis"]
    x = alt.X(
        "score_sum:Q",
        title=f"Score sum. These uses: {hypothesis}" if hypothesis else "Score sum",
        scale=alt.Scale(domain=[0, max(row["questions"] for row in rows)], padding=8, nice=False),
        axis=alt.Axis(tickCount=5),
    )
    key = list(names.values())
    gaps = (
        chart()
        .transform_filter(alt.FieldOneOfPredicate("arm", [treatment, control]))
        .mark_line(color=MUTED, strokeWidth=1.5)
        .encode(
            x,
            y,
            alt.StrokeDash(
                "difference:N",
                scale=alt.Scale(domain=[_CLEAR, _UNCLEAR], range=[[1, 0], [1.5, 3]]),
                legend=alt.Legend(orient="bottom", symbolType="stroke", symbolSize=300),
            ),
            detail="pair:N",
        )
    )
    dots = (
        chart()
        .mark_point(filled=True, size=55, opacity=0.9, cursor="pointer")
        .encode(
            x,
            y,
            alt.Color(
                "learnt from:N",
                scale=alt.Scale(domain=key, range=[BLUE, ORANGE, _GREY]),
                legend=alt.Legend(columns=alt.expr("width < 330 ? 1 : 3")),
            ),
            alt.Shape(
                "learnt from:N", scale=alt.Scale(domain=key, range=["circle", "diamond", "cross"])
            ),
            tooltip=[
                "pair:N",
                "learnt from:N",
                "occurrences:Q",
                alt.Tooltip("score_sum:Q", title="score sum", format=".1f"),
                alt.Tooltip("lowest_sum:Q", title="worst seed", format=".1f"),
                alt.Tooltip("highest_sum:Q", title="best seed", format=".1f"),
            ],
        )
    )
    drawn = alt.layer(gaps, dots).properties(height=alt.Step(_ROW_HEIGHT))
    caption = f"Each row is a pair, learnt from parts of its occurrences. {_made_from(first)}"
    if len(shown) < len(treated):
        caption += f" These are the {len(shown)} most frequent of {len(treated):,} pairs."
    views, datasets = ("experiment_means",), {"rows": rows}
    if hypothesis:
        title = f"Setting apart {hypothesis}"
        return Figure("split", title, caption, views, drawn, datasets, (hypothesis,))
    title = "Shared contexts against a random half, at equal frequency"
    return Figure("arms", title, caption, views, drawn, datasets)


def against_occurrences(means: list[Record], curves: list[Record]) -> Figure:
    """From the rows of `experiment_means` and `frequency_curves` for an experiment on frequency."""
    rows = [row | {"pair": f"{row['word']} → {row['answer']}"} for row in means]
    groups = [row | {"group": _group(row)} for row in curves]
    x = alt.X(
        "occurrences:Q",
        title="Occurrences that the answer was learnt from",
        scale=alt.Scale(type="log", nice=False, padding=14),
        axis=alt.Axis(
            labelOverlap="greedy",
            values=[step * 10**n for n in range(10) for step in (1, 3)],
            format=",",
        ),
    )
    y = alt.Y(
        "mean_points:Q", title="Mean points; a grey line is one pair", axis=alt.Axis(tickCount=5)
    )
    score = alt.Tooltip("mean_points:Q", title="mean points", format=".3f")
    pairs = (
        chart()
        .mark_line(color=MUTED, strokeWidth=0.7, opacity=0.3, point={"size": 16, "color": MUTED})
        .encode(x, y, detail="pair:N", tooltip=["pair:N", "occurrences:Q", score])
    )
    key = alt.Scale(domain=list(dict.fromkeys(row["group"] for row in groups)))
    legend = alt.Legend(columns=alt.expr("width < 420 ? 1 : 2"))
    of_groups = chart("groups").encode(x, y, alt.Color("group:N", scale=key, legend=legend))
    drawn = alt.layer(
        pairs,
        of_groups.mark_line(strokeWidth=2.5),
        of_groups.mark_point(filled=True, size=70, opacity=1).encode(
            alt.Shape("group:N", scale=key), tooltip=["group:N", "occurrences:Q", score]
        ),
    )
    caption = (
        "Each thin line is a pair, whose answer was learnt from random samples and from the rest."
        f" Thick lines are means over the same pairs. {_made_from(means[0])}"
    )
    return Figure(
        "occurrences",
        "Score against the number of occurrences",
        caption,
        ("experiment_means", "frequency_curves"),
        drawn.properties(height=340),
        {"rows": rows, "groups": groups},
    )


def _group(curve: Record) -> str:
    return f"mean of {counted(curve['pairs'], 'pair')}, samples to {curve['largest_sample']}"


def _made_from(row: Record) -> str:
    seeds = "one seed" if row["seeds"] == 1 else f"means of {row['seeds']} seeds"
    return f"{row['model']} on {row['pair_set']}, {seeds}."
