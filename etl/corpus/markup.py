"""Strips wikitext, HTML and XML down to running text, in time linear in its length."""

import html
import re
from collections.abc import Callable, Iterator

from kotokura.etl.reading import limits
from kotokura.warehouse import KotokuraError

# Elements that are removed together with their content.
_NOT_PROSE = (
    "ref|references|gallery|math|chem|ce|timeline|score|source|syntaxhighlight|pre|imagemap|table"
    "|hiero|templatedata|mapframe|maplink|graph|inputbox|categorytree|includeonly|script|style|rt|rp"
)
# Tags that become a line end.
_BREAKS = "br|hr|p|div|li|ul|ol|dl|dt|dd|blockquote|center|poem|h[1-6]|tr|td|th|caption"
# Tags that are removed, while their content stays.
_INLINE = (
    "a|abbr|b|bdi|bdo|big|cite|code|del|dfn|em|font|i|ins|kbd|mark|noinclude|nowiki|onlyinclude|q"
    "|rb|ruby|s|samp|section|small|span|strike|strong|sub|sup|templatestyles|time|tt|u|var|wbr"
)
# What follows the name in an opening tag. An empty element, such as <ref/>, does not match.
_REST_OF_OPENING = r"(?:\s[^<>]*)?(?<!/)>"
# What follows the name in any tag.
_REST_OF_TAG = r"(?:[\s/][^<>]*)?>"

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_DROPPED_FROM_WIKITEXT = re.compile(f"<({_NOT_PROSE}|nowiki){_REST_OF_OPENING}", re.I)
_DROPPED_FROM_XML = re.compile(f"<(teiHeader|script|style|rt|rp){_REST_OF_OPENING}", re.I)
_BREAK_TAG = re.compile(f"</?(?:{_BREAKS}){_REST_OF_TAG}", re.I)
_OTHER_TAG = re.compile(f"</?(?:{_INLINE}|{_NOT_PROSE}){_REST_OF_TAG}", re.I)
_SENTENCE_TAG = re.compile(f"<(/?)(?:s|sentence){_REST_OF_OPENING}")
# A tag's name starts with a letter, so the signs in "1 < 2 > 0" stay.
_ANY_TAG = re.compile(r"<[/?!]?[^\W\d][^<>]*>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)
_ENTITY = re.compile(r"&#?\w{1,32};")
_WIKI_SIGN = re.compile(r"[\[\]{}|<'*=]")

# A template or a link with no other inside it. They are applied until no match is left.
_INNERMOST_TEMPLATE = re.compile(
    r"""
    \{\{
    (?: \{ [^{}]*+ \}                           # a parameter: {{{1}}}
      | (?: [^{}]++ | \{(?!\{) | \}(?!\}) )*+   # anything but double braces
    )
    \}\}
    """,
    re.VERBOSE,
)
_INNERMOST_LINK = re.compile(r"\[\[ ( (?: [^\[\]]++ | \[[^\[\]]*+\] )*+ ) \]\]", re.VERBOSE)
# [[猫]] or [[ネコ|猫]]. The group is the text that is shown.
_SIMPLE_LINK = re.compile(r"\[\[ (?: [^\[\]|:]*+ \| )?+ ( [^\[\]|:]*+ ) \]\]", re.VERBOSE)
_FILE_OR_CATEGORY = re.compile(r"\s*(?i:file|image|media|category|ファイル|画像|カテゴリ)\s*:")
# The inside of [[en:Cat]] or [[zh-yue:貓]].
_OTHER_LANGUAGE = re.compile(r"(?:[a-z]{2,3}|simple)(?:-[a-z]+)*:[^|]*$")
# [https://example.org 猫]. The group is the text that is shown.
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ *+([^\[\]\n]*+)\]")
# The two ways to write an apostrophe after italics: ''Nature'''s and ''Nature''{{'}}s.
_POSSESSIVE = re.compile(r"''(?<!''')([^'\n]{1,200}+)'''(?=s\b)|\{\{'(s?)\}\}")
_LEFTOVERS = re.compile(
    r"""
      ''+                           # italics and bold
    | __[A-Z]+__                    # a switch such as __NOTOC__
    | https?://[!-~]+               # a bare address
    | \{\{ | \}\} | \[\[ | \]\]     # brackets that have no partner
    """,
    re.VERBOSE,
)
_SURELY_WIKITEXT = re.compile(
    r"""
      \[\[ \d*+ [^\W\d] [^\[\]]*+ \]\]      # a link to a word, but not [[1,2],[3,4]]
    | \{\{ [^\s{}|] [^{}|]*+ \|             # a template with an argument, but not {{name}}
    | ''' [^\s!-~]                          # bold Japanese
    """,
    re.VERBOSE,
)


