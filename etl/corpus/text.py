"""Cleans text and cuts it into sentences."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError

# Controls, zero-width and direction marks, variation selectors, and halves of surrogate pairs.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]"
)
_UNUSUAL = re.compile("[^\n -~、。「」ぁ-ゖァ-ー一-\u9fff]")
_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
_SENTENCE = re.compile(f"[^。!?{_LINE_ENDS}]++[。!?]*+|[。!?]++")
# A period ends a sentence after Japanese, but not in a row of dots, in 三．一四, in .NET, or after
# the label of an item (一．はじめに, ア．). Starting a pattern with the period makes it quick.
_NUMERALS = "〇一二三四五六七八九十"
_JAPANESE = "ぁ-ー々一-\u9fffｦ-ﾟ〵」』"
_PERIODS = (
    re.compile(
        rf"．(?<=[{_JAPANESE}）)］\]]．)(?<![{_NUMERALS}]．)(?<!^[ァ-ン]．)(?![．。！？])", re.M
    ),
    re.compile(
        rf"\.(?<=[{_JAPANESE}]\.)(?<![{_NUMERALS}]\.)(?<!^[ァ-ン]\.)(?![.。!?0-9A-Za-z])", re.M
    ),
)
# How many characters are taken apart at a time.
PART = 1_000_000
_MARKS = 200


def clean(text: str) -> str:
    """NFKC, without invisible characters."""
    unusual: set[str] = set()
    for start in range(0, len(text), PART):
        unusual.update(_UNUSUAL.findall(text, start, start + PART))
    # Normalizing is quick only on text that is normal already, so characters go first one by one.
    changed = {each: normal for each in unusual if (normal := _normal(each)) != each}
    _refuse_growth(text, changed)
    for character, normal in changed.items():
        text = text.replace(character, normal)
    return "".join(unicodedata.normalize("NFKC", piece) for piece in _cut_in_marks(text, unusual))


def _cut_in_marks(text: str, unusual: set[str]) -> list[str]:
    """Normalizing is quadratic in a run of combining marks, so absurd runs are taken in pieces."""
    marks = {mark for each in unusual for mark in _normal(each) if unicodedata.combining(mark)}
    if len(marks) < 2:
        return [text]
    return re.split(f"([{''.join(sorted(marks))}]{{{_MARKS}}})", text)


def _refuse_growth(text: str, changed: dict[str, str]) -> None:
    """One character can stand for eighteen."""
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
    return " " if character == "\u1680" else unicodedata.normalize("NFKC", character)


def sentences(text: str) -> list[str]:
    return [sentence for part in parts(text) for sentence in part]


def parts(text: str) -> Iterator[list[str]]:
    """The sentences, in lists of at most `PART` characters. A longer one comes alone."""
    for period in _PERIODS:
        text = period.sub(".\n", text)
    text, start = clean(text), 0
    while len(text) - start > PART:
        end = start + PART
        found = _SENTENCE.findall(text, start, end)
        if found and len(found[0]) == PART:
            found = [next(_SENTENCE.finditer(text, start))[0]]
            end = start + len(found[0])
            if len(found[0]) > limits.SENTENCE:
                raise KotokuraError(
                    f"a sentence is over the limit of {limits.SENTENCE:,} characters. Put line"
                    " ends or 。 between sentences"
                )
        elif found and text.endswith(found[-1], start, end):
            # The last one may go on.
            end -= len(found.pop())
        yield found
        start = end
    yield _SENTENCE.findall(text, start)
