"""Wikipedia as a MediaWiki dump, and as WikiExtractor writes it."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from kotokura.etl.corpus import markup
from kotokura.etl.corpus.passages import Passage, document
from kotokura.etl.reading.lines import Lines
from kotokura.warehouse import KotokuraError


def extracted(lines: Lines) -> Iterator[Passage]:
    """WikiExtractor's `<doc>` blocks, which only look like XML."""
    for line in lines:
        if not line.strip():
            continue
        if not line.lstrip().startswith("<doc"):
            raise lines.error("text stands outside any <doc>")
        opening, _, rest = line.partition('">') if '">' in line else line.partition(">")
        title = opening.partition(' title="')[2]
        body = rest if "</doc>" in rest else rest + document(lines, lines.name, "</doc>")
        text, closed, after = body.partition("</doc>")
        if not closed or "\n<doc id=" in text:
            raise lines.error("a <doc> has no </doc>, so the file is cut short")
        if after.strip():
            raise lines.error("text follows </doc> on its line")
        # The first line repeats the title, with or without its entities.
        title = markup.unescape(title)
        first, line_end, others = text.lstrip().partition("\n")
        is_title = line_end and markup.unescape(first) == title
        yield Passage(title or None, others if is_title else text, "html")


def mediawiki(lines: Lines) -> Iterator[Passage]:
    parser: Any = ElementTree.XMLPullParser(("start", "end"))
    root = None
    try:
        while page := document(lines, lines.name, "</page>"):
            parser.feed(page)
            for event, element in parser.read_events():
                root = element if root is None else root
                if event == "end" and element.tag.rpartition("}")[2] == "page":
                    yield from _article(element)
                    root.clear()
    except ElementTree.ParseError as error:
        raise KotokuraError(f"{lines.name} is not well-formed XML: {error}.") from error
    try:
        parser.close()
    except ElementTree.ParseError as error:
        raise lines.error("the dump is cut short. Download it again") from error


def _article(page: ElementTree.Element) -> Iterator[Passage]:
    revisions = page.findall("{*}revision/{*}text")
    text = (revisions[-1].text or "") if revisions else ""
    is_redirect = page.find("{*}redirect") is not None or re.match(r"(?i)\s*#(redirect|転送)", text)
    if page.findtext("{*}ns", "0") == "0" and not is_redirect:
        yield Passage(page.findtext("{*}title"), text, "wikitext")
