"""The regular inflections of Japanese verbs and adjectives.

MeCab can take づけられる for the passive of つける, or a misprint for a form. An answer must also
be spelled as the grammar says.
"""

from collections.abc import Iterator, Mapping
from typing import Any

# For each last kana of a consonant-stem (godan) verb, what replaces it in each stem.
_CONSONANT_STEMS = {
    "irrealis": dict(zip("うくぐすつぬぶむる", "わかがさたなばまら", strict=True)),
    "continuative": dict(zip("うくぐすつぬぶむる", "いきぎしちにびみり", strict=True)),
    "euphonic": dict(zip("うくぐすつぬぶむる", "っいいしっんんんっ", strict=True)),
}
_POTENTIAL_ENDS = {
    f"{kana}る": end for kana, end in zip("えけげせてねべめれ", "うくぐすつぬぶむる", strict=True)
}
# The past of these verbs ends in だ.
_VOICED = tuple("ぐぬぶむ")
# The ends of verbs that have a stem of their own, and those stems. They count as consonant stems.
_SPECIAL_STEMS = {
    "irrealis": {"する": "さ"},
    "continuative": {
        "なさる": "なさい", "ださる": "ださい", "下さる": "下さい", "しゃる": "しゃい",
        "ござる": "ござい",
    },
    "euphonic": {
        "行く": "行っ", "いく": "いっ", "逝く": "逝っ", "往く": "往っ",
        "問う": "問う", "請う": "請う", "乞う": "乞う",
    },
}  # fmt: skip
# The same for the irregular verbs, which take the endings of vowel-stem (ichidan) verbs.
_IRREGULAR_STEMS = {
    "irrealis": {"する": "し", "くる": "こ"},
    "continuative": {"する": "し", "くる": "き"},
    "euphonic": {"する": "し", "くる": "き"},
}


def regular_forms(word: str, rule: Mapping[str, Any]) -> set[str]:
    """How the word may be spelled under a section of `inflections.toml`.

    Spelling does not show the class of a verb in る, so 帰る gives both 帰らない and 帰ない.
    MeCab's analysis decides between them.
    """
    stem, endings = rule["stem"], rule["endings"]
    if stem == "adverbial":
        return {f"{word.removesuffix('い')}く{endings[0]}"}
    after_consonant, after_vowel = endings[0], endings[-1]
    if stem == "euphonic" and word.endswith(_VOICED):
        after_consonant = "だ" + after_consonant[1:]
    return {
        *(each + after_consonant for each in _consonant_stems(word, stem)),
        *(each + after_vowel for each in _vowel_stems(word, stem)),
    }


def _consonant_stems(word: str, stem: str) -> Iterator[str]:
    yield from _with_end_replaced(word, _CONSONANT_STEMS[stem])
    yield from _with_end_replaced(word, _SPECIAL_STEMS[stem])


def _vowel_stems(word: str, stem: str) -> Iterator[str]:
    yield from _with_end_replaced(word, {"る": ""})
    yield from _with_end_replaced(word, _IRREGULAR_STEMS[stem])


def _with_end_replaced(word: str, ends: Mapping[str, str]) -> Iterator[str]:
    for end, replacement in ends.items():
        if word.endswith(end):
            yield word.removesuffix(end) + replacement


def verb_with_potential(word: str) -> str:
    """The verb whose potential is spelled as this word: 進む for 進める. Else the word."""
    return next(_with_end_replaced(word, _POTENTIAL_ENDS), word)
