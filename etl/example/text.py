"""Generates grammatical Japanese in which some negations are rare and some live only in idioms."""

import random
import tomllib
from collections.abc import Iterator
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
# Ranges of how often a form occurs, and of the share of an idiomatic negation that is its idiom.
_BARE, _NEGATED, _RARE, _IN_IDIOM = (200, 400), (100, 400), (5, 7), (0.8, 0.98)
_WITH_ADVERB, _WITH_PHRASE = 0.4, 0.2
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
    rare = frozenset(chance.sample(plain, _RARE_VERBS * planted))

    def clauses(
        form: str, adverbs: tuple[str, ...], phrases: list[str], count: int
    ) -> Iterator[str]:
        for _ in range(count):
            adverb = chance.choice(adverbs) * (chance.random() < _WITH_ADVERB)
            phrase = chance.choice(phrases) * (chance.random() < _WITH_PHRASE)
            yield f"{chance.choice(_SUBJECTS)}は{adverb}{phrase}{form}。"

    sentences: list[str] = []
    for verb, (negation, *phrases) in grammar["verbs"].items():
        sentences += clauses(verb, _AFFIRMING, phrases, chance.randint(*_BARE))
        sentences += clauses(_past(verb, negation), _PAST, phrases, chance.randint(*_BARE))
        count = chance.randint(*(_RARE if verb in rare else _NEGATED))
        fixed = round(count * chance.uniform(*_IN_IDIOM)) if verb in idioms else 0
        sentences += [f"{idioms.get(verb)}{negation}。"] * fixed
        sentences += clauses(negation, _NEGATING, phrases, count - fixed)
    chance.shuffle(sentences)
    return Text(sentences, rare, frozenset(idioms))


def _past(verb: str, negation: str) -> str:
    is_vowel_stem = negation == verb[:-1] + "ない"
    return (
        "問うた"
        if verb == "問う"
        else verb[:-1] + ("た" if is_vowel_stem else _PAST_ENDINGS[verb[-1]])
    )
