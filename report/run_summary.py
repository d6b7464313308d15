"""The sentences around the findings about one model on one pair set."""

from typing import Any

from kotokura.report import candidates, measured
from kotokura.report.finding import Finding
from kotokura.report.wording import number, with_interval
from kotokura.warehouse import Warehouse, sharing
from kotokura.warehouse.advice import command
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.errors import counted
from kotokura.warehouse.quoting import literal

_GAIN_CLAIM = 0


def summary(warehouse: Warehouse, score: dict[str, Any], found: list[Finding]) -> list[str]:
    """What the offset is worth comes first. `score` is the run's row of `analogy_scores`."""
    answered = f"{score['answered']:,} of {score['questions']:,} questions"
    model, pair_set = score["model"], score["pair_set"]
    competing = candidates.of_run(warehouse, model, pair_set)
    if measured.experiments_for(warehouse, model, pair_set):
        competing = " ".join([competing, *candidates.of_experiments(warehouse, model, pair_set)])
    if score["caveat"]:
        run = Filters(model, pair_set)
        coverage = sharing.records(warehouse, "pair_coverage", run)
        causes = [row["caveat"] for row in coverage if row["caveat"]]
        return [f"No fair score: the model has the words for only {answered}.", *causes, competing]
    gain = next(each for each in found if each.claim_number == _GAIN_CLAIM)
    mean = with_interval(score["mean_points"], score["mean_points_low"], score["mean_points_high"])
    scores = (
        f"Mean points {mean}, against {number(score['baseline'] or 0)} for the nearest neighbour"
        " alone."
    )
    if score["honest_points"] is not None:
        scores += f" If a question's own words may win, {number(score['honest_points'])}."
    if score["median_rank"] is not None:
        scores += f" The answer's median rank is {score['median_rank']:,.0f}."
    only_those = " The gain counts only those." if score["answered"] < score["questions"] else ""
    return [
        _gain(gain),
        f"{scores} The model has the words for {answered}.{only_those}",
        competing,
        *_foreign_counts(warehouse, model),
        *_passed_over(warehouse, pair_set),
    ]


def _gain(gain: Finding) -> str:
    if gain.verdict == "supported":
        return f"The offset adds {gain.estimate_text} points a question."
    warning = "So no verdict below shows that the offset works."
    if gain.verdict == "contradicted":
        return f"The offset does harm: its gain is {gain.estimate_text}. {warning}"
    if gain.verdict == "inconclusive":
        return f"The offset adds nothing measurable: its gain is {gain.estimate_text}. {warning}"
    return "There are too few pairs to tell whether the offset adds anything."


def _foreign_counts(warehouse: Warehouse, model: str) -> list[str]:
    if warehouse.value(
        "SELECT has_corpus() AND NOT is_trained_on_corpus(seed) FROM models"
        f" WHERE model = {literal(model)}"
    ):
        return ["The model was loaded. Frequencies and contexts are those of this file's corpus."]
    return []


def _passed_over(warehouse: Warehouse, pair_set: str) -> list[str]:
    return [
        f"Passed over, mostly for a rare or missing form: {row['passed_over']} of the"
        f" {row['pairs']} commonest."
        for row in sharing.records(warehouse, "pair_selection", Filters(pair_set=pair_set))
        if row["passed_over"]
    ]


def notes(found: list[Finding]) -> list[str]:
    """What stands below the table."""
    said = []
    if passed := sum(each.placebo_verdict == "supported" for each in found):
        said.append(
            f"The placebo, with random offsets, passes {counted(passed, 'test')} too. Such a test"
            " shows which answers lie near their word, and not that the offset works."
        )
    has_estimates = any(each.estimate is not None for each in found)
    if has_estimates and all(each.placebo is None for each in found):
        said.append(f"There is no placebo yet. {command('run analogies')} adds it.")
    said += [
        f"The paper gives no correlation. Over its own 30 verbs, {number(each.published)} is"
        f" {each.published_from}."
        for each in found
        if each.published is not None
    ]
    return said