def has_wikitext(text: str) -> bool:
    return bool(_SURELY_WIKITEXT.search(text))


def wiki_signs(text: str) -> int:
    """A quick count of links, templates and bold spans."""
    return min(text.count("[["), text.count("]]")) + text.count("{{") + text.count("'''") // 2


def has_tags(text: str) -> bool:
    return "<" in text and bool(_BREAK_TAG.search(text) or _OTHER_TAG.search(text))


def strip_html(text: str) -> str:
    """WikiExtractor leaves tags in its output, both as <br> and as &lt;br&gt;."""
    text = _drop_elements(unescape(text), _DROPPED_FROM_WIKITEXT)
    return unescape(_strip_known_tags(text))


def strip_wikitext(text: str) -> str:
    text = _drop_elements(text, _DROPPED_FROM_WIKITEXT)
    text = _POSSESSIVE.sub(r"\1&#39;\2", text)
    text = _replace_nested(_INNERMOST_TEMPLATE, "", text)
    text = "\n".join(_prose_lines(text))
    # Most links are simple. `split` keeps the group, and is faster than `sub` with a reference.
    text = "".join(_SIMPLE_LINK.split(text))
    text = _WEB_LINK.sub(r"\1", text)
    text = _replace_nested(_INNERMOST_LINK, _link_text, text)
    return unescape(_LEFTOVERS.sub("", _strip_known_tags(text)))


def strip_tags(text: str, space: str = "") -> str:
    """The running text of any HTML or XML. `space` is what its language puts between words."""
    text = _CDATA.sub(lambda found: html.escape(found[1]), text)
    text = _drop_elements(text, _DROPPED_FROM_XML)
    text = _BREAK_TAG.sub("\n", _sentences_on_own_lines(text, space))
    return unescape(_ANY_TAG.sub("", text))


def _sentences_on_own_lines(text: str, space: str) -> str:
    """Puts each <s> or <sentence> on one line. In the file, each word may have its own line."""
    before_first_tag, *rest = _SENTENCE_TAG.split(text)
    lines = [before_first_tag]
    # For each tag, `split` gives its slash, if it has one, and then the text after the tag.
    for slash, after_tag in zip(rest[::2], rest[1::2], strict=True):
        if slash:
            lines.append(after_tag)
        else:
            lines.append(space.join(line.strip() for line in after_tag.splitlines()))
    return "\n".join(lines)


def unescape(text: str) -> str:
    # `html.unescape` alone would also read the "&para" of "a&parameter".
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _strip_known_tags(text: str) -> str:
    return _OTHER_TAG.sub("", _BREAK_TAG.sub("\n", text))


def _drop_elements(text: str, openings: re.Pattern[str]) -> str:
    """Removes comments, and the elements whose opening tags match, with their content.

    The content of <nowiki> stays. Its signs are escaped, so that they are not read as markup.
    """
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
            kept.append(_WIKI_SIGN.sub(lambda sign: f"&#{ord(sign[0])};", literal))
        position = closing.end()
    return "".join(kept) + text[position:]


def _replace_nested(
    pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str], text: str
) -> str:
    for _ in range(limits.NESTING + 1):
        text, replaced = pattern.subn(replacement, text)
        if not replaced:
            return text
    raise KotokuraError(f"its markup is nested past the limit of {limits.NESTING} levels")


def _prose_lines(text: str) -> Iterator[str]:
    """Leaves out tables, and the marks of headings and lists."""
    open_tables = 0
    for line in text.split("\n"):
        line = line.strip()
        if line.lstrip(": ").startswith("{|"):
            open_tables += 1
        elif line.startswith("|}"):
            open_tables = max(open_tables - 1, 0)
        elif line.startswith("=") and line.endswith("="):
            # A template may have closed the table, so a heading ends it too.
            open_tables = 0
            yield line.strip("=")
        elif not open_tables and not line.startswith(("|", "!", "----")):
            yield line.lstrip("*#:;")


def _link_text(link: re.Match[str]) -> str:
    if _FILE_OR_CATEGORY.match(link[1]) or _OTHER_LANGUAGE.match(link[1]):
        return ""
    target, _, label = link[1].partition("|")
    return label or target.lstrip(":")
