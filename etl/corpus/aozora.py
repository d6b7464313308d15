"""Aozora Bunko's text format: one work, or many in a row."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from kotokura.etl.corpus.passages import Start, too_long
from kotokura.etl.languages.japanese import repeats
from kotokura.etl.reading import limits

_SIGNS_OF_AOZORA = re.compile(
    r"""
      【テキスト中に現れる記号について】    # the title of the legend
    | ［＃[^\n［］]*］                      # an editor's note
    | ^底本[：:].*\n                        # Other editions have a 底本 line too, so it needs
      (?: [ \u3000]+\d{4}（                 # an indented date below it,
        | (?:.*\n){0,30}? (?:入力[：:]|青空文庫作成ファイル)    # or Aozora's credits.
      )
    """,
    re.MULTILINE | re.VERBOSE,
)
# The title, the author and so on: up to six short lines, then an empty line.
_HEADING = re.compile(r"(?:[^\n。]{1,80}\n){1,6}\n")
_HEADING_AT_END = re.compile(r"^(?:[^\n。」]{1,80}\n){1,6}\n*\Z", re.MULTILINE)
_LONGEST_HEADING = 600
# The legend explains the notation. It stands below the heading, between two lines of hyphens.
_LEGEND = re.compile(
    r"""
    ^-{20,}\n+
    (?:【テキスト中に現れる記号について】|《》：|｜：|［＃］：) .*\n
    (?:.*\n){0,80}?
    -{20,}\n
    """,
    re.MULTILINE | re.VERBOSE,
)
_END_OF_TEXT = "［＃本文終わり］"
_COLOPHON_STARTS = ("底本：", "底本:", _END_OF_TEXT)
# The standard last sentences of a colophon.
_COLOPHON_END = re.compile(
    r"^このファイルは、.{0,20}インターネットの図書館(?:.*?皆さんです。|.*)", re.MULTILINE
)
_COLOPHON_LINES = re.compile(
    r"""
    (?: [\n\x1a]                                # an empty line, or the end-of-file mark of DOS
      | (?: ※(?!［＃) | [＊●]                   # a remark
          | \d{4}(?:（.*）)?年\d+月\d+日        # a date
          | ［＃本文終わり］
          | .{0,8} (?:底本|親本|初出|入力|校正|ファイル|翻訳) .{0,6} [：:]      # a credit
        ) .*
        (?:\n[ \u3000].*)*+                     # with the indented lines below it
    )*+
    """,
    re.VERBOSE,
)
_NOTE_OR_RUBY = re.compile(
    r"""
      (?P<is_character>※?)      # after ※, a note describes a character that JIS X 0208 lacks
      ［＃ (?P<note> (?: [^\n［］] | ［[^\n［］]*+］ )*+ ) ］    # a note can quote another note
    | 《[^\n《》]*+》           # ruby
    | ｜                        # the start of the word that the ruby belongs to
    """,
    re.VERBOSE,
)
_CHARACTER_CODE = re.compile(
    r"""
      U\+(?P<unicode>[0-9A-F]{4,5})                                     # U+9DD7
    | (?<![\d-]) (?P<plane>[12]) - (?P<row>\d\d?) - (?P<cell>\d\d?)     # JIS X 0213: 1-94-69
    """,
    re.VERBOSE,
)
_NAMED_CHARACTERS = {"始め二重山括弧": "《", "終わり二重山括弧": "》", "縦線": "｜", "米印": "※"}
# The printer's sign for a missing character. Without it, the neighbours would make a false word.
_MISSING = "〓"


def is_aozora(head: str) -> bool:
    return bool(_SIGNS_OF_AOZORA.search(head))


def works(lines: Iterable[str], name: str) -> Iterator[str | Start]:
    """The text of each work, without heading, legend, ruby, notes or colophon."""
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
    """Removes the colophon from the start of the text. What remains is the next work, if any."""
    if not stretch.startswith(_COLOPHON_STARTS):
        return stretch
    rest = stretch
    if standard_end := _COLOPHON_END.search(rest):
        rest = rest[standard_end.end() :]
    if colophon_lines := _COLOPHON_LINES.match(rest):
        rest = rest[colophon_lines.end() :]
    is_afterword = (
        stretch.startswith(_END_OF_TEXT) and not standard_end and not _HEADING.match(rest)
    )
    return "" if is_afterword else rest


def _cut_before_headings(text: str) -> list[str]:
    """Separates works that have no colophon between them. Each legend shows where one starts."""
    starts = [0]
    for legend in _LEGEND.finditer(text):
        belongs_to_first_work = (
            legend.start() < _LONGEST_HEADING and "\n\n" not in text[: legend.start()].strip()
        )
        if belongs_to_first_work:
            continue
        earliest = max(legend.start() - _LONGEST_HEADING, 0)
        heading = _HEADING_AT_END.search(text, earliest, legend.start())
        starts.append(heading.start() if heading else legend.start())
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _work(text: str) -> tuple[Start, str]:
    # In a file with no heading, the first line is a paragraph of any length.
    first_line = text.lstrip()[: limits.LABEL].partition("\n")[0]
    if front_matter := _LEGEND.search(text) or _HEADING.match(text):
        text = text[front_matter.end() :]
    return Start(_plain(first_line)), repeats.with_true_marks(_plain(text))


def _plain(text: str) -> str:
    """Removes notes and ruby in one pass. A note can stand for 《, and that is not ruby."""
    return _NOTE_OR_RUBY.sub(_replacement, text)


def _replacement(found: re.Match[str]) -> str:
    return _character(found["note"]) if found["is_character"] else ""


def _character(note: str) -> str:
    """The character that a note describes: 鷗 for 「區＋鳥」、第3水準1-94-69."""
    code = _CHARACTER_CODE.search(note)
    if code is None:
        return _NAMED_CHARACTERS.get(note, _MISSING)
    if code["unicode"]:
        return chr(int(code["unicode"], 16))
    # EUC adds 0xA0 to the row and to the cell, and puts 0x8F before a character of plane 2.
    encoded = bytes(min(0xA0 + int(number), 0xFF) for number in code.group("row", "cell"))
    if code["plane"] == "2":
        encoded = b"\x8f" + encoded
    return encoded.decode("euc_jis_2004", "ignore") or _MISSING
