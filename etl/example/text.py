"""Generates grammatical Japanese in which some negations are rare, or mostly in idioms."""

import random
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

_SUBJECTS = ("彼", "彼女", "父", "母", "兄", "姉", "先生", "学生", "友人", "医者", "祖父", "少年")
# Adverbs that go with each polarity give negation a direction that all verbs share.
_AFFIRMING = ("よく", "いつも", "必ず", "ときどき", "しばしば")
_NEGATING = ("決して", "あまり", "めったに", "全然", "なかなか")
_PAST = ("昨日", "先週", "去年", "以前", "今朝")
_PAST_ENDINGS = {
    "く": "いた", "ぐ": "いだ", "す": "した", "む": "んだ", "ぶ": "んだ",
    "う": "った", "つ": "った", "る": "った",
}  # fmt: skip
# The fewest and the most sentences for one form of a verb.
_AFFIRMATIVE_COUNT = (200, 400)
_NEGATION_COUNT = (100, 400)
_RARE_NEGATION_COUNT = (5, 7)
# The least and the greatest share of an idiomatic negation's sentences that are its idiom.
_IDIOM_SHARE = (0.8, 0.98)
_ADVERB_CHANCE = 0.4
_PHRASE_CHANCE = 0.2
_RARE_VERBS = 40


@dataclass(frozen=True)
class Text:
    """`rare` and `idiomatic` are the verbs in whose negations those effects were planted."""

    sentences: list[str]
    rare: frozenset[str]
    idiomatic: frozenset[str]


def generate_text(seed: int = 1, *, planted: bool = True) -> Text:
    """Unless `planted`, every negation is common and shares the contexts of its verb."""
    grammar = tomllib.loads((files(__package__) / "verbs.toml").read_text(encoding="utf-8"))
    chance = random.Random(seed)
    idioms: dict[str, str] = grammar["idioms"] if planted else {}
    plain = [verb for verb in grammar["verbs"] if verb not in idioms]
    rare = frozenset(chance.sample(plain, _RARE_VERBS) if planted else ())
    sentences: list[str] = []
    for verb, (negation, *phrases) in grammar["verbs"].items():
        for form, adverbs in ((verb, _AFFIRMING), (_past(verb, negation), _PAST)):
            count = chance.randint(*_AFFIRMATIVE_COUNT)
            sentences += _sentences(chance, form, adverbs, phrases, count)
        fewest, most = _RARE_NEGATION_COUNT if verb in rare else _NEGATION_COUNT
        count = chance.randint(fewest, most)
        if verb in idioms:
            in_idiom = round(count * chance.uniform(*_IDIOM_SHARE))
            sentences += [f"{idioms[verb]}{negation}。"] * in_idiom
            count -= in_idiom
        sentences += _sentences(chance, negation, _NEGATING, phrases, count)
    chance.shuffle(sentences)
    return Text(sentences, rare, frozenset(idioms))


def _sentences(
    chance: random.Random, form: str, adverbs: Sequence[str], phrases: Sequence[str], count: int
) -> Iterator[str]:
    for _ in range(count):
        adverb = _sometimes(chance, adverbs, _ADVERB_CHANCE)
        phrase = _sometimes(chance, phrases, _PHRASE_CHANCE)
        yield f"{chance.choice(_SUBJECTS)}は{adverb}{phrase}{form}。"


def _sometimes(chance: random.Random, words: Sequence[str], probability: float) -> str:
    """One of the words with this probability, and otherwise an empty string."""
    word = chance.choice(words)
    return word if chance.random() < probability else ""


def _past(verb: str, negation: str) -> str:
    if verb == "問う":  # It is irregular.
        return "問うた"
    stem, ending = verb[:-1], verb[-1]
    is_vowel_stem = negation == stem + "ない"
    return stem + ("た" if is_vowel_stem else _PAST_ENDINGS[ending])
