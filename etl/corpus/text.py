"""Cleans text and cuts it into sentences."""

import re
import unicodedata

# Controls, zero-width and direction marks, variation selectors, and halves of surrogate pairs.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]"
)
_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
_SENTENCE = re.compile(f"[^。!?{_LINE_ENDS}]++[。!?]*+|[。!?]++")


def clean(text: str) -> str:
    """NFKC comes last, so that a mark set apart by an invisible character still combines."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("\u1680", " ")


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(clean(text))
