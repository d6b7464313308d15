"""Finds the pair sets of `inflections.toml` in the corpus."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa

from kotokura.etl.analogy.pair_sets import PairSet, store_pair_set
from kotokura.etl.analogy.settings import FEWEST_VERBS, PairSettings
from kotokura.etl.running import rules
from kotokura.warehouse import Outcome, Step, Warehouse, definitions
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
    return [
        warehouse.run(
            Step("pair-set", name, (), settings, (CORPUS,), rules.computing("pair-set", name)),
            partial(_find, warehouse, name, rule, settings),
            replace=replace,
        )
        for name, rule in inflections.items()
        if name not in loaded
    ]


def _find(
    warehouse: Warehouse, name: str, rule: dict[str, Any], settings: PairSettings, step_id: int
) -> Iterator[str]:
    irregular = rule.get("irregular", {"": ""})
    candidates = warehouse.rows(
        definitions.load("pair_candidates"),
        {
            "pos": rule["pos"],
            "auxiliaries": rule["auxiliaries"],
            "ending": f"({'|'.join(rule['endings'])})$",
            "irregulars": list(irregular),
            "answers": list(irregular.values()),
        },
    )
    word_of: dict[str, str] = {}
    passed: list[dict[str, object]] = []
    for rank, (word, word_count, answer, answer_count) in enumerate(candidates, 1):
        if len(word_of) == settings.verbs or (
            word_count < settings.min_count and rank > settings.verbs
        ):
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
        passed.append(
            {"pair_set": name, "word": word, "answer": answer, "word_rank": rank, "reason": reason}
        )
    pairs = [(word, [answer]) for answer, word in word_of.items()]
    store_pair_set(warehouse, step_id, PairSet(name, pairs, None, "corpus", rule["description"]))
    if passed:
        warehouse.insert("passed_over", step_id, pa.Table.from_pylist(passed))
    of_top = warehouse.value("SELECT passed_over FROM pair_selection WHERE pair_set = ?", [name])
    yield (
        f"{counted(len(pairs), 'pair')}."
        + f" Of as many commonest words, {of_top} were passed over." * bool(of_top)
    )
    if name == "negation" and len(pairs) < min(FEWEST_VERBS, settings.verbs):
        yield what_is_needed(FEWEST_VERBS, settings)


def what_is_needed(pairs: int, settings: PairSettings) -> str:
    return (
        f"The study needs {pairs} Japanese verbs that occur at least {settings.min_count} times"
        " both bare and negated. Load more text, or lower --verbs or --min-count."
    )
