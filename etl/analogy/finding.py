"""Finds the pair sets of `inflections.toml` in the corpus."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pyarrow as pa

from kotokura.etl.analogy.candidates import Candidate, candidates
from kotokura.etl.analogy.pair_sets import PairSet, store_pair_set
from kotokura.etl.analogy.settings import FEWEST_VERBS, NEGATION, PairSettings
from kotokura.etl.running import rules
from kotokura.warehouse import Outcome, Step, Warehouse, advice
from kotokura.warehouse.errors import counted
from kotokura.warehouse.steps import CORPUS

# An answer that is mostly another word would make a wrong pair.
_LEAST_OWN_SHARE = 0.5


def find_pairs(
    warehouse: Warehouse, settings: PairSettings, *, replace: bool = False
) -> list[Outcome]:
    """A set that was loaded from a file under one of these names is left as it is."""
    inflections = rules.inflections()
    loaded = warehouse.column("SELECT pair_set FROM pair_sets WHERE origin = 'file'")
    warehouse.connection.execute(
        "CREATE OR REPLACE TEMP TABLE inflected_forms AS SELECT * FROM word_forms"
        " QUALIFY bool_or(list_contains(?, pos)) OVER (PARTITION BY word)",
        [[rule["pos"] for rule in inflections.values()]],
    )
    irregular = [
        each for rule in inflections.values() for each in rule.get("irregular", {}).values()
    ]
    counts = dict(
        warehouse.rows(
            "SELECT word, occurrences FROM words"
            " WHERE word IN (SELECT word FROM inflected_forms UNION ALL SELECT unnest(?))",
            [irregular],
        )
    )
    outcomes = [
        warehouse.run(
            Step("pair-set", name, (), settings, (CORPUS,), rules.computing("pair-set", name)),
            partial(_find, warehouse, name, rule, counts, settings),
            replace=replace,
        )
        for name, rule in inflections.items()
        if name not in loaded
    ]
    warehouse.connection.execute("DROP TABLE temp.inflected_forms")
    return outcomes


def _find(
    warehouse: Warehouse,
    name: str,
    rule: dict[str, Any],
    counts: Mapping[str, int],
    settings: PairSettings,
    step_id: int,
) -> Iterator[str]:
    pairs, passed_over = _select(candidates(warehouse, rule, counts, settings), counts, settings)
    pair_set = PairSet(
        name,
        [(each.word, [each.answer or ""]) for each in pairs],
        origin="corpus",
        description=rule["description"],
        analyses={each.word: (each.own_share, each.rival) for each in pairs},
    )
    store_pair_set(warehouse, step_id, pair_set)
    if passed_over:
        rows = [{"pair_set": name, **row} for row in passed_over]
        warehouse.insert("passed_over", step_id, pa.Table.from_pylist(rows))
    note = f"{counted(len(pairs), 'pair')}."
    of_top = warehouse.value("SELECT passed_over FROM pair_selection WHERE pair_set = ?", [name])
    if of_top:
        note += f" Passed over: {of_top} of the {len(pairs):,} commonest."
    yield note
    if name == NEGATION and len(pairs) < min(FEWEST_VERBS, settings.verbs):
        yield what_is_needed(FEWEST_VERBS, settings)


def _select(
    found: Sequence[Candidate], counts: Mapping[str, int], settings: PairSettings
) -> tuple[list[Candidate], list[dict[str, object]]]:
    """The first usable pairs, and the words that were passed over on the way, with the reason."""
    by_answer: dict[str | None, Candidate] = {}
    passed_over: list[dict[str, object]] = []
    for rank, candidate in enumerate(found, 1):
        word, answer = candidate.word, candidate.answer
        ranked_word = answer if answer and settings.rank_by == "answer" else word
        has_enough = len(by_answer) == settings.verbs
        # A rare word still gets its reason if it is among the commonest words.
        only_rare_words_remain = counts[ranked_word] < settings.min_count and rank > settings.verbs
        if has_enough or only_rare_words_remain:
            break
        reason = _flaw(candidate, counts, settings.min_count)
        if not reason and answer in by_answer:
            reason = f"{answer} is already the answer for {by_answer[answer].word}"
        if reason:
            passed_over.append(
                {"word": word, "answer": answer, "word_rank": rank, "reason": reason}
            )
        else:
            by_answer[answer] = candidate
    return list(by_answer.values()), passed_over


def _flaw(candidate: Candidate, counts: Mapping[str, int], min_count: int) -> str | None:
    if candidate.answer is None:
        return "this form of it does not occur"
    rarer = min(candidate.answer, candidate.word, key=lambda each: counts.get(each, 0))
    if counts.get(rarer, 0) < min_count:
        return f"{rarer} occurs fewer than {min_count} times"
    share = candidate.own_share
    if share is not None and share < _LEAST_OWN_SHARE:
        return f"only {share:.0%} of the uses of {candidate.answer} are this form of it"
    return None


def what_is_needed(pairs: int, settings: PairSettings) -> str:
    return (
        f"The study needs {pairs} Japanese verbs that occur at least {settings.min_count} times"
        f" both bare and negated. Load more text, or lower {advice.option_name('verbs')} or"
        f" {advice.option_name('min_count')}."
    )
