"""The spoken lines of subtitles, without numbers, times or styling."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from kotokura.etl.corpus import markup
from kotokura.etl.corpus.heads import sampled_lines
from kotokura.etl.corpus.passages import needs_space_after

# 00:01:02,500 or 01:02.500
_TIME = r"((?:\d+:)?\d\d:\d\d[.,]\d{3})"
# The start and end of a cue. SRT and WebVTT put an arrow between them, and SBV a comma.
_TIMES = re.compile(rf"{_TIME}(?: *--> *|,)(?=\d){_TIME}?")
_FIRST_CUE = re.compile(rf"\s*(?:WEBVTT\s|(?:\d+ *\n)?{_TIMES.pattern})")
_STYLING = re.compile(
    r"""
      <rt>[^<>]*</rt>                           # ruby
    | <[^<>]*>                                  # any other tag
    | \{ (?=[^{}]*\\p[1-9]) [^{}]* \} [^{]*     # in ASS, {\p1} and the drawing that follows it
    | \{\\[^{}]*\}                              # in ASS, a style such as {\i1}
    """,
    re.VERBOSE,
)
_NOT_A_CUE = re.compile(r"WEBVTT|NOTE\b|STYLE$|REGION$")
_NEW_SPEAKER = ("-", "－", "(", "（", "<v")
_FLASH_MILLISECONDS = 10
_MILLISECONDS_PER_MINUTE = 60_000
_ASS_LINE_BREAK_OR_SPACE = re.compile(r"\\[Nnh]")


def is_cues(head: str) -> bool:
    return bool(_FIRST_CUE.match(head))


def cues(lines: Iterable[str], name: str) -> Iterator[str]:
    """SRT and WebVTT. The lines of one cue are joined, since they are broken to fit the screen."""
    starts_block = True
    is_spoken = True
    for line, following in pairwise(chain(map(str.strip, lines), [""])):
        if starts_block:
            is_spoken = not _NOT_A_CUE.match(line)
        is_cue_id = (starts_block or line.isdecimal()) and _TIMES.match(following)
        if _TIMES.match(line):
            is_spoken = True
            yield "\n"
        elif line and is_spoken and not is_cue_id:
            yield _spoken(line)
        starts_block = not line


def is_rolling(head: str) -> bool:
    """Whether these are YouTube's automatic captions, which have each line three times.

    A line is shown as it is said, then in a flash of 10 ms, and then above the next line.
    """
    return is_cues(head) and any(map(_is_flash, sampled_lines(head)))


def _is_flash(line: str) -> bool:
    times = _TIMES.match(line)
    if not times or not times[2]:
        return False
    start, end = map(_milliseconds_past_minute, times.groups())
    return (end - start) % _MILLISECONDS_PER_MINUTE == _FLASH_MILLISECONDS


def _milliseconds_past_minute(time: str) -> int:
    """2,500 for 00:01:02.500."""
    seconds, milliseconds = time[-6:-4], time[-3:]
    return 1000 * int(seconds) + int(milliseconds)


def rolling(lines: Iterable[str], name: str) -> Iterator[str]:
    return cues(_without_repeats(lines), name)


def _without_repeats(lines: Iterable[str]) -> Iterator[str]:
    is_flash = False
    last_spoken = ""
    for line, following in pairwise(chain(lines, [""])):
        if _TIMES.match(line):
            is_flash = _is_flash(line)
        elif line.strip() and not _TIMES.match(following):
            spoken = _spoken(line.strip())
            is_above_next_line = bool(following.strip())
            if spoken == last_spoken and (is_flash or is_above_next_line):
                continue
            last_spoken = spoken
        yield line


def is_script(head: str) -> bool:
    return head.lstrip().startswith("[Script Info]")


def script(lines: Iterable[str], name: str) -> Iterator[str]:
    """SubStation Alpha: the text is the tenth field of a Dialogue line."""
    for line in lines:
        if line.startswith("Dialogue:"):
            text = line.split(",", 9)[-1].strip()
            yield from map(_spoken, _ASS_LINE_BREAK_OR_SPACE.split(text))
            yield "\n"


def _spoken(line: str) -> str:
    """The line without styling, ready to be joined to the other lines of its cue."""
    text = markup.unescape(_STYLING.sub("", line))
    before = "\n" if line.startswith(_NEW_SPEAKER) else ""
    after = " " if needs_space_after(text) else ""
    return before + text + after
