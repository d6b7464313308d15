"""Wikipedia as a MediaWiki dump, and as WikiExtractor writes it."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from kotokura.etl.corpus import markup
from kotokura.etl.corpus.passages import Passage, document
from kotokura.etl.corpus.refusals import XML_DECLARATION
from kotokura.etl.reading.lines import Lines
from kotokura.warehouse import KotokuraError

_REDIRECT = re.compile(r"(?i)\s*#(redirect|転送)")
_ARTICLE_NAMESPACE = "0"


def is_extracted(head: str) -> bool:
    return head.startswith(("<doc ", "<doc>"))


def extracted(lines: Lines) -> Iterator[Passage]:
    """Reads WikiExtractor's `<doc>` blocks. They look like XML, but are not well-formed."""
    for line in lines:
        if not line.strip():
            continue
        if not line.lstrip().startswith("<doc"):
            raise lines.error("text stands outside any <doc>")
        # The title is the last attribute, and may itself contain a >.
        end_of_tag = '">' if '">' in line else ">"
        opening, _, rest = line.partition(end_of_tag)
        title = markup.unescape(opening.partition(' title="')[2])
        body = rest if "</doc>" in rest else rest + document(lines, lines.name, "</doc>")
        text, closed, after = body.partition("</doc>")
        if not closed or "\n<doc id=" in text:
            raise lines.error("a <doc> has no </doc>, so the file is cut short")
        if after.strip():
            raise lines.error("text follows </doc> on its line")
        yield Passage(title or None, _without_title(text, title), "html")


def _without_title(text: str, title: str) -> str:
    """The first line repeats the title, with or without its entities."""
    first_line, line_end, rest = text.lstrip().partition("\n")
    return rest if line_end and markup.unescape(first_line) == title else text


def is_mediawiki(head: str) -> bool:
    return bool(re.match(XML_DECLARATION + "<mediawiki", head))


def mediawiki(lines: Lines) -> Iterator[Passage]:
    parser: Any = ElementTree.XMLPullParser(("start", "end"))
    root = None
    try:
        while page := document(lines, lines.name, "</page>"):
            parser.feed(page)
            for event, element in parser.read_events():
                if root is None:
                    root = element
                if event == "end" and element.tag.rpartition("}")[2] == "page":
                    yield from _article(element)
                    # Otherwise the root would keep every page in memory.
                    root.clear()
    except ElementTree.ParseError as error:
        raise KotokuraError(f"{lines.name} is not well-formed XML: {error}.") from error
    try:
        parser.close()
    except ElementTree.ParseError as error:
        raise lines.error("the dump is cut short. Download it again") from error


def _article(page: ElementTree.Element) -> Iterator[Passage]:
    """The page's last revision. Redirects and pages that are not articles yield nothing."""
    revisions = page.findall("{*}revision/{*}text")
    text = (revisions[-1].text or "") if revisions else ""
    is_redirect = page.find("{*}redirect") is not None or _REDIRECT.match(text)
    is_article = page.findtext("{*}ns", _ARTICLE_NAMESPACE) == _ARTICLE_NAMESPACE
    if is_article and not is_redirect:
        yield Passage(page.findtext("{*}title"), text, "wikitext")
