"""Which figures a warehouse has the data for, and finding them by name."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from kotokura.etl.analogy.settings import CONTROLS, NEGATION, Method
from kotokura.report import layers, runs
from kotokura.report.figures import (
    comparison_charts,
    experiment_charts,
    layer_chart,
    matrix_chart,
    negation_charts,
    study_charts,
)
from kotokura.report.figures.figure import Figure, Record, only
from kotokura.report.runs import Run
from kotokura.warehouse import KotokuraError, Warehouse, catalogue
from kotokura.warehouse.advice import command, command_name, option_name
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.errors import counted
from kotokura.warehouse.quoting import literal
from kotokura.warehouse.sharing import records

# A larger matrix could not be read.
_MOST_PAIRS = 150

_OF_A_RUN = ("matrix", "sums", "top-pairs", "frequency", "intersection")
# Each with the experiment that it shows.
_OF_EXPERIMENTS = {"arms": "contexts", "occurrences": "frequency", "split": "split"}
_OF_COMPARISONS = ("scores", "layers")
_OF_STUDIES = ("relevancy", "controls", "precision")


def named(warehouse: Warehouse, names: Sequence[str], filters: Filters) -> list[Figure]:
    """The figures with one of these names or full names. With no names, all."""
    figures = _draw(warehouse, names, filters)
    known = {name for each in figures for name in (each.name, each.full_name)}
    if missing := [name for name in names if name not in known]:
        raise _no_such_figure(warehouse, missing[0], filters)
    if not figures:
        raise _nothing_to_draw("results to draw")
    return [each for each in figures if not names or each.name in names or each.full_name in names]


def _no_such_figure(warehouse: Warehouse, name: str, filters: Filters) -> KotokuraError:
    if name in _OF_EXPERIMENTS:
        making = command_name(f"run experiment {_OF_EXPERIMENTS[name]}")
        return KotokuraError(f"There are no results for the figure {name}. See {making}.")
    if name == "layers":
        return KotokuraError(
            "The figure layers needs scores for two layers of one family. See"
            f" {option_name('in_context')} in {command_name('load vectors')}, and"
            f" {command_name('run analogies')}."
        )
    if name in (*_OF_A_RUN, *_OF_COMPARISONS, *_OF_STUDIES):
        return _nothing_to_draw(f"results for the figure {name}")
    full_names = [each.full_name for each in _draw(warehouse, [], filters)]
    return KotokuraError.unknown("figure", name, full_names)


def _nothing_to_draw(what: str) -> KotokuraError:
    return KotokuraError(f"There are no {what}. {command('status')} says what to run next.")


def notice(warehouse: Warehouse, filters: Filters) -> str | None:
    """The title of a figure that stands alone and shows generated data."""
    if catalogue.generated_notice(warehouse, filters.study):
        return "Generated data, not real text or people"
    return None


def _draw(warehouse: Warehouse, names: Sequence[str], filters: Filters) -> list[Figure]:
    """Skips the groups of figures that none of the names can be in."""

    def is_wanted(group: tuple[str, ...]) -> bool:
        return not names or any(name.startswith(group) for name in names)

    figures = []
    if is_wanted(_OF_A_RUN) and (run := runs.to_draw(warehouse, filters)):
        heading = f"{run.model}, the middle layer" if run.layer_notes else None
        figures += [replace(each, heading=heading) for each in run_figures(warehouse, run)]
    if is_wanted(tuple(_OF_EXPERIMENTS)):
        figures += experiment_figures(warehouse, filters)
    if is_wanted(_OF_COMPARISONS):
        figures += comparison_figures(warehouse, filters)
    if is_wanted(_OF_STUDIES):
        for of_study in study_figures(warehouse, filters).values():
            figures += of_study
    return figures


def run_figures(warehouse: Warehouse, run: Run) -> list[Figure]:
    places = records(warehouse, "score_places", run.filters)
    figures = []
    if len(places) <= _MOST_PAIRS and (cells := records(warehouse, "points_matrix", run.filters)):
        figures.append(matrix_chart.matrix(cells, places))
    figures.append(negation_charts.sums(places))
    entanglement = records(warehouse, "entanglement", run.filters)
    scored = [row for row in entanglement if row["score_sum"] is not None]
    if any(row["intersection"] is not None for row in scored):
        is_as_in_paper = run.pair_set == NEGATION and run.method == Method.ADD
        published = (
            records(warehouse, "published_comparison", run.filters) if is_as_in_paper else []
        )
        figures += [
            negation_charts.top_pairs(scored, published),
            negation_charts.against_frequency(scored),
            negation_charts.against_intersection(scored),
        ]
    return figures


def experiment_figures(warehouse: Warehouse, filters: Filters) -> list[Figure]:
    """One for each kind of experiment, and for each split. Negation and earlier ones come first."""
    if filters.method not in (None, Method.ADD):
        return []
    stored = records(warehouse, "experiments", filters)
    stored.sort(key=lambda row: (row["experiment"], row["pair_set"] != NEGATION, row["step_id"]))
    chosen: dict[tuple[str, str | None], int] = {}
    for row in stored:
        chosen.setdefault((row["experiment"], row["hypothesis"]), row["step_id"])
    means = _grouped(records(warehouse, "experiment_means", filters), "step_id") if chosen else {}
    figures = []
    for (experiment, _), step_id in chosen.items():
        if experiment == "frequency":
            curves = _grouped(records(warehouse, "frequency_curves", filters), "step_id")
            figures.append(experiment_charts.against_occurrences(means[step_id], curves[step_id]))
        else:
            effects = _grouped(records(warehouse, "pair_effects", filters), "step_id")
            figures.append(experiment_charts.arms(means[step_id], effects[step_id]))
        figures[-1] = _with_candidates(warehouse, figures[-1], means[step_id][0]["model"])
    return figures


def _with_candidates(warehouse: Warehouse, figure: Figure, model: str) -> Figure:
    size = warehouse.value(f"SELECT vocabulary FROM models WHERE model = {literal(model)}")
    return replace(figure, caption=f"{figure.caption} All {size:,} words of {model} competed.")


def comparison_figures(warehouse: Warehouse, filters: Filters) -> list[Figure]:
    """For each pair set, its scores and perhaps its layers. Negation comes first."""
    scores = records(warehouse, "analogy_scores", filters)
    by_set = _grouped([row for row in scores if row["method"] not in CONTROLS], "pair_set")
    names = sorted(by_set, key=lambda name: name != NEGATION)
    models = {
        model["model"]: model
        for model in only(records(warehouse, "models"), "model", "family", "layer", "part")
    }
    figures = []
    for name in names:
        figures.append(comparison_charts.scores(name, by_set[name]))
        runs_of = _grouped([models[row["model"]] | row for row in by_set[name]], "method")
        for method in sorted(runs_of, key=lambda method: method != Method.ADD):
            if figure := layer_chart.layers(name, runs_of[method]):
                figures.append(figure)
                break
    return figures


def study_figures(warehouse: Warehouse, filters: Filters) -> dict[str, list[Figure]]:
    means = _grouped(records(warehouse, "relevancy_by_recollection", filters), "study")
    controls = _grouped(records(warehouse, "control_relevancy", filters), "study")
    curves = _grouped(records(warehouse, "precision_recall", filters), "study")
    sizes = _grouped(records(warehouse, "retrieval_candidates", filters), "study") if curves else {}
    by_study: dict[str, list[Figure]] = {}
    for study in _grouped(records(warehouse, "studies", filters), "study"):
        # In descending order, synonymy comes first, as in the paper.
        relations = warehouse.column(
            "SELECT DISTINCT relation FROM batches WHERE study = ? ORDER BY relation DESC", [study]
        )
        figures = by_study[study] = []
        if study in means:
            figures.append(study_charts.relevancy(study, means[study], relations))
        if study in controls:
            figures.append(study_charts.controls(study, controls[study], relations))
        if study in curves:
            retrievers = _retrievers(warehouse, study, sizes[study])
            for relation, rows in reversed(_grouped(curves[study], "relation").items()):
                figures.append(study_charts.precision(study, relation, rows, retrievers))
    return by_study


def _retrievers(warehouse: Warehouse, study: str, sizes: list[Record]) -> dict[str, str]:
    """The retrievers to draw, each with its label. Of a family's layers, it is the middle one."""
    layers_of = layers.among(warehouse, [row["retriever"] for row in sizes])
    doubtful = warehouse.column("SELECT retriever FROM retrieval_caveats WHERE study = ?", [study])
    labels = {}
    for row in sizes:
        name, label = row["retriever"], counted(row["candidates"], "word")
        if name in doubtful:
            label += "; not comparable"
        if name not in layers_of:
            labels[name] = f"{name} ({label})"
        elif name == layers_of[name].middle:
            labels[name] = f"{name} (middle layer, {label})"
    return labels


def _grouped(rows: list[Record], column: str) -> dict[Any, list[Record]]:
    groups: dict[Any, list[Record]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return groups
