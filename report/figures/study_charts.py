"""The figures of Kasahara et al., for one study."""

from typing import Any

import altair as alt

from kotokura.report.figures.figure import Figure, Record, chart

_HEIGHT = 260


def _series(field: str, rows: list[Record], order: list[str]) -> list[Any]:
    """A relation or retriever keeps its colour and shape from chart to chart."""
    present = [each for each in order if any(row[field] == each for row in rows)]
    legend = alt.Legend(values=present, columns=_legend_columns(present), symbolOpacity=1)
    scale = alt.Scale(domain=order)
    return [
        alt.Color(f"{field}:N", scale=scale, legend=legend),
        alt.Shape(f"{field}:N", scale=scale, legend=legend),
    ]


def _legend_columns(names: list[str]) -> int:
    """Short names fit side by side. Long ones stand in one column."""
    return 3 if sum(map(len, names)) < 36 else 1


def _lines(x: Any, y: Any, series: list[Any], tips: list[Any]) -> Any:
    base = chart().encode(x, y, series[0])
    dots = base.mark_point(filled=True, size=36, opacity=1).encode(series[1], tooltip=tips)
    return alt.layer(base.mark_line(strokeWidth=1.5), dots).properties(height=_HEIGHT)


def relevancy(study: str, rows: list[Record], relations: list[str]) -> Figure:
    drawn = (
        chart()
        .mark_point(filled=True, opacity=0.7)
        .encode(
            alt.X(
                "recollection:Q",
                title="Subjects who recollected the pair",
                scale=alt.Scale(type="sqrt", nice=False, zero=False, padding=10),
                axis=alt.Axis(values=[1, 2, 5, 10, 20, 50, 100, 200, 500], format="d"),
            ),
            alt.Y(
                "mean_share:Q",
                title="Mean share who accept it",
                scale=alt.Scale(domain=[0, 1]),
                axis=alt.Axis(format="%", tickCount=4),
            ),
            alt.Size("pairs:Q", scale=alt.Scale(type="sqrt", range=[12, 220]), legend=None),
            *_series("relation", rows, relations),
            tooltip=[
                "relation:N",
                "recollection:Q",
                "pairs:Q",
                alt.Tooltip("mean_relevancy:Q", format=".1f"),
            ],
        )
        .properties(height=_HEIGHT)
    )
    caption = "Larger marks stand for more pairs. The horizontal scale is the square root."
    return Figure(
        "relevancy",
        "Relevancy by recollection weight",
        caption,
        ("relevancy_by_recollection",),
        drawn,
        {"rows": rows},
        (study,),
    )


def controls(study: str, rows: list[Record], relations: list[str]) -> Figure:
    drawn = _lines(
        alt.X(
            "relevancy:Q",
            title="Subjects who accept the control",
            axis=alt.Axis(tickMinStep=1, tickCount=8),
        ),
        alt.Y("sum(pairs):Q", title="Controls", impute={"value": 0}),
        _series("relation", rows, relations),
        ["relation:N", "relevancy:Q", alt.Tooltip("sum(pairs):Q", title="controls")],
    )
    caption = "Controls pair a stimulus with a word that nobody gave for it."
    return Figure(
        "controls",
        "How controls were judged",
        caption,
        ("control_relevancy",),
        drawn,
        {"rows": rows},
        (study,),
    )


def precision(study: str, relation: str, rows: list[Record], labels: dict[str, str]) -> Figure:
    """Only the retrievers that have `labels` are drawn."""
    rows = [row | {"label": labels[row["retriever"]]} for row in rows if row["retriever"] in labels]
    drawn = _lines(
        alt.X("recall:Q", title="Recall", axis=alt.Axis(tickCount=5)),
        alt.Y("precision:Q", title="Interpolated precision", axis=alt.Axis(tickCount=5)),
        _series("label", rows, list(labels.values())),
        ["retriever:N", "recall:Q", alt.Tooltip("precision:Q", format=".3f")],
    )
    caption = (
        "Averaged over all stimuli with a gold target. One that a retriever lacks scores 0. Each"
        " retriever ranks its own words, and the legend says how many."
    )
    return Figure(
        "precision",
        f"Retrieving {relation}",
        caption,
        ("precision_recall", "retrieval_candidates"),
        drawn,
        {"rows": rows},
        (study, relation),
    )
