"""Aozora Bunko's text format."""

import re

from kotokura.etl import limits

_SIGNS = re.compile(r"【テキスト中に現れる記号について】|［＃[^\n［］]*］|^底本[：:]", re.M)
_LEGEND = re.compile(r"^-{20,}\n.*?^-{20,}\n", re.M | re.S)
_COLOPHON = re.compile(r"^(?:底本[：:]|［＃本文終わり］)", re.M)
# A character outside JIS X 0208 is written as ※ and a note with its code.
_OUTSIDE = re.compile(r"※［＃[^\n［］]*?(?:U\+([0-9A-F]{4,5})|([12])-(\d\d?)-(\d\d?))[^\n［］]*］")
_NOTE = re.compile(r"※?［＃[^\n［］]*］")
_RUBY = re.compile(r"《[^\n《》]*》|｜")


def is_aozora(head: str) -> bool:
    return bool(_SIGNS.search(head))


def title_and_body(text: str) -> tuple[str, str]:
    """The work itself, without heading, legend, ruby, notes or colophon."""
    # In a file with no heading, the first line is a paragraph of any length.
    title = _RUBY.sub("", text.lstrip()[: limits.LABEL].partition("\n")[0])
    if legend := _LEGEND.search(text, 0, 20_000):
        text = text[legend.end() :]
    elif heading := re.match(r"(?:[^\n。]{1,80}\n){1,6}\n", text):
        text = text[heading.end() :]
    text = _OUTSIDE.sub(_character, _COLOPHON.split(text, maxsplit=1)[0])
    # A note can quote another.
    return title, _RUBY.sub("", _NOTE.sub("", _NOTE.sub("", text)))


def _character(note: re.Match[str]) -> str:
    if note[1]:
        return chr(int(note[1], 16))
    cell = bytes(0xA0 + min(int(number), 95) for number in (note[3], note[4]))
    return (b"\x8f" * (note[2] == "2") + cell).decode("euc_jis_2004", "ignore")
