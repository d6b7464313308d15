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
# Any character but the common ones that NFKC leaves as they are.
_UNUSUAL = re.compile("[^\n -~、。「」ぁ-ゖァ-ー一-\u9fff]")
_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
# Text up to a line end, or up to and including its closing 。, ! or ?.
_SENTENCE = re.compile(f"[^。!?{_LINE_ENDS}]++[。!?]*+|[。!?]++")
_NUMERALS = "〇一二三四五六七八九十"
_JAPANESE = "ぁ-ー々一-\u9fffｦ-ﾟ〵」』"
# Periods that end a sentence. Each pattern starts with the period itself, which makes it fast.
_FULL_WIDTH_PERIOD = re.compile(
    rf"""
    ．
    (?<= [{_JAPANESE}）)］\]] ．)   # after Japanese or a closing bracket
    (?<! [{_NUMERALS}] ．)          # not in 三．一四, or after the label in 一．はじめに
    (?<! ^[ァ-ン] ．)               # not after the label ア．
    (?! [．。！？] )                # not in a row of dots
    """,
    re.MULTILINE | re.VERBOSE,
)
_ASCII_PERIOD = re.compile(
    rf"""
    \.
    (?<= [{_JAPANESE}] \.)
    (?<! [{_NUMERALS}] \.)
    (?<! ^[ァ-ン] \.)
    (?! [.。!?0-9A-Za-z] )          # not in a row of dots, or in .NET
    """,
    re.MULTILINE | re.VERBOSE,
)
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


def as_in_corpus(typed: str) -> str:
    """A word or phrase that a user typed, as the corpus has it. Spaces are never words."""
    return "".join(clean(typed).split())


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


def sentences(text: str) -> list[str]:
    return [sentence for part in parts(text) for sentence in part]


def parts(text: str) -> Iterator[list[str]]:
    """The sentences, in lists of at most `PART` characters. A longer one has its own list."""
    for period in (_FULL_WIDTH_PERIOD, _ASCII_PERIOD):
        text = period.sub(".\n", text)
    text = clean(text)
    start = 0
    while len(text) - start > PART:
        part, start = _next_part(text, start)
        yield part
    yield _SENTENCE.findall(text, start)


def _next_part(text: str, start: int) -> tuple[list[str], int]:
    """The whole sentences in the next `PART` characters, and the position after them."""
    end = start + PART
    found = _SENTENCE.findall(text, start, end)
    if found and len(found[0]) == PART:
        sentence = next(_SENTENCE.finditer(text, start))[0]
        if len(sentence) > limits.SENTENCE:
            raise KotokuraError(
                f"a sentence is over the limit of {limits.SENTENCE:,} characters. Put line"
                " ends or 。 between sentences"
            )
        return [sentence], start + len(sentence)
    if found and text.endswith(found[-1], start, end):
        # The last sentence may continue after `end`, so it is left for the next part.
        end -= len(found.pop())
    return found, end
