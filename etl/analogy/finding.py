"""Finds the pair sets that the corpus's language has rules for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial

import pyarrow as pa

from kotokura.etl.analogy.pair_sets import PairSet, store_pair_set
from kotokura.etl.analogy.settings import FEWEST_VERBS, NEGATION, PairSettings
from kotokura.etl.languages import language_of
from kotokura.etl.languages.language import Candidate, PairRule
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
    language = language_of(warehouse)
    loaded = warehouse.column("SELECT pair_set FROM pair_sets WHERE origin = 'file'")
    # They are looked for when the first step needs them.
    found = cache(partial(language.candidates, warehouse, settings.min_count, settings.rank_by))
    return [
        warehouse.run(
            Step("pair-set", name, (), settings, (CORPUS,), rules.computing("pair-set", rule)),
            partial(_find, warehouse, name, rule, found, settings),
            replace=replace,
        )
        for name, rule in language.pair_rules().items()
        if name not in loaded
    ]


def _find(
    warehouse: Warehouse,
    name: str,
    rule: PairRule,
    found: Callable[[], Mapping[str, list[Candidate]]],
    settings: PairSettings,
    step_id: int,
) -> Iterator[str]:
    pairs, passed_over = _select(found()[name], settings)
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
        yield what_is_needed(warehouse, FEWEST_VERBS, settings)


def _select(
    found: Sequence[Candidate], settings: PairSettings
) -> tuple[list[Candidate], list[dict[str, object]]]:
    """The first usable pairs, and the words that were passed over on the way, with the reason."""
    by_answer: dict[str | None, Candidate] = {}
    passed_over: list[dict[str, object]] = []
    for rank, candidate in enumerate(found, 1):
        word, answer = candidate.word, candidate.answer
        is_by_answer = settings.rank_by == "answer"
        count = candidate.answer_occurrences if is_by_answer else candidate.word_occurrences
        has_enough = len(by_answer) == settings.verbs
        # A rare word still gets its reason if it is among the commonest words.
        only_rare_words_remain = count < settings.min_count and rank > settings.verbs
        if has_enough or only_rare_words_remain:
            break
        reason = _flaw(candidate, settings.min_count)
        if not reason and answer in by_answer:
            reason = f"{answer} is already the answer for {by_answer[answer].word}"
        if reason:
            passed_over.append(
                {"word": word, "answer": answer, "word_rank": rank, "reason": reason}
            )
        else:
            by_answer[answer] = candidate
    return list(by_answer.values()), passed_over


def _flaw(candidate: Candidate, min_count: int) -> str | None:
    if candidate.answer is None:
        return "this form of it does not occur"
    counts = {
        candidate.answer: candidate.answer_occurrences,
        candidate.word: candidate.word_occurrences,
    }
    rarer = min(counts, key=counts.__getitem__)
    if counts[rarer] < min_count:
        return f"{rarer} occurs fewer than {min_count} times"
    share = candidate.own_share
    if share is not None and share < _LEAST_OWN_SHARE:
        return f"only {share:.0%} of the uses of {candidate.answer} are this form of it"
    return None


def what_is_needed(warehouse: Warehouse, pairs: int, settings: PairSettings) -> str:
    return (
        f"The study needs {pairs} {language_of(warehouse).name} verbs that occur at least"
        f" {settings.min_count} times both bare and negated. Load more text, or lower"
        f" {advice.option_name('verbs')} or {advice.option_name('min_count')}."
    )
