"""Says how many words competed, and remarks on scores among different words."""

from collections.abc import Iterator, Sequence
from typing import Any

from kotokura.warehouse import Warehouse
from kotokura.warehouse.advice import command
from kotokura.warehouse.errors import counted, listed
from kotokura.warehouse.quoting import literal

Record = dict[str, Any]


def differ(scores: Sequence[Record]) -> bool:
    """Whether these rows, which have the column `candidate_set`, are among different words."""
    return len({score["candidate_set"] for score in scores}) > 1


def sizes(scores: Sequence[Record]) -> str:
    """Such as `3,000`, or `200 to 3,000`."""
    counts = [score["candidates"] for score in scores]
    fewest, most = min(counts), max(counts)
    return f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"


def of_run(warehouse: Warehouse, model: str, pair_set: str) -> str:
    [(count, source, vocabulary)] = warehouse.rows(
        "SELECT DISTINCT candidates, candidates_of, vocabulary"
        " FROM run_candidates JOIN models USING (model)"
        f" WHERE model = {literal(model)} AND pair_set = {literal(pair_set)}"
    )
    if count == vocabulary:
        return f"The candidates are all of the model's {counted(count, 'word')}."
    return f"The candidates are {count:,} of the model's {vocabulary:,} words, chosen by {source}."


def of_experiments(warehouse: Warehouse, model: str, pair_set: str) -> list[str]:
    """A remark for where experiments stand beside a run that had fewer candidates."""
    return [
        f"Experiments rank all {vocabulary:,} words of {model}, so their points cannot be compared"
        f" with its own among {count:,}."
        for count, vocabulary in warehouse.rows(
            "SELECT DISTINCT candidates, vocabulary FROM run_candidates JOIN models USING (model)"
            f" WHERE model = {literal(model)} AND pair_set = {literal(pair_set)} AND is_restricted"
        )
    ]


def remarks(warehouse: Warehouse, scores: Sequence[Record]) -> Iterator[str]:
    """A remark if, on one pair set, these rows of `analogy_scores` are among different words."""
    by_set: dict[str, list[Record]] = {}
    for score in scores:
        by_set.setdefault(score["pair_set"], []).append(score)
    unlike = [pair_set for pair_set, own in by_set.items() if differ(own)]
    if not unlike:
        return
    affected = [score for pair_set in unlike for score in by_set[pair_set]]
    smallest = min(affected, key=lambda score: score["candidates"])["model"]
    family = warehouse.value(f"SELECT family FROM models WHERE model = {literal(smallest)}")
    only_set = {"pair_set": unlike[0]} if len(unlike) == 1 else {}
    fair = command("run analogies", **only_set, candidates=family, replace=True)
    yield (
        f"On {listed(unlike)}, the models ranked different words ({sizes(affected)} candidates), so"
        f" their scores cannot be compared. {fair} ranks all among the same words."
    )


def remarks_on_sets(warehouse: Warehouse, pair_sets: Sequence[str]) -> list[str]:
    """`remarks` on all that has been asked of these pair sets."""
    runs = warehouse.records("FROM run_candidates ORDER BY step_id")
    return list(remarks(warehouse, [run for run in runs if run["pair_set"] in pair_sets]))


def of_retrievers(warehouse: Warehouse, study: str) -> list[str]:
    """The models of one family are named together."""
    by_family: dict[str, list[Record]] = {}
    for row in warehouse.records(
        "SELECT family, candidates FROM retrieval_candidates JOIN retrievers USING (retriever)"
        f" WHERE study = {literal(study)} ORDER BY step_id"
    ):
        by_family.setdefault(row["family"], []).append(row)
    if not by_family:
        return []
    counts = ", ".join(f"{family} {sizes(rows)}" for family, rows in by_family.items())
    return [
        f"Each retriever ranks its own words. Candidates: {counts}.",
        *caveats(warehouse, [study]),
    ]


def caveats(warehouse: Warehouse, studies: Sequence[str]) -> list[str]:
    """Why the retrieval scores of some families would mislead. With no studies, in any study."""
    rows = warehouse.rows(
        "SELECT DISTINCT study, family, caveat FROM retrieval_caveats"
        " JOIN retrievers USING (retriever) SEMI JOIN rankings USING (study, retriever)"
        " ORDER BY ALL"
    )
    return [
        f"{family} in {study}: {caveat}."
        for study, family, caveat in rows
        if study in studies or not studies
    ]
