"""Gathers the evidence about pairs: about one for `explain`, and about a whole set for the page."""

from collections.abc import Iterator
from typing import Any

from kotokura.etl.analogy.settings import Method
from kotokura.etl.experiments.settings import FEWEST_TO_HALVE
from kotokura.report import diagnoses, measured
from kotokura.report.explanation import Context, Explanation, Frequency, WrongAnswer
from kotokura.report.runs import Run
from kotokura.report.wording import bigram
from kotokura.warehouse import Warehouse
from kotokura.warehouse.advice import command
from kotokura.warehouse.quoting import literal

# Values go into these queries as literals, since binding a parameter makes DuckDB import pandas.

Record = dict[str, Any]

# How many wrong answers, contexts of a side, examples of a word and similar words are shown.
SHOWN = 5
_NO_EXPERIMENT = "No experiment has tested this pair, so the evidence is only an association."
_TOO_RARE = f"The one on contexts needs {FEWEST_TO_HALVE} occurrences of each word."


def explain_run(warehouse: Warehouse, run: Run) -> list[Explanation]:
    """Explain every pair that was asked. These have no examples, which would quote the corpus."""
    return [each for each in explain_pairs(warehouse, run.pair_set, None, run) if each.diagnosis]


def explain_pairs(
    warehouse: Warehouse, pair_set: str, pair_id: int | None, run: Run | None
) -> list[Explanation]:
    """One pair of the set, or with no `pair_id` all."""
    chosen = _chosen(pair_set, pair_id)
    pairs = warehouse.records(f"{chosen} FROM chosen ORDER BY pair_id")
    by_id = {
        row["pair_id"]: Explanation(row["pair_id"], pair_set, row["word"], row["answer"])
        for row in pairs
    }
    if run:
        _add_results(warehouse, run, pair_id, by_id)
        _add_wrong_answers(warehouse, chosen, run, by_id)
    for row in pairs:
        by_id[row["pair_id"]].sentences += _ambiguity(row)
    for row in warehouse.records(
        f"{chosen} FROM pair_frequencies SEMI JOIN chosen USING (pair_id)"
    ):
        by_id[row["pair_id"]].frequencies = [
            Frequency(row["word"], row["word_occurrences"], row["word_rank"]),
            Frequency(row["answer"], row["answer_occurrences"], row["answer_rank"]),
        ]
    for key, context in contexts(warehouse, chosen):
        by_id[key].contexts.append(context)
    return list(by_id.values())


def contexts(warehouse: Warehouse, chosen: str) -> Iterator[tuple[int, Context]]:
    """The leading contexts of the pairs in the query's table `chosen`, each with its pair's id."""
    for row in warehouse.records(
        f"{chosen} FROM compared_contexts('chosen', most := {SHOWN})"
        " JOIN (SELECT pair_id, word, answer FROM chosen) USING (word, answer) ORDER BY side, rank"
    ):
        context = Context(
            row["side"],
            bigram(row["first_word"], row["second_word"]),
            row["word_occurrences"],
            row["word_share"],
            row["answer_occurrences"],
            row["answer_share"],
        )
        yield row["pair_id"], context


def _chosen(pair_set: str, pair_id: int | None) -> str:
    """The start of a query. The macros read the pairs from it, by the name `chosen`."""
    condition = f"pair_set = {literal(pair_set)}" if pair_id is None else f"pair_id = {pair_id:d}"
    return f"WITH chosen AS (FROM word_pairs WHERE {condition})"


def _of_run(run: Run) -> str:
    return f"WHERE model = {literal(run.model)} AND method = {literal(run.method)}"


def _add_results(
    warehouse: Warehouse, run: Run, pair_id: int | None, by_id: dict[int, Explanation]
) -> None:
    """The whole set is diagnosed, to say how often each flag goes with failure."""
    rows = warehouse.records(
        f"{_chosen(run.pair_set, None)},"
        f" found AS MATERIALIZED (FROM diagnoses_for('chosen') {_of_run(run)})"
        " SELECT *, (SELECT list(each) FROM flag_outcomes_of('found') AS each) AS outcomes"
        " FROM found"
    )
    experiments = measured.experiments_for(warehouse, run.model, run.pair_set)
    results = measured.read_measured(warehouse, [each["step_id"] for each in experiments], pair_id)
    untested = _untested(warehouse, run, {each["experiment"] for each in experiments})
    for row in rows:
        if explanation := by_id.get(row["pair_id"]):
            explanation.model = run.model
            explanation.method = run.method
            explanation.diagnosis = row["diagnosis"]
            explanation.outcome = row["outcome"]
            explanation.flags = {flag: row[flag] for flag in diagnoses.FLAGS}
            explanation.score_sum = row["score_sum"]
            explanation.experiments = results.get(row["pair_id"], [])
            explanation.sentences = list(_sentences(row, explanation.experiments, untested))


def _sentences(row: Record, results: list[measured.Measured], untested: str) -> Iterator[str]:
    yield diagnoses.outcome(row)
    if results and row["method"] != Method.ADD:
        yield f"Experiments ask by {Method.ADD}, and not by {row['method']}."
    yield from (each.sentence for each in results)
    if row["score_sum"] is None:
        return
    if results:
        yield "The rest of the evidence is only an association."
    else:
        rarer = min(row["word_occurrences"] or 0, row["answer_occurrences"] or 0)
        is_too_rare = row["is_rare"] is not None and rarer < FEWEST_TO_HALVE
        yield f"{_NO_EXPERIMENT} {_TOO_RARE if is_too_rare else untested}"
    yield from diagnoses.evidence(row, {each["flag"]: each for each in row["outcomes"] or []})
    yield from diagnoses.matched_contexts(row)


def _untested(warehouse: Warehouse, run: Run, experiments: set[str]) -> str:
    """Why no experiment has treated a pair that is frequent enough."""
    if "contexts" in experiments:
        return "The one on contexts leaves out a pair that has a word twice, or an earlier pair's."
    if warehouse.value(
        f"SELECT is_trained_on_corpus(seed) FROM models WHERE model = {literal(run.model)}"
    ):
        test = command("run experiment contexts", model=run.model, pair_set=run.pair_set)
        return f"{test} tests the cause."
    return "Experiments need a model that was trained here."


def _ambiguity(pair: Record) -> list[str]:
    word, answer, share, rival = (
        pair[name] for name in ("word", "answer", "own_share", "answer_rival")
    )
    if rival and share is None:
        return [f"{answer} may also be a form of {rival}, and MeCab cannot tell them apart."]
    if share is None or round(share, 2) == 1:
        return []
    said = f"MeCab reads {share:.0%} of the uses of {answer} as this form of {word}"
    if rival:
        said += ", and others as " + ("another word" if rival == answer else f"a form of {rival}")
    return [f"{said}."]


def _add_wrong_answers(
    warehouse: Warehouse, chosen: str, run: Run, by_id: dict[int, Explanation]
) -> None:
    for pair_id, word, questions in warehouse.rows(
        f"{chosen} SELECT pair_id, wrong_answer, wins FROM wrong_answers_for('chosen')"
        f" {_of_run(run)} ORDER BY wins DESC, wrong_answer"
    ):
        wrong_answers = by_id[pair_id].wrong_answers
        if len(wrong_answers) < SHOWN:
            wrong_answers.append(WrongAnswer(word, questions))
