"""Which figures a warehouse has the data for."""

from kotokura.cli.findings import records
from kotokura.cli.page import comparison_charts, negation_charts, study_charts
from kotokura.cli.page.figure import Figure, Record
from kotokura.warehouse import Warehouse
from kotokura.warehouse.catalogue import Filters

_MOST_PAIRS = 150


def focus(warehouse: Warehouse, filters: Filters) -> Filters | None:
    """The run to show in detail: of those chosen, preferably the first by 3cosadd on negation.

    One with the words for under half of its questions would only look like a poor model.
    """
    runs = [
        run
        for run in records(warehouse, "analogy_runs", filters)
        if 2 * run["answered"] >= run["questions"]
    ]
    if not runs:
        return None
    run = min(
        runs,
        key=lambda run: (
            run["method"] == "neighbour",
            run["method"] != "3cosadd",
            run["pair_set"] != "negation",
            run["step_id"],
        ),
    )
    return Filters(run["model"], run["pair_set"], run["method"])


def run_figures(warehouse: Warehouse, run: Filters) -> list[Figure]:
    places = records(warehouse, "score_places", run)
    figures = []
    if len(places) <= _MOST_PAIRS and (cells := records(warehouse, "points_matrix", run)):
        figures.append(negation_charts.matrix(cells, places))
    figures.append(negation_charts.sums(places))
    entangled = [
        row for row in records(warehouse, "entanglement", run) if row["score_sum"] is not None
    ]
    if any(row["intersection"] is not None for row in entangled):
        is_papers = (run.pair_set, run.method) == ("negation", "3cosadd")
        published = records(warehouse, "published_comparison", run) if is_papers else []
        figures += [
            negation_charts.top_pairs(entangled, published),
            negation_charts.against_frequency(entangled),
            negation_charts.against_intersection(entangled),
        ]
    return figures


def comparison_figures(warehouse: Warehouse, filters: Filters) -> list[Figure]:
    runs = [
        run for run in records(warehouse, "analogy_scores", filters) if run["method"] != "neighbour"
    ]
    by_set = _grouped(runs, "pair_set")
    return [
        comparison_charts.scores(name, by_set[name])
        for name in sorted(by_set, key=lambda name: name != "negation")
    ]


def study_figures(warehouse: Warehouse, filters: Filters) -> dict[str, list[Figure]]:
    means, controls, curves = (
        _grouped(records(warehouse, view, filters), "study")
        for view in ("relevancy_by_recollection", "control_relevancy", "precision_recall")
    )
    figures: dict[str, list[Figure]] = {}
    for study in _grouped(records(warehouse, "studies", filters), "study"):
        relations = warehouse.column(
            "SELECT DISTINCT relation FROM batches WHERE study = ? ORDER BY 1 DESC", [study]
        )
        retrievers = sorted(_grouped(curves.get(study, []), "retriever"))
        figures[study] = [
            *([study_charts.relevancy(study, means[study], relations)] if study in means else []),
            *(
                [study_charts.controls(study, controls[study], relations)]
                if study in controls
                else []
            ),
            *(
                study_charts.precision(study, relation, rows, retrievers)
                for relation, rows in reversed(_grouped(curves.get(study, []), "relation").items())
            ),
        ]
    return figures


def _grouped(rows: list[Record], column: str) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return groups
