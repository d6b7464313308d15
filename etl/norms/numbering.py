"""The numbers around a form's header. In `Q3. dog [2]`, 3 counts questions and 2 counts answers."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms.stimuli import Words

_OF_QUESTION = re.compile(
    r"^(?:(?:Q|問|質問)\d+(?:[.-]\d+)?[.:)_\s]|\(?\d+(?:[:)]|\.(?!\d)))\s*(?=\S)", re.I
)
_OF_ANSWER = re.compile(
    r"(?<=\D)(?:[\s_.\-:#(\[]+(?:r|word|response|answer|association|回答|反応語?|連想語?|単語)?\s*)?"
    r"(\d\d?)(?:つ目|語目|個目|番目)?[)\]]?$",
    re.I,
)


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
    """A number stays where it belongs to the word, as in mp3. A pair has only one answer."""
    numbers = defaultdict(list)
    for stem, number in map(split, headers.values()):
        numbers[stem].append(1 if number is None else number)

    def numbered(header: str) -> Numbered:
        if known and match_key(header) in known.stimuli:
            return Numbered(header)
        text = _OF_QUESTION.sub("", header)
        if as_pair:
            return Numbered(text)
        parts = split(header)
        if known:
            counts_answers = match_key(text) not in known.stimuli
        else:
            counts_answers = text.endswith(("]", ")")) or _is_series(
                parts.text, numbers[parts.text]
            )
        return parts if counts_answers else Numbered(text)

    return {at: numbered(header) for at, header in headers.items()}


def _is_series(stem: str, numbers: list[int]) -> bool:
    """dog, dog2 and dog3 are answers to one word. w1, w2 and so on are different words."""
    is_code = stem.isascii() and len(stem) < 3
    are_counted = sorted(set(numbers)) == list(range(1, max(numbers) + 1))
    return not is_code and are_counted and len(numbers) > 1 and max(numbers) < 10
