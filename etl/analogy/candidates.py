"""The words of the corpus that could make a pair under one section of `inflections.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from kotokura.etl.analogy import conjugation
from kotokura.etl.analogy.settings import PairSettings
from kotokura.warehouse import Warehouse, definitions


@dataclass(frozen=True)
class Candidate:
    """`answer` is None if the form does not occur. For the other fields, see `word_pairs`."""

    word: str
    answer: str | None
    own_share: float | None = None
    rival: str | None = None


def candidates(
    warehouse: Warehouse, rule: Mapping[str, Any], counts: Mapping[str, int], settings: PairSettings
) -> list[Candidate]:
    """Commonest first. It reads the temporary table `inflected_forms`."""
    rows = warehouse.records(
        definitions.load("pair_candidates"),
        {"pos": rule["pos"], "auxiliaries": rule["auxiliaries"]},
    )
    lemmas = {row["word"]: row["lemma"] for row in rows if row["bare_uses"] >= settings.min_count}
    if settings.rank_by == "word":
        rows = [row for row in rows if row["bare_uses"]]
    found = [_with_answer(row["word"], row["forms"], rule, counts) for row in rows]
    if rule.get("follows_potential"):
        found = [_with_potential_rival(each, lemmas) for each in found]
    if settings.rank_by == "word":
        return found
    uses = {each: _own_uses(each, counts) for each in found if each.answer}
    return sorted(uses, key=lambda each: -uses[each])


def _with_answer(
    word: str, forms: list[dict[str, Any]], rule: Mapping[str, Any], counts: Mapping[str, int]
) -> Candidate:
    if answer := rule.get("irregular", {}).get(word):
        return Candidate(word, answer if answer in counts else None)
    regular = conjugation.regular_forms(word, rule) if forms else set()
    for form in forms:
        if form["word"] in regular:
            return Candidate(word, form["word"], form["uses"] / counts[form["word"]], form["rival"])
    return Candidate(word, None)


def _with_potential_rival(candidate: Candidate, lemmas: Mapping[str, str]) -> Candidate:
    """進めない may be from 進める or from 進む, but MeCab always says the first."""
    plain = conjugation.verb_with_potential(candidate.word)
    is_another_verb = plain in lemmas and lemmas[plain] != lemmas.get(candidate.word)
    if candidate.answer and is_another_verb:
        return replace(candidate, own_share=None, rival=plain)
    return candidate


def _own_uses(candidate: Candidate, counts: Mapping[str, int]) -> int:
    return round(counts[candidate.answer or ""] * (candidate.own_share or 1))
