"""Cuts English text into sentences."""

import re
from collections.abc import Iterator

from kotokura.etl.languages import cutting
from kotokura.etl.languages.cleaning import clean

# A name or a number follows these, so a capital after them shows no new sentence.
_ABBREVIATIONS = frozenset(
    """
    mr mrs ms messrs dr prof rev fr st mt ft gen col lt maj capt sgt cpl adm gov sen rep pres hon
    vs v cf c ca approx viz esp lit b d r fl
    """.split()  # noqa: SIM905
)
# These are abbreviations only before a number: No. 5, but "He said no. She left."
_BEFORE_NUMBERS = frozenset(
    """
    no nos vol vols p pp fig figs ch sec art op est al jan feb mar apr jun jul aug sep sept oct nov
    dec
    """.split()  # noqa: SIM905
)
_INTRODUCING = ("e.g", "i.e")
# After an initial or U.S., only words like these show that a new sentence starts.
_OPENER = re.compile(
    r"(?:The|This|That|These|There|It|Its|He|His|She|Her|They|Their|We|In|On|As|After|But|However)"
    r"[ ,]"
)
# A stop with any closing marks, then spaces, then the first letter or digit that follows.
_STOP = re.compile(r"""([.!?])["'”’)\]]*+(?=[^\S\n]++["'“‘(\[_]*+([^\W_]))""")
_LONGEST_ABBREVIATION = 8
# U.S, e.g, Ph.D, or a word. It is matched just before a period.
_LAST_WORD = re.compile(r"(?<![\w'’])(?:(?P<dotted>(?:[^\W\d_]{1,2}\.)+[^\W\d_])|[^\W\d_]+)\Z")


def parts(text: str) -> Iterator[list[str]]:
    text = clean(text)
    # In a text that was put in lower case, a small letter says nothing.
    has_capitals = not text.islower()

    def with_line_end(stop: re.Match[str]) -> str:
        goes_on = (has_capitals and stop[2].islower()) or _ends_abbreviation(stop)
        return stop[0] if goes_on else f"{stop[0]}\n"

    return cutting.parts(_STOP.sub(with_line_end, text), cutting.LINE)


def _ends_abbreviation(stop: re.Match[str]) -> bool:
    if stop[0] != ".":
        return False
    end = stop.start()
    before = _LAST_WORD.search(stop.string, max(end - _LONGEST_ABBREVIATION, 0), end)
    if before is None:
        return False
    word = before[0].lower()
    is_initial = len(word) == 1 and before[0].isupper()
    if before["dotted"] or is_initial:
        return word in _INTRODUCING or not _OPENER.match(stop.string, stop.start(2))
    return word in _ABBREVIATIONS or (word in _BEFORE_NUMBERS and stop[2].isdigit())
