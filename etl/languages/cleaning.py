"""Normalizes text, and removes invisible characters."""

import re
import unicodedata
from functools import cache

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError

# Controls, zero-width and direction marks, variation selectors, and halves of surrogate pairs.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]"
)
# Of those, the joiners, Mongolian's vowel separator and the variation selectors.
_SPELLS = re.compile("[\u180e\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Any character but the common ones that NFKC leaves as they are.
_UNUSUAL = re.compile("[^\n -~、。「」ぁ-ゖァ-ー一-\u9fff]")
# How many characters are processed at a time.
PART = 1_000_000
_LONGEST_RUN_OF_MARKS = 200
# The one space that NFKC does not turn into an ordinary space.
_OGHAM_SPACE = "\u1680"


def clean(text: str) -> str:
    """The text in Unicode's NFKC form, without invisible characters."""
    unusual: set[str] = set()
    for start in range(0, len(text), PART):
        unusual.update(_UNUSUAL.findall(text, start, start + PART))
    # `normalize` is fast only on text that is already normal, so single characters are done first.
    changed = {each: _normal(each) for each in unusual if _normal(each) != each}
    _refuse_growth(text, changed)
    for character, normal in changed.items():
        text = text.replace(character, normal)
    return "".join(unicodedata.normalize("NFKC", piece) for piece in _cut_in_marks(text, unusual))


def lightly_cleaned(text: str) -> str:
    """The text in NFC form, without the invisible characters that no script spells with.

    NFKC would change the spelling of Thai, and Persian needs its zero-width non-joiner.
    """
    text = _INVISIBLE.sub(lambda found: found[0] if _SPELLS.match(found[0]) else "", text)
    if unicodedata.is_normalized("NFC", text):
        return text
    return "".join(unicodedata.normalize("NFC", piece) for piece in _cut_in_marks(text, set(text)))


def _cut_in_marks(text: str, unusual: set[str]) -> list[str]:
    """Cuts up very long runs of combining marks, on which `normalize` takes quadratic time."""
    marks = set(filter(unicodedata.combining, "".join(map(_normal, unusual))))
    if len(marks) < 2:
        return [text]
    any_mark = f"[{''.join(sorted(marks))}]"
    return re.split(f"({any_mark}{{{_LONGEST_RUN_OF_MARKS}}})", text)


def _refuse_growth(text: str, changed: dict[str, str]) -> None:
    """Refuses text that NFKC would make too long. One character can become as many as 18."""
    if len(text) * max(map(len, changed.values()), default=1) <= limits.CHARACTERS:
        return
    longer = {each: len(normal) - 1 for each, normal in changed.items() if len(normal) > 1}
    growth = sum(text.count(each) * more for each, more in longer.items())
    if growth and len(text) + growth > limits.CHARACTERS:
        raise KotokuraError(
            f"the text is over the limit of {limits.CHARACTERS:,} characters, once signs such as"
            " ㍿ are spelled out"
        )


@cache
def _normal(character: str) -> str:
    if _INVISIBLE.match(character):
        return ""
    return " " if character == _OGHAM_SPACE else unicodedata.normalize("NFKC", character)
