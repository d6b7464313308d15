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
    r"""
    (?: A | An | The | This | That | These | Those | There | It | Its | He | His | She | Her | They
      | Their | We | You | In | On | At | As | By | For | After | When | While | If | And | But
      | Then | However | Although
    ) [ ,]
    """,
    re.VERBOSE,
)
_INITIAL = re.compile(r"[A-Z]\.")
# What follows the quotation in: "Why?" Holmes asked.
_SPEAKER = re.compile(
    r"\w+ (?:asked|said|cried|replied|answered|exclaimed|shouted)(?=[.,;]| \w+ly)"
)
_OTHER_APOSTROPHE = re.compile(r"[´`ʼ‘′](?<=[A-Za-z].)(?=(?i:t|s|re|ve|ll|d|m)\b)")
# A stop with any closing marks, then spaces, then the first letter or digit that follows.
_STOP = re.compile(r"""([.!?])["'”’)\]]*+(?=[^\S\n]++["'“‘(\[_]*+([^\W_]))""")
_LONGEST_ABBREVIATION = 8
# U.S, e.g, Ph.D, or a word. It is matched just before a period.
_LAST_WORD = re.compile(r"(?<![\w'’])(?:(?P<dotted>(?:[^\W\d_]{1,2}\.)+[^\W\d_])|[^\W\d_]+)\Z")


def cleaned(text: str) -> str:
    """Apostrophes are mended first, since NFKC makes a space and a combining mark of ´."""
    return clean(_OTHER_APOSTROPHE.sub("'", text))


def parts(text: str) -> Iterator[list[str]]:
    text = cleaned(text)
    # In a text that was put in lower case, a small letter says nothing.
    has_capitals = not text.islower()

    def with_line_end(stop: re.Match[str]) -> str:
        is_before_small_letter = has_capitals and stop[2].islower()
        goes_on = is_before_small_letter or _ends_abbreviation(stop) or _is_before_speaker(stop)
        return stop[0] if goes_on else f"{stop[0]}\n"

    return cutting.parts(_STOP.sub(with_line_end, text), cutting.LINE)


def _is_before_speaker(stop: re.Match[str]) -> bool:
    ends_quotation = stop[1] != "." and len(stop[0]) > 1
    return ends_quotation and bool(_SPEAKER.match(stop.string, stop.start(2)))


def _ends_abbreviation(stop: re.Match[str]) -> bool:
    if stop[0] != ".":
        return False
    end = stop.start()
    before = _LAST_WORD.search(stop.string, max(end - _LONGEST_ABBREVIATION, 0), end)
    if before is None:
        return False
    word = before[0].lower()
    if before[0] == "I":  # It is the pronoun or the numeral far more often than an initial.
        return bool(_INITIAL.match(stop.string, stop.start(2)))
    is_initial = len(word) == 1 and before[0].isupper()
    if before["dotted"] or is_initial:
        return word in _INTRODUCING or not _OPENER.match(stop.string, stop.start(2))
    return word in _ABBREVIATIONS or (word in _BEFORE_NUMBERS and stop[2].isdigit())
