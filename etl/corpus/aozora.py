"""Aozora Bunko's text format: one work, or many in a row."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from kotokura.etl.corpus import repeats
from kotokura.etl.corpus.passages import Start, too_long
from kotokura.etl.reading import limits

# Any edition names its 底本. Aozora's colophon goes on with an indented date, or with who typed it.
_SIGNS = re.compile(
    r"【テキスト中に現れる記号について】|［＃[^\n［］]*］"
    r"|^底本[：:].*\n(?:[ \u3000]+\d{4}（|(?:.*\n){0,30}?(?:入力[：:]|青空文庫作成ファイル))",
    re.M,
)
_HEADING = re.compile(r"(?:[^\n。]{1,80}\n){1,6}\n")
_LEGEND = re.compile(
    r"^-{20,}\n+(?:【テキスト中に現れる記号について】|《》：|｜：|［＃］：).*\n(?:.*\n){0,80}?-{20,}\n",
    re.M,
)
_HEADING_AT_END = re.compile(r"^(?:[^\n。」]{1,80}\n){1,6}\n*\Z", re.M)
_LONGEST_HEADING = 600
_END_OF_TEXT = "［＃本文終わり］"
_COLOPHON_STARTS = ("底本：", "底本:", _END_OF_TEXT)
_CLOSING = re.compile(r"^このファイルは、.{0,20}インターネットの図書館(?:.*?皆さんです。|.*)", re.M)
# Empty lines; and remarks, dates and lines such as 入力：name, with the indented ones below each.
_COLOPHON_LINES = re.compile(
    r"(?:[\n\x1a]|(?:※(?!［＃)|[＊●]|\d{4}(?:（.*）)?年\d+月\d+日|［＃本文終わり］"
    r"|.{0,8}(?:底本|親本|初出|入力|校正|ファイル|翻訳).{0,6}[：:]).*(?:\n[ \u3000].*)*+)*+"
)
# A note can quote another. After ※, it stands for a character that JIS X 0208 lacks.
_NOTE_OR_RUBY = re.compile(r"(※?)［＃((?:[^\n［］]|［[^\n［］]*+］)*+)］|《[^\n《》]*+》|｜")
_CODE = re.compile(r"U\+([0-9A-F]{4,5})|(?<![\d-])([12])-(\d\d?)-(\d\d?)")
_NAMED = {"始め二重山括弧": "《", "終わり二重山括弧": "》", "縦線": "｜", "米印": "※"}
# The printer's sign for a missing character. Without it, the neighbours would make a false word.
_MISSING = "〓"


def is_aozora(head: str) -> bool:
    return bool(_SIGNS.search(head))


def works(lines: Iterable[str], name: str) -> Iterator[str | Start]:
    """Each work itself, without heading, legend, ruby, notes or colophon."""
    for stretch in _cut_before_colophons(lines, name):
        for work in _cut_before_headings(_without_colophon(stretch)):
            if work.strip():
                yield from _work(work.lstrip("\n"))


def _cut_before_colophons(lines: Iterable[str], name: str) -> Iterator[str]:
    stretch, size = io.StringIO(), 0
    for line in lines:
        if line.startswith(_COLOPHON_STARTS):
            yield stretch.getvalue()
            stretch, size = io.StringIO(), 0
        size += stretch.write(line)
        if size > limits.CHARACTERS:
            raise too_long(name)
    yield stretch.getvalue()


def _without_colophon(stretch: str) -> str:
    """What follows a colophon is the next work."""
    if not stretch.startswith(_COLOPHON_STARTS):
        return stretch
    closing = _CLOSING.search(stretch)
    rest = stretch[closing.end() :] if closing else stretch
    colophon = _COLOPHON_LINES.match(rest)
    rest = rest[colophon.end() if colophon else 0 :]
    is_afterword = stretch.startswith(_END_OF_TEXT) and not closing and not _HEADING.match(rest)
    return "" if is_afterword else rest


def _cut_before_headings(text: str) -> list[str]:
    """Works whose colophons were removed are known by their legends."""
    starts = [0]
    for legend in _LEGEND.finditer(text):
        if legend.start() < _LONGEST_HEADING and "\n\n" not in text[: legend.start()].strip():
            continue
        earliest = max(legend.start() - _LONGEST_HEADING, 0)
        heading = _HEADING_AT_END.search(text, earliest, legend.start())
        starts.append(heading.start() if heading else legend.start())
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _work(text: str) -> tuple[Start, str]:
    # In a file with no heading, the first line is a paragraph of any length.
    title = _plain(text.lstrip()[: limits.LABEL].partition("\n")[0])
    if front := _LEGEND.search(text) or _HEADING.match(text):
        text = text[front.end() :]
    return Start(title), repeats.with_true_marks(_plain(text))


def _plain(text: str) -> str:
    """In one pass, so that a 《 which a note stands for is not taken for ruby."""
    return _NOTE_OR_RUBY.sub(lambda found: _character(found[2]) if found[1] else "", text)


def _character(note: str) -> str:
    code = _CODE.search(note)
    if code is None:
        return _NAMED.get(note, _MISSING)
    if code[1]:
        return chr(int(code[1], 16))
    cell = bytes(0xA0 + min(int(number), 95) for number in (code[3], code[4]))
    plane = b"\x8f" if code[2] == "2" else b""
    return (plane + cell).decode("euc_jis_2004", "ignore") or _MISSING
