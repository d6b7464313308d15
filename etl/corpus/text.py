"""Cleans text and cuts it into sentences."""

import re
import unicodedata
from functools import cache

# Controls, zero-width and direction marks, variation selectors, and halves of surrogate pairs.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]"
)
_UNUSUAL = re.compile("[^\n -~、。「」ぁ-ゖァ-ー一-\u9fff]")
_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
_SENTENCE = re.compile(f"[^。!?{_LINE_ENDS}]++[。!?]*+|[。!?]++")


def clean(text: str) -> str:
    """NFKC, without invisible characters."""
    # Normalizing is quick only on text that is normal already, so characters go first one by one.
    for character in set(_UNUSUAL.findall(text)):
        if (normal := _normal(character)) != character:
            text = text.replace(character, normal)
    return unicodedata.normalize("NFKC", text)


@cache
def _normal(character: str) -> str:
    if _INVISIBLE.match(character):
        return ""
    return " " if character == "\u1680" else unicodedata.normalize("NFKC", character)


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(clean(text))
