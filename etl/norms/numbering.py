"""Removes the numbers around a form's header.

In `Q3. dog [2]`, 3 is the number of the question, and 2 is the number of the answer.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms.stimuli import Words

# At the start of a header, such as `Q3. `, `問3 ` or `(3) `.
_OF_QUESTION = re.compile(
    r"^(?:(?:Q|問|質問)\d+(?:[.-]\d+)?[.:)_\s]|\(?\d+(?:[:)]|\.(?!\d)))\s*(?=\S)", re.I
)
# At the end of a header, such as `2`, ` [2]`, `_response2` or ` 2つ目`.
_OF_ANSWER = re.compile(
    r"(?<=\D)(?:[\s_.\-:#(\[]+(?:r|word|response|answer|association|回答|反応語?|連想語?|単語)?\s*)?"
    r"(\d\d?)(?:つ目|語目|個目|番目)?[)\]]?$",
    re.I,
)
# An ASCII stem up to this length is a code, as in w1 or id2, and not a stimulus.
_LONGEST_CODE = 2
_MOST_ANSWERS = 9


class Numbered(NamedTuple):
    """A header without its numbers. `number` is that of the answer, if it has one."""

    text: str
    number: int | None = None


def split(header: str) -> Numbered:
    text = _OF_QUESTION.sub("", header)
    if number := _OF_ANSWER.search(text):
        return Numbered(text[: number.start()], int(number[1]))
    return Numbered(text)


def split_all(
    headers: Mapping[int, str], known: Words | None, *, as_pair: bool
) -> dict[int, Numbered]:
    """Splits each header, but keeps a number that is part of the word, as in mp3.

    With `as_pair`, a header names a pair to judge. That has one answer, so no answer number.
    """
    numbers_by_stem = defaultdict(list)
    for stem, number in map(split, headers.values()):
        numbers_by_stem[stem].append(1 if number is None else number)

    def numbered(header: str) -> Numbered:
        if known and match_key(header) in known.stimuli:
            return Numbered(header)
        text = _OF_QUESTION.sub("", header)
        if as_pair:
            return Numbered(text)
        parts = split(header)
        if known:
            has_answer_number = match_key(text) not in known.stimuli
        else:
            numbers = numbers_by_stem[parts.text]
            has_answer_number = text.endswith(("]", ")")) or _is_series(parts.text, numbers)
        return parts if has_answer_number else Numbered(text)

    return {place: numbered(header) for place, header in headers.items()}


def _is_series(stem: str, numbers: list[int]) -> bool:
    """dog, dog2 and dog3 are answers to one word. w1, w2 and so on are different words."""
    is_code = stem.isascii() and len(stem) <= _LONGEST_CODE
    has_no_gaps = sorted(set(numbers)) == list(range(1, max(numbers) + 1))
    return not is_code and has_no_gaps and len(numbers) > 1 and max(numbers) <= _MOST_ANSWERS
