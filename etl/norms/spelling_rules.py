"""The rules in a table of spellings: how they are typed, and what they come to together."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from kotokura.etl.naming.keys import match_key
from kotokura.etl.tables.columns import Table

DROP = "(drop)"
_DROP_MARKS = {DROP, "(削除)", "(除外)"}
_SPACED_PLUS = re.compile(r"(?:^|\s+)[+＋](?:\s+|$)")
_INNER_PLUS = re.compile(r"(?<=[^+＋])[+＋](?=[^+＋])")


@dataclass(frozen=True)
class Rule:
    """One word merges the variant into it, several split the variant, and none drops it.

    `line` is its place in the file that is being loaded. A stored rule has none.
    """

    variant: str
    words: tuple[str, ...]
    line: int | None = None

    @cached_property
    def key(self) -> str:
        return match_key(self.variant)

    @cached_property
    def word_keys(self) -> tuple[str, ...]:
        return tuple(map(match_key, self.words))

    @property
    def is_merge(self) -> bool:
        return len(self.words) == 1

    @property
    def is_undoing(self) -> bool:
        return self.word_keys == (self.key,)

    @property
    def cell(self) -> str:
        """The column `word`, as `words_in` reads it."""
        return " + ".join(self.words) or DROP

    def __str__(self) -> str:
        return f"{self.variant} → {self.cell}"


Rules = Mapping[str, Rule]


@dataclass(frozen=True)
class Effect:
    """By match key: the word of each variant, and the parts of each dropped or split word."""

    words: dict[str, str] = field(default_factory=dict)
    parts: dict[str, list[str]] = field(default_factory=dict)

    def word_of(self, key: str) -> str:
        return self.words.get(key, key)


def words_in(cell: str) -> tuple[str, ...]:
    if match_key(cell) in _DROP_MARKS:
        return ()
    return (cell,) if match_key(cell) == "+" else tuple(_SPACED_PLUS.split(cell))


def read_rules(table: Table, study_words: Container[str]) -> dict[str, Rule]:
    """By the variant's match key. A row such as `犬,犬` says nothing beside another rule for 犬."""
    rules: dict[str, Rule] = {}
    table.require("word")
    for line, variant, cell in table.filled("variant").select("line", "variant", "word").rows():
        if cell is None:
            raise table.error(
                line, f"the word is blank. To drop {variant}, write {DROP}; else delete the row"
            )
        if "\n" in cell.strip():
            raise table.error(line, "the word runs over several lines. Look for a stray quote")
        words = words_in(cell.strip())
        may_split = match_key(cell) not in study_words and match_key(cell) != match_key(variant)
        if len(words) == 1 and may_split:
            words = tuple(each.strip() for each in _INNER_PLUS.split(words[0]))
        rule = Rule(variant.strip(), words, line)
        if not all(rule.word_keys) or _DROP_MARKS.intersection(rule.word_keys):
            raise table.error(line, f"{cell} needs a word on each side of the +, as in 犬 + 魚")
        earlier = rules.get(rule.key)
        if earlier is None or earlier.is_undoing:
            rules[rule.key] = rule
        elif not rule.is_undoing and earlier.word_keys != rule.word_keys:
            raise table.error(
                line,
                f"{variant} already counts as {earlier.cell}, on line {earlier.line}. Keep one"
                f" row. To split it, write {' + '.join(earlier.words + words)} in that row",
            )
    return rules


def effect_of(rules: Rules, table: Table) -> Effect:
    """Follows chains: with いぬ → イヌ and イヌ → 犬, both count as 犬."""
    sorter = TopologicalSorter({key: rule.word_keys for key, rule in rules.items()})
    try:
        in_order = [rules[key] for key in sorter.static_order() if key in rules]
    except CycleError as error:
        circle = [rules[key] for key in reversed(error.args[1][1:])]
        line = max(rule.line or 0 for rule in circle)
        advice = "Remove one" if all(rule.line for rule in circle) else _how_to_undo(circle)
        shown = ", ".join(map(str, circle[:5]))
        raise table.error(line, f"these rules go round in a circle: {shown}. {advice}") from None
    effect = Effect()
    for rule in in_order:
        words = [effect.word_of(key) for key in rule.word_keys]
        if rule.is_merge:
            effect.words[rule.key] = words[0]
        else:
            parts = {part for word in words for part in effect.parts.get(word, [word])}
            effect.parts[rule.key] = sorted(parts)
    return effect


def _how_to_undo(circle: list[Rule]) -> str:
    stored = next(rule for rule in circle if rule.line is None)
    return f"To end the stored rule {stored}, add a row with {stored.variant} in both columns"
