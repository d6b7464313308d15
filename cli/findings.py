"""The findings in plain words, for the terminal and the page."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from kotokura.cli.messages import note, printable
from kotokura.cli.printing import number, print_rows, print_table, print_wrapped, with_interval
from kotokura.warehouse import Warehouse, catalogue, sharing
from kotokura.warehouse.catalogue import Filters

Record = dict[str, Any]

_MOST_RUNS = 6


@dataclass(frozen=True)
class Section:
    """One model on one pair set, or one study. `tests` are rows of `findings`."""

    title: str
    summary: list[str]
    tests: list[Record]


def records(warehouse: Warehouse, name: str, filters: Filters = Filters()) -> list[Record]:
    rows = sharing.shared(warehouse, name, filters)
    return [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()]


def sections(
    warehouse: Warehouse, filters: Filters = Filters(), *, with_analogies: bool = True
) -> list[Section]:
    tests = [
        each for each in records(warehouse, "findings", filters) if with_analogies or each["study"]
    ]
    found = []
    scores = records(warehouse, "analogy_scores") if any(t["pair_set"] for t in tests) else []
    for (model, pair_set), group in groupby(tests, lambda test: (test["model"], test["pair_set"])):
        if pair_set:
            [score] = [
                each
                for each in scores
                if (each["model"], each["pair_set"], each["method"]) == (model, pair_set, "3cosadd")
            ]
            found.append(Section(f"{model} on {pair_set}", _score(warehouse, score), list(group)))
    for study in dict.fromkeys(test["study"] for test in tests if test["study"]):
        own = sorted((t for t in tests if t["study"] == study), key=lambda t: t["test_number"])
        summary = [
            f"{gold['relation']}: {gold['pairs']:,} gold pairs for {gold['stimuli']:,} stimuli"
            + (f", by {gold['basis']} alone." if gold["basis"] != "both" else ".")
            + f" Repeated pairs that nobody has judged: {gold['unjudged'] or 0:,}."
            * bool(gold["unjudged"])
            for gold in records(
                warehouse, "gold_counts", Filters(None, None, None, study, filters.relation)
            )
        ]
        found.append(Section(f"Study {study}", summary, own))
    return found


def _score(warehouse: Warehouse, score: Record) -> list[str]:
    answered = f"{score['answered']:,} of {score['questions']:,} questions"
    if score["caveat"]:
        caveats = records(warehouse, "pair_coverage", Filters(score["model"], score["pair_set"]))
        return [f"No fair score: the model has the words for only {answered}."] + [
            each["caveat"] for each in caveats if each["caveat"]
        ]
    interval = with_interval(*(score[f"mean_points{end}"] for end in ("", "_low", "_high")))
    summary = [
        f"Mean points {interval}, against {number(score['baseline'] or 0)} for the nearest"
        f" neighbour alone. The model has the words for {answered}."
    ]
    for each in records(warehouse, "pair_selection", Filters(pair_set=score["pair_set"])):
        if each["passed_over"]:
            summary.append(
                f"Of the {each['pairs']} commonest words, {each['passed_over']} were passed over,"
                " mostly for a rare or missing answer."
            )
    return summary


def print_findings(warehouse: Warehouse, filters: Filters = Filters()) -> None:
    runs = records(warehouse, "analogy_runs", replace(filters, method=None))
    is_crowded = sum(run["method"] == "3cosadd" for run in runs) > _MOST_RUNS and not (
        filters.study or filters.relation
    )
    if is_crowded:
        scores = catalogue.select(warehouse, "analogy_scores", filters).filter("method = '3cosadd'")
        shown = "pair_set, model, COLUMNS('^mean_points'), baseline, coverage, caveat"
        print_rows(warehouse, scores.project(shown), "table", 0, is_report=True)
        print()
        note("To test the paper's claims, choose a few of these with --model and --pair-set.")
    found = sections(warehouse, filters, with_analogies=not is_crowded)
    if notice := catalogue.generated_notice(warehouse):
        print(printable(notice) + "\n")
    for section in found:
        print(printable(section.title))
        for sentence in section.summary:
            print_wrapped(sentence, "  ")
        print()
        print_table(_columns(section.tests), indent="  ")
        print()
    if found:
        note("Intervals are 95%. `kotokura report findings` also says what each estimate measures.")
    elif not is_crowded:
        note("No findings yet. `kotokura status` says what to run next.")


def _columns(tests: list[Record]) -> list[tuple[str, list[Any]]]:
    def about(test: Record) -> str:
        lexicon = " over ".join(filter(None, [test["study"] and test["model"], test["rival"]]))
        subject = ", ".join(filter(None, [test["relation"], lexicon]))
        return f"{test['claim_number']}. {test['claim']}" + f" ({subject})" * bool(subject)

    ends = ("estimate", "estimate_low", "estimate_high")
    return [
        ("claim", [about(test) for test in tests]),
        ("estimate", [with_interval(*(test[end] for end in ends)) for test in tests]),
        ("paper", [test["published"] for test in tests]),
        ("verdict", [test["verdict"] for test in tests]),
    ]
