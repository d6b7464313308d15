"""Where a stimulus or a pair can stand in the text of one question."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms.stimuli import Words

# The wording of a question that is only its word, or only its pair.
BARE = "*"

# A longer text is an instruction, and would be slow to search.
_LONGEST = 500
_COUNTING = r"(?:\d+|first|second|third|fourth|fifth|[一二三四五](?=[つ語個番]目))"
_QUOTED = re.compile(r"[「『“\"\[【]([^「『“\"\[【\]」』”】]+)[」』”\"\]】]")
_BEFORE_ASKING = re.compile(r"^(.+?)(?:から|より|と聞いて)(?:連想|思い)")
_GRID_QUESTION = re.compile(r"^(.+?)\s*\[[^\[\]]+\]$")
# The row of a grid follows a dash in Qualtrics, and a full stop in Microsoft Forms.
_GRID_ROWS = [
    re.compile(r"^.+?(?: - |[?。か]\.)([^\]」』]+)$"),
    re.compile(r"^.+ - ([^\]」』]+)$"),
]
_PAIRS = [
    re.compile(f"(.+?)(?:{between})(.+)")
    for between in (r" [-–—/:→] ", r" ?(?:->|[→⇔↔―−–—|、,・]) ?", r" ?[-/:] ?", " ")
]
_ASKING = re.compile(
    "連想|思い[浮つ付]|似た|似て|[同類対]義|反対|関[係連]|associat|to mind|synonym|antonym|opposite"
    "|similar|related",
    re.I,
)
_SENTENCE = re.compile(
    r".[?!。]|ください|下さい|[でま]す[か.]?$|[でま]すか|^(?:\S+ ){3}| \S{2,}\.$"
)


class Reading(NamedTuple):
    """One way to read a question. `wording` is its text with a * for each of the `words`.

    `marked` counts the words that quotation marks, brackets or dashes set off.
    """

    words: tuple[str, ...]
    wording: str
    marked: int


class _Span(NamedTuple):
    start: int
    end: int
    is_marked: bool


def tidied(text: str) -> str:
    text = re.sub(r"^\s*[①-⑳](?=.)", "", text)
    return " ".join(unicodedata.normalize("NFKC", text).split())


def asks(text: str) -> bool:
    """Whether the text has the words of an association task."""
    return bool(_ASKING.search(text))


def is_word(text: str) -> bool:
    """Whether the text could be a stimulus, rather than a sentence about one."""
    is_long = " " in text or (len(text) > 5 and not text.isascii())
    return bool(text) and not (_SENTENCE.search(text) or (is_long and asks(text)))


def with_marks(word: str) -> str:
    return word if has_quotes(word) else f"「{word}」"


def has_quotes(text: str) -> bool:
    return bool(_QUOTED.search(text))


@cache
def pattern_of(wording: str) -> re.Pattern[str]:
    """Matches the wording with any words for its stars, and any numbers for its own."""
    parts = [
        _COUNTING.join(map(re.escape, re.split(_COUNTING, part)))
        for part in wording.lower().split("*")
    ]
    return re.compile("(.+?)".join(parts), re.I)


def bare_pair(text: str, *, by_space: bool) -> tuple[str, str] | None:
    """猫 - 犬, or 猫 [犬] as a grid writes it."""
    if grid := re.fullmatch(r"([^\[\]「」]+?) ?\[([^\[\]]+)\]", text):
        is_pair = is_word(grid[1]) and not _halves(grid[2], by_space=False)
        return (grid[1], grid[2]) if is_pair else None
    halves = None if has_quotes(text) else _halves(text, by_space=by_space)
    return halves and (halves[1], halves[2])


def _halves(text: str, *, by_space: bool) -> re.Match[str] | None:
    # In English, a space may as well stand inside one word: ice cream.
    patterns = _PAIRS if by_space or not text.isascii() else _PAIRS[:-1]
    for pattern in patterns:
        if found := pattern.fullmatch(text):
            has_third = pattern.fullmatch(found[2])
            return found if is_word(found[1]) and is_word(found[2]) and not has_third else None
    return None


def readings(text: str, known: Words | None, *, as_pair: bool) -> Iterator[Reading]:
    """Every way to find a stimulus, or a stimulus and then a target, in a sentence.

    Without `known` words, only those that the sentence sets off are found.
    """
    if len(text) > _LONGEST:
        return
    spans = {(each.start, each.end): each for each in _known_spans(text, known)}
    spans |= {(each.start, each.end): each for each in _marked_spans(text, known, as_pair)}
    for first in spans.values():
        word = text[first.start : first.end]
        if known and match_key(word) not in known.stimuli:
            continue
        if not as_pair:
            yield _reading(text, first)
            if text.count(word) > 1:
                yield Reading((word,), text.replace(word, "*"), first.is_marked)
            continue
        for second in spans.values():
            if second.start > first.end:
                yield _reading(text, first, second)


def _reading(text: str, *spans: _Span) -> Reading:
    wording = text
    for span in reversed(spans):
        wording = f"{wording[: span.start]}*{wording[span.end :]}"
    words = tuple(text[span.start : span.end].strip() for span in spans)
    return Reading(words, wording, sum(span.is_marked for span in spans))


def _marked_spans(text: str, known: Words | None, as_pair: bool) -> Iterator[_Span]:
    others = [_GRID_QUESTION, *_GRID_ROWS] if as_pair else [_BEFORE_ASKING]
    if not (as_pair or known or has_quotes(text)):
        others.append(_GRID_ROWS[-1])
    quoted = list(_QUOTED.finditer(text))
    unquoted = [each for pattern in others if (each := pattern.match(text))]
    for found in quoted + [each for each in unquoted if not has_quotes(each[1])]:
        start = found.start(1)
        if as_pair and (halves := _halves(found[1], by_space=False)):
            yield _Span(start + halves.start(1), start + halves.end(1), True)
            yield _Span(start + halves.start(2), start + halves.end(2), True)
        elif is_word(found[1]) and (found in quoted or not re.search("[:、,]", found[1])):
            yield _Span(start, found.end(1), True)


def _known_spans(text: str, known: Words | None) -> Iterator[_Span]:
    """`cat` is not found in `category`."""
    if known is None:
        return
    inside = {each.start() for each in re.finditer("(?i)(?<=[a-zà-ÿа-я])(?=[a-zà-ÿа-я])", text)}
    for start in set(range(len(text))) - inside:
        for end in (start + length for length in known.lengths):
            key = text[start:end].casefold()
            is_known = key in known.stimuli or key in known.targets
            if is_known and end <= len(text) and end not in inside:
                yield _Span(start, end, False)
