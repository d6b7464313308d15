"""Cuts a text of any length into lists of sentences."""

import re
from collections.abc import Iterator

from kotokura.etl.languages.cleaning import PART
from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError

LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
LINE = re.compile(f"[^{LINE_ENDS}]+")


def parts(text: str, sentence: re.Pattern[str]) -> Iterator[list[str]]:
    """The sentences, in lists of at most `PART` characters. A longer one has its own list."""
    start = 0
    while len(text) - start > PART:
        part, start = _next_part(text, sentence, start)
        yield part
    yield sentence.findall(text, start)


def _next_part(text: str, sentence: re.Pattern[str], start: int) -> tuple[list[str], int]:
    """The whole sentences in the next `PART` characters, and the position after them."""
    end = start + PART
    found = sentence.findall(text, start, end)
    if found and len(found[0]) == PART:
        whole = next(sentence.finditer(text, start))[0]
        if len(whole) > limits.SENTENCE:
            raise KotokuraError(
                f"a sentence is over the limit of {limits.SENTENCE:,} characters. Put line"
                " ends between sentences"
            )
        return [whole], start + len(whole)
    if found and text.endswith(found[-1], start, end):
        # The last sentence may continue after `end`, so it is left for the next part.
        end -= len(found.pop())
    return found, end
