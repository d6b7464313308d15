"""Strips wikitext, HTML and XML down to running text, in time linear in its length."""

import html
import re
from collections.abc import Callable, Iterator

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError

_NOT_PROSE = (
    "ref|references|gallery|math|chem|ce|timeline|score|source|syntaxhighlight|pre|imagemap|table"
    "|hiero|templatedata|mapframe|maplink|graph|inputbox|categorytree|includeonly|script|style|rt|rp"
)
_BREAKS = "br|hr|p|div|li|ul|ol|dl|dt|dd|blockquote|center|poem|h[1-6]|tr|td|th|caption"
_INLINE = (
    "a|abbr|b|bdi|bdo|big|cite|code|del|dfn|em|font|i|ins|kbd|mark|noinclude|nowiki|onlyinclude|q"
    "|rb|ruby|s|samp|section|small|span|strike|strong|sub|sup|templatestyles|time|tt|u|var|wbr"
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_OPENING = re.compile(rf"<({_NOT_PROSE}|nowiki)(?:\s[^<>]*)?(?<!/)>", re.I)
_BREAK_TAG = re.compile(rf"</?(?:{_BREAKS})(?:[\s/][^<>]*)?>", re.I)
_OTHER_TAG = re.compile(rf"</?(?:{_INLINE}|{_NOT_PROSE})(?:[\s/][^<>]*)?>", re.I)
_OPENING_OF_NO_TEXT = re.compile(
    r"<(teiHeader|script|style|rt|rp)"
    r"(?:\s[^<>]*)?(?<!/)>",
    re.I,
)
_SENTENCE_TAG = re.compile(r"<(/?)(?:s|sentence)(?:\s[^<>]*)?(?<!/)>")
_ANY_TAG = re.compile(r"<[/?!]?[^\W\d][^<>]*>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)
_ENTITY = re.compile(r"&#?\w{1,32};")

# These two match only the innermost, and are applied until nothing is left.
_TEMPLATE = re.compile(r"\{\{(?:\{[^{}]*+\}|(?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}")
_LINK = re.compile(r"\[\[((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]\]")
_WORD_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\|)?+([^\[\]|:]*+)\]\]")
_NOT_A_WORD = re.compile(r"\s*(?i:file|image|media|category|ファイル|画像|カテゴリ)\s*:")
_OTHER_LANGUAGE = re.compile(r"(?:[a-z]{2,3}|simple)(?:-[a-z]+)*:[^|]*$")
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ *+([^\[\]\n]*+)\]")
_DECORATION = re.compile(r"''+|__[A-Z]+__|https?://[!-~]+|\{\{|\}\}|\[\[|\]\]")
# A link to a word, a template with an argument, or bold Japanese. Not [[1,2],[3,4]] or {{name}}.
_WIKITEXT = re.compile(r"\[\[\d*+[^\W\d][^\[\]]*+\]\]|\{\{[^\s{}|][^{}|]*+\||'''[^\s!-~]")


def has_wikitext(text: str) -> bool:
    return bool(_WIKITEXT.search(text))


def wiki_signs(text: str) -> int:
    return min(text.count("[["), text.count("]]")) + text.count("{{") + text.count("'''") // 2


def has_tags(text: str) -> bool:
    return "<" in text and bool(_BREAK_TAG.search(text) or _OTHER_TAG.search(text))


def strip_html(text: str) -> str:
    """WikiExtractor leaves tags in, as they were or escaped."""
    return unescape(_strip_known_tags(_drop_elements(unescape(text))))


def strip_wikitext(text: str) -> str:
    text = _drop_elements(text)
    text = _innermost(_TEMPLATE, "", text)
    text = "\n".join(_prose_lines(text))
    text = _WEB_LINK.sub(r"\1", "".join(_WORD_LINK.split(text)))
    text = _innermost(_LINK, _link_text, text)
    return unescape(_DECORATION.sub("", _strip_known_tags(text)))


def strip_tags(text: str) -> str:
    """The running text of any HTML or XML."""
    text = _CDATA.sub(lambda found: html.escape(found[1]), text)
    text = _drop_elements(text, _OPENING_OF_NO_TEXT)
    pieces = _SENTENCE_TAG.split(text)
    for at in range(2, len(pieces), 2):
        # A tagged sentence may have an element per word, each on a line of its own.
        if pieces[at - 1] == "":
            pieces[at] = "".join(line.strip() for line in pieces[at].splitlines())
    text = _BREAK_TAG.sub("\n", "\n".join(pieces[::2]))
    return unescape(_ANY_TAG.sub("", text))


def unescape(text: str) -> str:
    # `html.unescape` alone would also read the "&para" of "a&parameter".
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _strip_known_tags(text: str) -> str:
    return _OTHER_TAG.sub("", _BREAK_TAG.sub("\n", text))


def _drop_elements(text: str, openings: re.Pattern[str] = _OPENING) -> str:
    """Remove comments, references and the like, and shield what stands in <nowiki>."""
    text = _COMMENT.sub("", text)
    kept, position = [], 0
    never_closed = set()
    for opening in openings.finditer(text):
        tag = opening[1].lower()
        if opening.start() < position or tag in never_closed:
            continue
        closing = re.compile(rf"</{tag}\s*>", re.I).search(text, opening.end())
        if closing is None:
            never_closed.add(tag)
            continue
        kept.append(text[position : opening.start()])
        if tag == "nowiki":
            literal = text[opening.end() : closing.start()]
            kept.append(re.sub(r"[\[\]{}|<'*=]", lambda sign: f"&#{ord(sign[0])};", literal))
        position = closing.end()
    return "".join(kept) + text[position:]


def _innermost(
    pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str], text: str
) -> str:
    for _ in range(limits.NESTING + 1):
        text, replaced = pattern.subn(replacement, text)
        if not replaced:
            return text
    raise KotokuraError(f"its markup is nested past the limit of {limits.NESTING} levels")


def _prose_lines(text: str) -> Iterator[str]:
    """Leave out tables, and the marks of headings and lists."""
    tables = 0
    for line in text.split("\n"):
        line = line.strip()
        if line.lstrip(": ").startswith("{|"):
            tables += 1
        elif line.startswith("|}"):
            tables = max(tables - 1, 0)
        elif line.startswith("=") and line.endswith("="):
            # A template may have closed the table, so a heading ends it too.
            tables = 0
            yield line.strip("=")
        elif not tables and not line.startswith(("|", "!", "----")):
            yield line.lstrip("*#:;")


def _link_text(link: re.Match[str]) -> str:
    if _NOT_A_WORD.match(link[1]) or _OTHER_LANGUAGE.match(link[1]):
        return ""
    target, _, label = link[1].partition("|")
    return label or target.lstrip(":")
