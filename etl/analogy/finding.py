"""Finds the pair sets of `inflections.toml` in the corpus."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pyarrow as pa

from kotokura.etl.analogy.pair_sets import PairSet, store_pair_set
from kotokura.etl.analogy.settings import FEWEST_VERBS, NEGATION, PairSettings
from kotokura.etl.running import rules
from kotokura.warehouse import Outcome, Step, Warehouse, advice, definitions
from kotokura.warehouse.errors import counted
from kotokura.warehouse.steps import CORPUS


def find_pairs(
    warehouse: Warehouse, settings: PairSettings, *, replace: bool = False
) -> list[Outcome]:
    """A set that was loaded from a file under one of these names is left as it is."""
    inflections = rules.inflections()
    loaded = warehouse.column("SELECT pair_set FROM pair_sets WHERE origin = 'file'")
    warehouse.connection.execute(
        "CREATE OR REPLACE TEMP TABLE inflected_forms AS"
        " SELECT * FROM word_forms WHERE list_contains(?, pos)",
        [[rule["pos"] for rule in inflections.values()]],
    )
    outcomes = [
        warehouse.run(
            Step("pair-set", name, (), settings, (CORPUS,), rules.computing("pair-set", name)),
            partial(_find, warehouse, name, rule, settings),
            replace=replace,
        )
        for name, rule in inflections.items()
        if name not in loaded
    ]
    warehouse.connection.execute("DROP TABLE temp.inflected_forms")
    return outcomes


def _find(
    warehouse: Warehouse, name: str, rule: dict[str, Any], settings: PairSettings, step_id: int
) -> Iterator[str]:
    pairs, passed_over = _select(_candidates(warehouse, rule), settings)
    store_pair_set(warehouse, step_id, PairSet(name, pairs, None, "corpus", rule["description"]))
    if passed_over:
        rows = [{"pair_set": name, **row} for row in passed_over]
        warehouse.insert("passed_over", step_id, pa.Table.from_pylist(rows))
    note = f"{counted(len(pairs), 'pair')}."
    of_top = warehouse.value("SELECT passed_over FROM pair_selection WHERE pair_set = ?", [name])
    if of_top:
        note += f" Of as many commonest words, {of_top} were passed over."
    yield note
    if name == NEGATION and len(pairs) < min(FEWEST_VERBS, settings.verbs):
        yield what_is_needed(FEWEST_VERBS, settings)


def _candidates(warehouse: Warehouse, rule: dict[str, Any]) -> Sequence[tuple[Any, ...]]:
    """Each word and its count, then its inflected form and that form's count. Commonest first."""
    irregular = rule.get("irregular", {"": ""})
    return warehouse.rows(
        definitions.load("pair_candidates"),
        {
            "pos": rule["pos"],
            "auxiliaries": rule["auxiliaries"],
            "ending": f"({'|'.join(rule['endings'])})$",
            "irregulars": list(irregular),
            "answers": list(irregular.values()),
        },
    )


def _select(
    candidates: Sequence[tuple[Any, ...]], settings: PairSettings
) -> tuple[list[tuple[str, list[str]]], list[dict[str, object]]]:
    """The first usable pairs, and the words that were passed over on the way, with the reason."""
    word_of: dict[str, str] = {}
    passed_over: list[dict[str, object]] = []
    for rank, (word, word_count, answer, answer_count) in enumerate(candidates, 1):
        has_enough = len(word_of) == settings.verbs
        # A rare word still gets its reason if it is among the commonest words.
        only_rare_words_remain = word_count < settings.min_count and rank > settings.verbs
        if has_enough or only_rare_words_remain:
            break
        if answer is None:
            reason = "this form of it does not occur"
        elif min(word_count, answer_count) < settings.min_count:
            rare = word if word_count < answer_count else answer
            reason = f"{rare} occurs fewer than {settings.min_count} times"
        elif answer in word_of:
            reason = f"{answer} is already the answer for {word_of[answer]}"
        else:
            word_of[answer] = word
            continue
        passed_over.append({"word": word, "answer": answer, "word_rank": rank, "reason": reason})
    return [(word, [answer]) for answer, word in word_of.items()], passed_over


def what_is_needed(pairs: int, settings: PairSettings) -> str:
    return (
        f"The study needs {pairs} Japanese verbs that occur at least {settings.min_count} times"
        f" both bare and negated. Load more text, or lower {advice.option_name('verbs')} or"
        f" {advice.option_name('min_count')}."
    )
