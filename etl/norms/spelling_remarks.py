"""Tells the user what a table of spellings does to a study."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from kotokura.etl.norms.spelling_rules import DROP, Effect, Rule, Rules
from kotokura.warehouse import Warehouse
from kotokura.warehouse.advice import help_for
from kotokura.warehouse.errors import counted, listed

_LISTED = 30
_RECOLLECTED = """
    SELECT target_key FROM responses WHERE study = $1 AND target_key IS NOT NULL
    UNION SELECT target_key FROM loaded_weights WHERE study = $1 AND weight_kind = 'recollection'
"""
_JUDGED = """
    SELECT study, relation, stimulus_key, target_key FROM judgments WHERE study = $1
    UNION SELECT study, relation, stimulus_key, target_key FROM loaded_weights
    WHERE study = $1 AND weight_kind = 'relevancy'
"""
_DESIGNED = """
    SELECT DISTINCT study, relation, stimulus_key, target_key FROM design_pairs WHERE study = $1
"""


@dataclass(frozen=True)
class Uses:
    """The match keys that a study uses. A target is `recollected`, `shown` to judges, or both."""

    stimuli: frozenset[str]
    recollected: frozenset[str]
    shown: frozenset[str]

    @classmethod
    def of(cls, warehouse: Warehouse, study: str) -> Self:
        def keys(query: str) -> frozenset[str]:
            return frozenset(warehouse.column(query, [study]))

        return cls(
            stimuli=keys("SELECT stimulus_key FROM study_stimuli WHERE study = $1"),
            recollected=keys(_RECOLLECTED),
            shown=keys(f"SELECT DISTINCT target_key FROM ({_JUDGED} UNION {_DESIGNED})"),
        )

    @property
    def all(self) -> frozenset[str]:
        return self.stimuli | self.recollected | self.shown

    def merged(self, effect: Effect) -> "Uses":
        """The same, with each variant replaced by the word that it counts as."""
        return Uses(
            stimuli=frozenset(map(effect.word_of, self.stimuli)),
            recollected=frozenset(map(effect.word_of, self.recollected)),
            shown=frozenset(map(effect.word_of, self.shown)),
        )


def summary(effect: Effect) -> str:
    spellings = len(effect.words)
    words = len(set(effect.words.values()))
    verb = "counts" if spellings == 1 else "count"
    line = f"{counted(spellings, 'spelling')} {verb} as {counted(words, 'word')}."
    if dropped := sum(not parts for parts in effect.parts.values()):
        line += f" Targets dropped: {dropped:,}."
    if split := len(effect.parts) - dropped:
        line += f" Targets split: {split:,}."
    return line


def on_changes(stored: Rules, typed: Rules, rules: Rules) -> Iterator[str]:
    """`stored` are the earlier rules, `typed` the file's, and `rules` those that now hold."""
    ended = [
        str(rule)
        for key, rule in stored.items()
        if key not in rules or rules[key].word_keys != rule.word_keys
    ]
    yield from _listing("Earlier rules that no longer hold", ended)
    idle = [rule.variant for key, rule in typed.items() if rule.is_undoing and key not in stored]
    yield from _listing("Rows that give a word for itself, and change nothing", idle)


def on_words(rules: Rules, effect: Effect, uses: Uses) -> Iterator[str]:
    """Notes on the rules of the file that is being loaded."""
    new = [rule for rule in rules.values() if rule.line is not None]
    merges = [rule for rule in new if rule.is_merge]
    splits_and_drops = [rule for rule in new if not rule.is_merge]
    written = uses.all
    merged = uses.merged(effect)
    known = written | merged.all | {part for parts in effect.parts.values() for part in parts}
    yield from _listing(
        "Rules for a variant that the study lacks, kept for later batches, lexicons and models",
        [f"{rule.variant} (line {rule.line})" for rule in new if rule.key not in known],
    )
    written_or_variant = written.union(rules)
    yield from _listing(
        "Words that are new to the study",
        _new_words(merges, written_or_variant),
        advice=f" If you meant to drop a target, write {DROP}; to split one, 犬 + 魚.",
    )
    yield from _listing(
        "Parts that are new to the study", _new_words(splits_and_drops, written_or_variant)
    )
    yield from _listing(
        "Dropped or split as targets, but still stimuli",
        [rule.variant for rule in splits_and_drops if rule.key in merged.stimuli],
    )
    yield from _listing("Stimuli that count as one", _merged_stimuli(effect, uses))


def _new_words(rules: Sequence[Rule], known_keys: frozenset[str]) -> list[str]:
    """The words that the rules lead to and that are not known, each listed once."""
    words = [
        word
        for rule in rules
        for word, key in zip(rule.words, rule.word_keys, strict=True)
        if key not in known_keys
    ]
    return list(dict.fromkeys(words))


def _merged_stimuli(effect: Effect, uses: Uses) -> list[str]:
    """Such as `いぬ = 犬`, for each group of stimuli that now count as one word."""
    groups = defaultdict(list)
    for key in sorted(uses.stimuli):
        groups[effect.word_of(key)].append(key)
    return [" = ".join(group) for group in groups.values() if len(group) > 1]


def on_pairs(warehouse: Warehouse, study: str) -> Iterator[str]:
    """Notes on the pairs that the rules affect. The rules must be stored already."""

    def count(query: str) -> int:
        return int(warehouse.value(query, [study]))

    unjudged = count(
        f"WITH pairs AS ({_JUDGED}) SELECT (SELECT count(*) FROM pairs) - count(*)"
        " FROM as_judged('pairs')"
    )
    if unjudged:
        yield (
            f"Judged pairs that no longer count, as their target is dropped or split: {unjudged:,}."
        )
    self_pairs = count(
        "SELECT count(*) FROM (FROM recollection_weights UNION ALL FROM relevancy_weights)"
        " JOIN self_pairs USING (study, stimulus_key, target_key) WHERE study = $1"
    )
    if self_pairs:
        yield f"Pairs of a word with its own spelling, which are never gold: {self_pairs:,}."
    lost_from_design = count(
        f"SELECT (SELECT count(*) FROM ({_DESIGNED})) - count(*) FROM pair_design WHERE study = $1"
    )
    if lost_from_design:
        yield (
            f"Pairs of the design that merge or no longer count: {lost_from_design:,}. Sheets stay"
            f" as they were drawn. If none is out, see {help_for('sheets relevancy')} for a new"
            " draw."
        )


def _listing(what: str, items: Sequence[str], advice: str = "") -> Iterator[str]:
    if items:
        yield f"{what}: {listed(items, _LISTED)}.{advice}"
