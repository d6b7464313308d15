"""The words of the corpus that could make a pair under each section of `inflections.toml`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kotokura.etl.languages.japanese import conjugation
from kotokura.etl.languages.language import Candidate, PairRule, RankBy
from kotokura.warehouse import Warehouse, definitions


def candidates(
    warehouse: Warehouse, rules: Mapping[str, PairRule], min_count: int, rank_by: RankBy
) -> dict[str, list[Candidate]]:
    warehouse.connection.execute(
        "CREATE OR REPLACE TEMP TABLE inflected_forms AS SELECT * FROM word_forms"
        " QUALIFY bool_or(list_contains(?, pos)) OVER (PARTITION BY word)",
        [[rule["pos"] for rule in rules.values()]],
    )
    irregular = [each for rule in rules.values() for each in rule.get("irregular", {}).values()]
    counts = dict(
        warehouse.rows(
            "SELECT word, occurrences FROM words WHERE word IN"
            " (SELECT word FROM inflected_forms UNION ALL SELECT unnest(?))",
            [irregular],
        )
    )
    found = {
        name: _under_rule(warehouse, rule, counts, min_count, rank_by)
        for name, rule in rules.items()
    }
    warehouse.connection.execute("DROP TABLE temp.inflected_forms")
    return found


def _under_rule(
    warehouse: Warehouse, rule: PairRule, counts: Mapping[str, int], min_count: int, rank_by: RankBy
) -> list[Candidate]:
    rows = warehouse.records(
        definitions.load("japanese_pairs"), {"pos": rule["pos"], "auxiliaries": rule["auxiliaries"]}
    )
    lemmas = {row["word"]: row["lemma"] for row in rows if row["bare_uses"] >= min_count}
    if rank_by == "word":
        rows = [row for row in rows if row["bare_uses"]]
    found = [_with_answer(row["word"], row["forms"], rule, counts) for row in rows]
    if rule.get("follows_potential"):
        found = [_with_potential_rival(each, lemmas) for each in found]
    if rank_by == "word":
        return found
    return sorted((each for each in found if each.answer), key=lambda each: -_own_uses(each))


def _with_answer(
    word: str, forms: list[dict[str, Any]], rule: PairRule, counts: Mapping[str, int]
) -> Candidate:
    occurrences = counts.get(word, 0)
    if answer := rule.get("irregular", {}).get(word):
        if answer not in counts:
            return Candidate(word, occurrences)
        return Candidate(word, occurrences, answer, counts[answer])
    regular = conjugation.regular_forms(word, rule) if forms else set()
    for form in forms:
        answer = form["word"]
        if answer in regular:
            share = form["uses"] / counts[answer]
            return Candidate(word, occurrences, answer, counts[answer], share, form["rival"])
    return Candidate(word, occurrences)


def _with_potential_rival(candidate: Candidate, lemmas: Mapping[str, str]) -> Candidate:
    """進めない may be from 進める or from 進む, but MeCab always says the first."""
    plain = conjugation.verb_with_potential(candidate.word)
    is_another_verb = plain in lemmas and lemmas[plain] != lemmas.get(candidate.word)
    if candidate.answer and is_another_verb:
        return replace(candidate, own_share=None, rival=plain)
    return candidate


def _own_uses(candidate: Candidate) -> int:
    return round(candidate.answer_occurrences * (candidate.own_share or 1))
