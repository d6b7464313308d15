"""Removes ruby as web novels write it: 猫《ねこ》. Quotations in the same brackets stay."""

import re

from kotokura.etl.corpus.changes import Change, Changes
from kotokura.etl.languages.japanese.readings import reading

_MARKED = re.compile(
    r"""
      [｜|] (?P<word>[^\s｜|《》、。]{1,20}+) 《[^\n《》]++》   # ｜猫《ねこ》
    | 《《 (?P<stressed>[^\n《》]++) 》》                       # 《《猫》》 adds emphasis dots
    """,
    re.VERBOSE,
)
# 走《はし》らない
_UNMARKED = re.compile(
    r"""
    (?P<word>[一-鿿々]{1,8}+)
    《 (?P<kana>[ぁ-ゖァ-ー]{1,30}) 》
    (?= (?P<ending>[ぁ-ゖ]{0,3}) )      # the ending helps to read the kanji
    """,
    re.VERBOSE,
)


def without_ruby(text: str, changes: Changes) -> str:
    """Removes ruby that is marked with ｜, or that agrees with the dictionary's reading.

    Other kana in 《》 after kanji is removed only if most brackets were such ruby, and if the text
    has no 《》 that is clearly a quotation.
    """
    if "《" not in text:
        return text

    def remove(found: re.Match[str]) -> str:
        changes.add(Change.RUBY, example=found[0])
        return found["word"] or found["stressed"]

    def remove_if_reading(found: re.Match[str]) -> str:
        return remove(found) if _is_reading(found) else found[0]

    brackets_at_first = text.count("《")
    text = _MARKED.sub(remove, text)
    text = _UNMARKED.sub(remove_if_reading, text)
    were_most_ruby = text.count("《") < brackets_at_first / 2
    if were_most_ruby and not _has_quotations(text):
        return _UNMARKED.sub(remove, text)
    for found in _UNMARKED.finditer(text):
        changes.add(Change.STRAY_RUBY, example=found[0])
    return text


def _has_quotations(text: str) -> bool:
    """Whether some 《 cannot be the start of ruby."""
    return text.count("《") > sum(1 for _ in _UNMARKED.finditer(text))


def _is_reading(found: re.Match[str]) -> bool:
    kanji, kana, ending = found.group("word", "kana", "ending")
    given = reading(kana)
    return reading(kanji).endswith(given) or reading(kanji + ending).startswith(given)
