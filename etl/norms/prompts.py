"""Finds the places where a stimulus or a pair could be in the text of one question."""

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
_LONGEST_QUESTION = 500
# In a script without spaces, a longer text may be a sentence.
_LONGEST_PLAIN_WORD = 5
_NUMBER = r"(?:\d+|first|second|third|fourth|fifth|[一二三四五](?=[つ語個番]目))"
_QUOTED = re.compile(r"[「『“\"\[【]([^「『“\"\[【\]」』”】]+)[」』”\"\]】]")
# The stimulus in 猫から連想する語.
_BEFORE_ASKING = re.compile(r"^(.+?)(?:から|より|と聞いて)(?:連想|思い)")
# The question of a grid, before its row in brackets: 猫 in 猫 [犬].
_GRID_QUESTION = re.compile(r"^(.+?)\s*\[[^\[\]]+\]$")
# The row of a grid follows a dash in Qualtrics, and a full stop in Microsoft Forms.
_AFTER_FIRST_SEPARATOR = re.compile(r"^.+?(?: - |[?。か]\.)([^\]」』]+)$")
_AFTER_LAST_DASH = re.compile(r"^.+ - ([^\]」』]+)$")
_GRID_PAIR = re.compile(r"([^\[\]「」]+?) ?\[([^\[\]]+)\]")
# Two words with a sign between them. The clearest signs come first.
_PAIRS_BY_SIGN = [
    re.compile(f"(.+?)(?:{between})(.+)")
    for between in (r" [-–—/:→] ", r" ?(?:->|[→⇔↔―−–—|、,・]) ?", r" ?[-/:] ?")
]
_PAIR_BY_SPACE = re.compile("(.+?) (.+)")
_BETWEEN_LETTERS = re.compile("(?i)(?<=[a-zà-ÿа-я])(?=[a-zà-ÿа-я])")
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

    `marked` is the number of those words that are marked by quotation marks, brackets or dashes.
    """

    words: tuple[str, ...]
    wording: str
    marked: int


class _Span(NamedTuple):
    start: int
    end: int
    is_marked: bool


def tidied(text: str) -> str:
    """The text in NFKC form, with single spaces, and without a leading number such as ①."""
    text = re.sub(r"^\s*[①-⑳](?=.)", "", text)
    return " ".join(unicodedata.normalize("NFKC", text).split())


def asks(text: str) -> bool:
    """Whether the text has the words of an association task."""
    return bool(_ASKING.search(text))


def is_word(text: str) -> bool:
    """Whether the text could be a stimulus, rather than a sentence about one."""
    if not text or _SENTENCE.search(text):
        return False
    is_long = " " in text or (len(text) > _LONGEST_PLAIN_WORD and not text.isascii())
    return not (is_long and asks(text))


def with_marks(word: str) -> str:
    return word if has_quotes(word) else f"「{word}」"


def has_quotes(text: str) -> bool:
    return bool(_QUOTED.search(text))


@cache
def pattern_of(wording: str) -> re.Pattern[str]:
    """A pattern for the wording, in which a * matches any word and a number matches any number."""
    parts = []
    for part in wording.lower().split("*"):
        between_numbers = re.split(_NUMBER, part)
        parts.append(_NUMBER.join(map(re.escape, between_numbers)))
    return re.compile("(.+?)".join(parts), re.I)


def bare_pair(text: str, *, by_space: bool) -> tuple[str, str] | None:
    """The two words of a text that is only a pair: 猫 - 犬, or 猫 [犬] as a grid writes it."""
    if grid := _GRID_PAIR.fullmatch(text):
        question, row = grid.groups()
        is_pair = is_word(question) and not _halves(row, by_space=False)
        return (question, row) if is_pair else None
    if has_quotes(text):
        return None
    halves = _halves(text, by_space=by_space)
    return (halves[1], halves[2]) if halves else None


def _halves(text: str, *, by_space: bool) -> re.Match[str] | None:
    """A match whose two groups are the words of a pair, if the text is exactly two words.

    A space separates English words only with `by_space`, because "ice cream" is one word.
    """
    patterns = _PAIRS_BY_SIGN
    if by_space or not text.isascii():
        patterns = [*patterns, _PAIR_BY_SPACE]
    for pattern in patterns:
        if found := pattern.fullmatch(text):
            has_third = pattern.fullmatch(found[2])
            is_pair = is_word(found[1]) and is_word(found[2]) and not has_third
            return found if is_pair else None
    return None


def readings(text: str, known: Words | None, *, as_pair: bool) -> Iterator[Reading]:
    """Every way to find a stimulus, or a stimulus and then a target, in a sentence.

    Without `known` words, only the words that the sentence marks are found.
    """
    if len(text) > _LONGEST_QUESTION:
        return
    spans = {(span.start, span.end): span for span in _known_spans(text, known)}
    spans |= {(span.start, span.end): span for span in _marked_spans(text, known, as_pair)}
    for first in spans.values():
        word = text[first.start : first.end]
        if known and match_key(word) not in known.stimuli:
            continue
        if as_pair:
            for second in spans.values():
                if second.start > first.end:
                    yield _reading(text, first, second)
        else:
            yield _reading(text, first)
            if text.count(word) > 1:
                yield Reading((word,), text.replace(word, "*"), int(first.is_marked))


def _reading(text: str, *spans: _Span) -> Reading:
    wording = text
    for span in reversed(spans):
        wording = f"{wording[: span.start]}*{wording[span.end :]}"
    words = tuple(text[span.start : span.end].strip() for span in spans)
    return Reading(words, wording, sum(span.is_marked for span in spans))


def _marked_spans(text: str, known: Words | None, as_pair: bool) -> Iterator[_Span]:
    """The words that are in quotation marks, or are marked by their position in the text."""
    quoted = list(_QUOTED.finditer(text))
    for found in quoted + _marked_by_position(text, known, as_pair):
        part = found[1]
        start, end = found.span(1)
        halves = _halves(part, by_space=False) if as_pair else None
        is_phrase = found not in quoted and re.search("[:、,]", part)
        if halves:
            yield _Span(start + halves.start(1), start + halves.end(1), is_marked=True)
            yield _Span(start + halves.start(2), start + halves.end(2), is_marked=True)
        elif is_word(part) and not is_phrase:
            yield _Span(start, end, is_marked=True)


def _marked_by_position(text: str, known: Words | None, as_pair: bool) -> list[re.Match[str]]:
    """Matches whose group 1 is in a position that a word may have without quotation marks."""
    if as_pair:
        patterns = [_GRID_QUESTION, _AFTER_FIRST_SEPARATOR, _AFTER_LAST_DASH]
    elif known or has_quotes(text):
        patterns = [_BEFORE_ASKING]
    else:
        patterns = [_BEFORE_ASKING, _AFTER_LAST_DASH]
    matches = [pattern.match(text) for pattern in patterns]
    return [found for found in matches if found and not has_quotes(found[1])]


def _known_spans(text: str, known: Words | None) -> Iterator[_Span]:
    """Where known words are in the text. `cat` is not found in `category`."""
    if known is None:
        return
    inside_words = {found.start() for found in _BETWEEN_LETTERS.finditer(text)}
    for start in set(range(len(text))) - inside_words:
        for length in known.lengths:
            end = start + length
            key = text[start:end].casefold()
            is_known = key in known.stimuli or key in known.targets
            if is_known and end <= len(text) and end not in inside_words:
                yield _Span(start, end, is_marked=False)
