"""Reads the rules in a table of spellings, and works out their combined effect."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from kotokura.etl.naming.keys import match_key
from kotokura.etl.tables.columns import Table
from kotokura.warehouse import KotokuraError

DROP = "(drop)"
_DROP_MARKS = {DROP, "(削除)", "(除外)"}
_SPACED_PLUS = re.compile(r"(?:^|\s+)[+＋](?:\s+|$)")
_INNER_PLUS = re.compile(r"(?<=[^+＋])[+＋](?=[^+＋])")
_MOST_RULES_SHOWN = 5


@dataclass(frozen=True)
class Rule:
    """What a variant counts as, which depends on the number of `words`.

        いぬ → 犬         One word: the variant is merged into it.
        犬と魚 → 犬 + 魚   Several words: the variant is split.
        なし → (drop)     No words: the variant is dropped.

    `line` is the rule's line in the file that is being loaded. A stored rule has none.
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
        """A row such as `犬,犬` ends the stored rule for 犬."""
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
    """The result of all rules together. Every string is a match key.

    `words` gives the word that each merged variant counts as. `parts` gives the parts of each split
    target, and an empty list for a dropped one.
    """

    words: dict[str, str] = field(default_factory=dict)
    parts: dict[str, list[str]] = field(default_factory=dict)

    def word_of(self, key: str) -> str:
        return self.words.get(key, key)


def words_in(cell: str) -> tuple[str, ...]:
    """The words in a cell of the column `word`. Here a + separates words only between spaces."""
    key = match_key(cell)
    if key in _DROP_MARKS:
        return ()
    if key == "+":
        return (cell,)
    return tuple(_SPACED_PLUS.split(cell))


def read_rules(table: Table, study_words: Container[str]) -> dict[str, Rule]:
    """The rules by their variant's match key. `犬,犬` is ignored if 犬 has another row."""
    rules: dict[str, Rule] = {}
    table.require("word")
    for line, variant, cell in table.filled("variant").select("line", "variant", "word").rows():
        rule = _rule_in_row(table, line, variant, cell, study_words)
        earlier = rules.get(rule.key)
        if earlier is None or earlier.is_undoing:
            rules[rule.key] = rule
        elif not rule.is_undoing and earlier.word_keys != rule.word_keys:
            raise table.error(
                line,
                f"{variant} already counts as {earlier.cell}, on line {earlier.line}. Keep one"
                f" row. To split it, write {' + '.join(earlier.words + rule.words)} in that row",
            )
    return rules


def _rule_in_row(
    table: Table, line: int, variant: str, cell: str | None, study_words: Container[str]
) -> Rule:
    if cell is None:
        raise table.error(
            line, f"the word is blank. To drop {variant}, write {DROP}; else delete the row"
        )
    if "\n" in cell.strip():
        raise table.error(line, "the word runs over several lines. Look for a stray quote")
    words = words_in(cell.strip())
    # 犬+魚 is split even without spaces, unless the + belongs to a word that is already known.
    is_known_word = match_key(cell) in study_words or match_key(cell) == match_key(variant)
    if len(words) == 1 and not is_known_word:
        words = tuple(each.strip() for each in _INNER_PLUS.split(words[0]))
    rule = Rule(variant.strip(), words, line)
    if not all(rule.word_keys) or _DROP_MARKS.intersection(rule.word_keys):
        raise table.error(line, f"{cell} needs a word on each side of the +, as in 犬 + 魚")
    return rule


def effect_of(rules: Rules, table: Table) -> Effect:
    """Follows chains: with いぬ → イヌ and イヌ → 犬, both count as 犬."""
    sorter = TopologicalSorter({key: rule.word_keys for key, rule in rules.items()})
    try:
        in_order = [rules[key] for key in sorter.static_order() if key in rules]
    except CycleError as error:
        # graphlib lists the cycle against the direction of the rules, with its first key twice.
        keys = reversed(error.args[1][1:])
        raise _circle_error([rules[key] for key in keys], table) from None
    effect = Effect()
    for rule in in_order:
        words = [effect.word_of(key) for key in rule.word_keys]
        if rule.is_merge:
            effect.words[rule.key] = words[0]
        else:
            parts = {part for word in words for part in effect.parts.get(word, [word])}
            effect.parts[rule.key] = sorted(parts)
    return effect


def _circle_error(circle: list[Rule], table: Table) -> KotokuraError:
    advice = "Remove one"
    if stored := [rule for rule in circle if rule.line is None]:
        first = stored[0]
        advice = f"To end the stored rule {first}, add a row with {first.variant} in both columns"
    last_line = max(rule.line or 0 for rule in circle)
    shown = ", ".join(map(str, circle[:_MOST_RULES_SHOWN]))
    return table.error(last_line, f"these rules go round in a circle: {shown}. {advice}")
