"""What LemmInflect's lexicon says about an English word. It never sees the word's context."""

from functools import cache

import lemminflect

from kotokura.etl.languages.english.pairs import VERB
from kotokura.etl.languages.words import analysis

# The lexicon has these as verbs too, but after `not` they are nearly always something else.
_SELDOM_VERBS = frozenset(
    ["best", "better", "down", "even", "further", "long", "near", "still", "up", "well"]
)


@cache
def is_verb(word: str) -> bool:
    """Whether the word is the base form of a verb."""
    return word in lemminflect.getAllLemmas(word).get(VERB, ()) and word not in _SELDOM_VERBS


def describe(word: str) -> str:
    """The part of speech lists all that the word can be, as in NOUN/VERB.

    A word that can be a base form, such as `saw` or `building`, counts as one.
    """
    by_class = lemminflect.getAllLemmas(word)
    lemmas = [lemma for each in by_class.values() for lemma in each]
    base = lemmas[0] if lemmas and word not in lemmas else word
    return analysis(word, "/".join(sorted(by_class)), base, (), base)


def describe_negated(verb: str) -> str:
    return analysis(f"not {verb}", VERB, verb, ["not"], verb)
