"""Spells out the long repeat mark (くの字点): いろ〳〵 is いろいろ, and しみ〴〵 is しみじみ."""

import re
import unicodedata
from functools import lru_cache

from kotokura.etl.languages.japanese.morphemes import is_one_word, parts_of_speech

_LETTER = "[ぁ-ゖゝゞァ-ヺーヽヾ々一-鿿]"
# Aozora Bunko writes the marks as ／＼ and ／″＼.
_MARK = "〳〵|〴〵|／″?＼"
_VOICED_MARKS = ("〴〵", "／″＼")
# The letters before the marks, and the marks.
_REPEAT = re.compile(f"({_LETTER}{{2,8}})((?:{_MARK})+)")
_FINAL_KATAKANA = re.compile("[ァ-ヺ][ァ-ー]+$")
_COMBINING_DAKUTEN = "\u3099"
# In characters.
_SHORT_PHRASE = 3
_DEPENDENT = ("助詞", "助動詞", "接尾辞")


def with_true_marks(text: str) -> str:
    """Replaces ／＼ with 〳〵, in a text where ／＼ is known to be the repeat mark."""
    if "＼" not in text:
        return text
    return _REPEAT.sub(lambda found: found[0].replace("／＼", "〳〵"), text)


def spelled_out(text: str) -> tuple[str, int]:
    """The text with its marks spelled out, and the number of places that changed.

    ／＼ may be ASCII art. It counts as the mark only if it makes a word somewhere in the text.
    """
    if "〵" not in text and "＼" not in text:
        return text, 0
    if not any(_is_surely_a_mark(*found.groups()) for found in _REPEAT.finditer(text)):
        return text, 0
    return _REPEAT.subn(lambda found: found[1] + _repetition(found[1], found[2]), text)


def _is_surely_a_mark(before: str, marks: str) -> bool:
    if not marks.startswith("／＼"):
        return True
    part = _repeated_part(before, is_voiced=False)
    return is_one_word(part + part)


def _repetition(before: str, marks: str) -> str:
    """The letters that the marks stand for."""
    are_voiced = [mark in _VOICED_MARKS for mark in re.findall(_MARK, marks)]
    part = _repeated_part(before, is_voiced=are_voiced[0])
    return "".join(_voiced(part) if is_voiced else part for is_voiced in are_voiced)


@lru_cache(maxsize=1 << 14)
def _repeated_part(before: str, is_voiced: bool) -> str:
    """Guesses how many of the letters before the mark it repeats.

    The first choice is the longest part that makes a dictionary word when repeated. Then come a
    run of katakana, a whole short phrase, and the last word with its endings.
    """
    for start in range(len(before) - 1):
        part = before[start:]
        if is_one_word(part + (_voiced(part) if is_voiced else part)):
            return part
    if katakana := _FINAL_KATAKANA.search(before):
        return katakana[0]
    if len(before) <= _SHORT_PHRASE:
        return before
    part = ""
    for surface, pos in reversed(parts_of_speech(before)):
        part = surface + part
        if len(part) >= 2 and pos not in _DEPENDENT:
            break
    return part


def _voiced(part: str) -> str:
    """じみ for しみ. A first letter that has no voiced form stays as it is."""
    first = unicodedata.normalize("NFC", part[0] + _COMBINING_DAKUTEN)
    return first + part[1:] if len(first) == 1 else part
