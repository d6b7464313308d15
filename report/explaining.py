"""`explain`: finds what the user's words stand for, and explains that."""

import unicodedata
from collections.abc import Iterator
from typing import Any

from kotokura.etl.analogy.settings import NEGATION
from kotokura.etl.languages import language_of
from kotokura.report import candidates, evidence, other_models, runs
from kotokura.report.evidence import SHOWN
from kotokura.report.explanation import Example, Explanation
from kotokura.report.runs import Run
from kotokura.report.unpaired import explain_unpaired
from kotokura.warehouse import KotokuraError, Warehouse, catalogue
from kotokura.warehouse.advice import command, option_name
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.quoting import literal

# Values go into these queries as literals, since binding a parameter makes DuckDB import pandas.

Record = dict[str, Any]

_WORDS_AROUND = 6
_PAIR_WORDS = "SELECT word FROM word_pairs UNION SELECT answer FROM accepted_answers"


def explain(warehouse: Warehouse, typed: str, other: str | None, filters: Filters) -> Explanation:
    """The pair that has these words, on either side. If there is none, the words themselves."""
    words = [_known(warehouse, each) for each in (typed, other) if each is not None]
    words = list(dict.fromkeys(words))
    has_words = " AND ".join(f"{literal(word)} IN (word, answer)" for word in words)
    of_set = Filters(pair_set=filters.pair_set)
    pairs, passed_over = (
        catalogue.as_records(catalogue.select(warehouse, table, of_set).filter(has_words))
        for table in ("word_pairs", "passed_over")
    )
    pairs = pairs or _pairs_accepting(warehouse, words, of_set)
    passed_over.sort(key=lambda row: row["step_id"])
    if pairs:
        explanation = _explain_pair(warehouse, pairs, filters)
        explanation.sentences += [
            f"{word} is accepted as an answer too, in place of {explanation.answer}."
            for word in words
            if word not in explanation.words
        ]
        passed_over = [row for row in passed_over if row["pair_set"] == NEGATION]
        explanation.sentences += map(_passed_over, passed_over)
    else:
        explanation = _explain_words(warehouse, words, passed_over, filters)
    _add_text(warehouse, explanation)
    explanation.notice = catalogue.generated_notice(warehouse)
    return explanation


def _pairs_accepting(warehouse: Warehouse, words: list[str], of_set: Filters) -> list[Record]:
    """The pairs that have the words, if further accepted answers count."""
    has_words = " AND ".join(
        f"(word = {word} OR (pair_id, {word}) IN (SELECT pair_id, answer FROM accepted_answers))"
        for word in map(literal, words)
    )
    return catalogue.as_records(catalogue.select(warehouse, "word_pairs", of_set).filter(has_words))


def _explain_pair(warehouse: Warehouse, pairs: list[Record], filters: Filters) -> Explanation:
    pair_sets = [pair["pair_set"] for pair in pairs]
    asked = [run for run in runs.ranked(warehouse, filters) if run.pair_set in pair_sets]
    run = asked[0] if asked else None
    pair = pairs[pair_sets.index(run.pair_set)] if run else pairs[0]
    [explanation] = evidence.explain_pairs(warehouse, pair["pair_set"], pair["pair_id"], run)
    if run is None:
        unasked = f"No model has been asked this pair. Run {command('run analogies')}."
        explanation.sentences.insert(0, unasked)
    else:
        explanation.sentences[:0] = run.layer_notes
        if explanation.experiments:
            explanation.sentences += candidates.of_experiments(warehouse, run.model, run.pair_set)
        explanation.sentences += other_models.sentences(warehouse, run, pair["pair_id"])
    explanation.hints = tuple(_other_choices(asked, pair_sets))
    return explanation


def _explain_words(
    warehouse: Warehouse, words: list[str], passed_over: list[Record], filters: Filters
) -> Explanation:
    """A word that was passed over is compared with the answer that it would have had."""
    word, other = words[0], words[1] if len(words) > 1 else None
    if other is None and passed_over and passed_over[0]["answer"]:
        word, other = passed_over[0]["word"], passed_over[0]["answer"]
    explanation = explain_unpaired(warehouse, word, other, filters)
    opening = list(map(_passed_over, passed_over))
    if other is None:
        where = f" of {filters.pair_set}" if filters.pair_set else ""
        opening.insert(0, f"{word} is in no pair{where}, so no analogy has tested it.")
    explanation.sentences[:0] = opening
    return explanation


def _passed_over(row: Record) -> str:
    return f"{row['word']} was passed over for {row['pair_set']}: {row['reason']}."


def _add_text(warehouse: Warehouse, explanation: Explanation) -> None:
    if explanation.answer is not None:
        explanation.intersection = warehouse.value(
            f"WITH chosen AS (SELECT {literal(explanation.word)} AS word,"
            f" {literal(explanation.answer)} AS answer)"
            " SELECT intersection FROM bigram_intersections('chosen')"
        )
    for word in explanation.words:
        lines = warehouse.rows(
            "SELECT left_context, word, right_context"
            f" FROM concordance({literal(word)}, width := {_WORDS_AROUND}, most := {SHOWN})"
        )
        explanation.examples += [Example(*line) for line in lines]


def _known(warehouse: Warehouse, typed: str) -> str:
    """The word as a pair, the corpus or a model spells it."""
    normalized = [unicodedata.normalize(form, typed.strip()) for form in ("NFC", "NFKC")]
    spellings = [typed, *normalized, language_of(warehouse).as_in_corpus(typed)]
    among = f"WHERE word IN ({', '.join(map(literal, spellings))})"
    for source in (f"({_PAIR_WORDS})", "words", "vectors"):
        if found := warehouse.column(f"SELECT word FROM {source} {among}"):
            return next(each for each in spellings if each in found)
    message = f"No pair has the word {typed}, and neither has the corpus or a model."
    nearest = warehouse.column(
        f"SELECT word FROM (SELECT word, TRUE AS is_paired FROM ({_PAIR_WORDS}) UNION ALL"
        " SELECT word, FALSE FROM words WHERE occurrences >= rare_word_limit()) GROUP BY word"
        f" ORDER BY jaro_winkler_similarity(word, {literal(normalized[-1])}) DESC,"
        f" bool_or(is_paired) DESC, word LIMIT {SHOWN}"
    )
    if nearest:
        message += f" The nearest are: {', '.join(nearest)}."
    raise KotokuraError(message)


def _other_choices(asked: list[Run], pair_sets: list[str]) -> Iterator[str]:
    models = [str(run.layers) if run.layers else run.model for run in asked]
    choices = {"model": models, "pair_set": pair_sets}
    for name, values in choices.items():
        distinct = list(dict.fromkeys(values))
        if len(distinct) > 1:
            yield f"{option_name(name)} chooses among: {', '.join(distinct)}."
