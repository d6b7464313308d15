"""How a Japanese word is read."""

import re
from functools import cache, lru_cache
from typing import Any

from kotokura.etl.languages.japanese.morphemes import tagger

_KATAKANA_OFFSET = ord("ァ") - ord("ぁ")
_TO_KATAKANA = {code: code + _KATAKANA_OFFSET for code in range(ord("ぁ"), ord("ゖ") + 1)}
_ONLY_KANA = re.compile("[ぁ-ー]+")
_LONGEST_WORD = 1000


@cache
def _reader() -> Any:
    # Feature 17 is the reading. An unknown word has none, so its surface form is printed.
    return tagger("%f[17]", "%m")


@lru_cache(maxsize=1 << 17)
def reading(word: str) -> str:
    """The reading in katakana: ネコ for 猫."""
    if _ONLY_KANA.fullmatch(word):
        # MeCab is not asked, since it may misread a word that has no context.
        return word.translate(_TO_KATAKANA)
    return str(_reader().parse(word[:_LONGEST_WORD])).strip().translate(_TO_KATAKANA)
