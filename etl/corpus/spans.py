"""Where the words of a stored sentence stand in its text."""

from collections.abc import Sequence
from typing import NamedTuple


class Written(NamedTuple):
    """A sentence as it was written. Word number i is `text[start:end]`, by `spans[i]`."""

    text: str
    spans: list[tuple[int, int]]


def written(words: Sequence[str], text: str | None, widths: Sequence[int] | None) -> Written:
    """`text` and `widths` are those columns of `sentences`."""
    if text is None:
        text = "".join(words)
    if widths is None:
        widths = [len("".join(word.split())) for word in words]
    places = [place for place, character in enumerate(text) if not character.isspace()]
    spans: list[tuple[int, int]] = []
    taken = 0
    for width in widths:
        if width:
            spans.append((places[taken], places[taken + width - 1] + 1))
        else:
            spans.append(spans[-1])
        taken += width
    return Written(text, spans)
