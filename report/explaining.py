"""Gathers the evidence about pairs: about one for `explain`, and about a whole set for the page."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kotokura.report import diagnoses, runs
from kotokura.report.explanation import Context, Example, Explanation, Frequency, WrongAnswer
from kotokura.report.runs import Run
from kotokura.warehouse import KotokuraError, Warehouse, catalogue
from kotokura.warehouse.advice import command, option_name
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.quoting import literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

# Values go into these queries as literals, since binding a parameter makes DuckDB import pandas.

# How many wrong answers, contexts of a side, examples of a word and similar words are shown.
_SHOWN = 5
_WORDS_AROUND = 6


def explain_word(warehouse: Warehouse, typed: str, filters: Filters) -> Explanation:
    """Explain the pair that has this word, on either side."""
    pairs = _pairs_with(warehouse, typed, filters)
    pair_sets = [pair["pair_set"] for pair in pairs]
    asked = [run for run in runs.ranked(warehouse, filters) if run.pair_set in pair_sets]
    run = asked[0] if asked else None
    pair = pairs[pair_sets.index(run.pair_set)] if run else pairs[0]

    chosen = _chosen(f"pair_id = {pair['pair_id']:d}")
    [explanation] = _explain(warehouse, chosen, run)
    explanation.intersection = warehouse.value(
        f"{chosen} SELECT intersection FROM bigram_intersections('chosen')"
    )
    for word in dict.fromkeys([explanation.word, explanation.answer]):
        lines = warehouse.rows(
            "SELECT left_context, word, right_context"
            f" FROM concordance({literal(word)}, width := {_WORDS_AROUND}, most := {_SHOWN})"
        )
        explanation.examples += [Example(*line) for line in lines]
    if run is None:
        explanation.sentences = [
            f"No model has been asked this pair. Run {command('run analogies')}."
        ]
    explanation.notice = catalogue.generated_notice(warehouse)
    explanation.hints = tuple(_other_choices(asked, pair_sets))
    return explanation


def explain_run(warehouse: Warehouse, run: Run) -> list[Explanation]:
    """Explain every pair that was asked. These have no examples, which would quote the corpus."""
    found = _explain(warehouse, _chosen(f"pair_set = {literal(run.pair_set)}"), run)
    return [each for each in found if each.diagnosis]


def _chosen(condition: str) -> str:
    """The start of a query. The macros read the pairs from it, by the name `chosen`."""
    return f"WITH chosen AS (FROM word_pairs WHERE {condition})"


def _explain(warehouse: Warehouse, chosen: str, run: Run | None) -> list[Explanation]:
    pairs = warehouse.rows(
        f"{chosen} SELECT pair_id, pair_set, word, answer FROM chosen ORDER BY pair_id"
    )
    by_id = {pair[0]: Explanation(*pair) for pair in pairs}
    if run:
        _add_diagnoses(warehouse, chosen, run, by_id)
    _add_corpus_counts(warehouse, chosen, by_id)
    return list(by_id.values())


def _add_diagnoses(
    warehouse: Warehouse, chosen: str, run: Run, by_id: dict[int, Explanation]
) -> None:
    of_run = f"WHERE model = {literal(run.model)} AND method = {literal(run.method)}"
    for row in warehouse.records(f"{chosen} FROM diagnoses_for('chosen') {of_run}"):
        explanation = by_id[row["pair_id"]]
        explanation.model = run.model
        explanation.method = run.method
        explanation.diagnosis = row["diagnosis"]
        explanation.score_sum = row["score_sum"]
        explanation.sentences = diagnoses.sentences(row)
    for pair_id, word, questions in warehouse.rows(
        f"{chosen} SELECT pair_id, wrong_answer, wins FROM wrong_answers_for('chosen') {of_run}"
        " ORDER BY wins DESC, wrong_answer"
    ):
        wrong_answers = by_id[pair_id].wrong_answers
        if len(wrong_answers) < _SHOWN:
            wrong_answers.append(WrongAnswer(word, questions))


def _add_corpus_counts(warehouse: Warehouse, chosen: str, by_id: dict[int, Explanation]) -> None:
    for row in warehouse.records(
        f"{chosen} FROM pair_frequencies SEMI JOIN chosen USING (pair_id)"
    ):
        by_id[row["pair_id"]].frequencies = [
            Frequency(row["word"], row["word_occurrences"], row["word_rank"]),
            Frequency(row["answer"], row["answer_occurrences"], row["answer_rank"]),
        ]
    for row in warehouse.records(
        f"{chosen} FROM compared_contexts('chosen', most := {_SHOWN})"
        " JOIN chosen USING (word, answer) ORDER BY side, rank"
    ):
        context = Context(
            row["side"],
            _bigram(row["first_word"], row["second_word"]),
            row["word_occurrences"],
            row["word_share"],
            row["answer_occurrences"],
            row["answer_share"],
        )
        by_id[row["pair_id"]].contexts.append(context)


def _bigram(first: str | None, second: str | None) -> str:
    """Near the start of a sentence, one word or both are missing."""
    first = first or "(start)"
    return f"{first} {second}" if second else first


def _pairs_with(warehouse: Warehouse, typed: str, filters: Filters) -> list[dict[str, Any]]:
    normalized = [unicodedata.normalize(form, typed.strip()) for form in ("NFC", "NFKC")]
    spellings = ", ".join(map(literal, [typed, *normalized]))
    has_word = f"word IN ({spellings}) OR answer IN ({spellings})"
    pairs = catalogue.select(warehouse, "word_pairs", Filters(pair_set=filters.pair_set))
    if found := catalogue.as_records(pairs.filter(has_word)):
        return found
    message = f"No pair has the word {typed}."
    passed_over = warehouse.rows(
        f"SELECT pair_set, reason FROM passed_over WHERE {has_word} ORDER BY step_id"
    )
    if passed_over:
        pair_set, reason = passed_over[0]
        message += f" It was passed over for {pair_set}: {reason}."
    if nearest := _nearest_words(pairs, normalized[-1]):
        message += f" The nearest are: {', '.join(nearest)}."
    raise KotokuraError(message)


def _nearest_words(pairs: DuckDBPyRelation, sought: str) -> list[str]:
    words = pairs.project("unnest([word, answer]) AS member").aggregate("member", "member")
    nearest = words.order(f"jaro_winkler_similarity(member, {literal(sought)}) DESC, member")
    return [word for (word,) in nearest.limit(_SHOWN).fetchall()]


def _other_choices(asked: list[Run], pair_sets: list[str]) -> Iterator[str]:
    choices = {"model": [run.model for run in asked], "pair_set": pair_sets}
    for name, values in choices.items():
        distinct = list(dict.fromkeys(values))
        if len(distinct) > 1:
            yield f"{option_name(name)} chooses among: {', '.join(distinct)}."
