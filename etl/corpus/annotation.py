"""The kinds of annotated text. Each is known by how it starts, and is read or refused by name."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kotokura.etl.corpus import analyses, aozora, articles, subtitles
from kotokura.etl.corpus.passages import Start
from kotokura.etl.corpus.settings import Markup
from kotokura.etl.reading.archives import Content
from kotokura.warehouse import KotokuraError


class Annotation(NamedTuple):
    """`read` takes lines and their file's name, and yields the text without the annotation."""

    name: str
    fits: Callable[[str], bool]
    read: Callable[[Iterable[str], str], Iterator[str | Start]]
    has_columns: bool = False

    def pieces(self, lines: Iterable[str], name: str) -> Iterator[str | Start]:
        return self.read(map(_trimmed, lines), name)

    def text_of(self, annotated: str, name: str) -> tuple[str | None, str]:
        """The title, if it has one, and the text of one row or record."""
        pieces = list(self.pieces(io.StringIO(annotated, newline=None), name))
        title = next((each.title for each in pieces if isinstance(each, Start)), None)
        return title, "".join(each if isinstance(each, str) else "\n" for each in pieces)


_READ = (
    Annotation("CoNLL-U", analyses.is_conllu, analyses.conllu, has_columns=True),
    Annotation("BCCWJ's word table", analyses.is_bccwj, analyses.bccwj, has_columns=True),
    Annotation(
        "an analyser's output (MeCab, ChaSen, JUMAN, KNP, CaboCha)",
        analyses.is_morphemes,
        analyses.morphemes,
        has_columns=True,
    ),
    Annotation("CaboCha's trees", analyses.is_drawn_tree, analyses.drawn_trees),
    Annotation("bracketed trees", analyses.is_trees, analyses.trees),
    Annotation("word/TAG text", analyses.is_tagged, analyses.tagged),
    Annotation("rolling captions, each line once", subtitles.is_rolling, subtitles.rolling),
    Annotation("subtitles (SRT, WebVTT, SBV)", subtitles.is_cues, subtitles.cues),
    Annotation("subtitles (ASS)", subtitles.is_script, subtitles.script),
    Annotation("wiki40b", articles.is_wiki40b, articles.wiki40b),
    Annotation("Python's bytes, b'...'", articles.is_printed_bytes, articles.from_bytes),
    Annotation("livedoor news", articles.is_livedoor, articles.livedoor),
    Annotation("Aozora Bunko", aozora.is_aozora, aozora.works),
)

_HEAD = 1 << 16
_UTTERANCES = "Save the utterances alone as plain text, one to a line, and load that."
_SAVE_AS_TEXT = "Open it, save it as plain text (.txt), and load that."
_TAGS = "Add --markup tags to read the text between the tags."
# How a text starts, what it is then, and what to do.
_REFUSED = (
    (r"@(?:UTF8|Begin)\s*\n|\*[A-Z0-9]{3}:\t", "a CHAT transcript", _UTTERANCES),
    (r'File type = "ooTextFile', "a Praat TextGrid", _UTTERANCES),
    (r"(?:%.*\n)*+\d{4} \d+\.\d+-\d+\.\d+ [LR]:", "a CSJ transcript", _UTTERANCES),
    (r"(?:<\?xml[^>]*>\s*)?<ANNOTATION_DOCUMENT", "an ELAN file", _UTTERANCES),
    (r"(?:%.*\n)*+\\documentclass", "LaTeX", "Convert it to plain text, and load that."),
    (
        r"(?:#.*\n)*+(?:\d+\t_(?:\t[^\t\n]+){8}\n)++(?:\n|\Z)",
        "CoNLL-U with _ in place of its words",
        "Put the licensed text back as the treebank's README says.",
    ),
    (r"{\\rtf", "RTF", _SAVE_AS_TEXT),
    (r"%PDF-", "a PDF", _SAVE_AS_TEXT),
    (r"(?:<\?xml[^>]*>\s*)?<(?:mergedSample|sample)\s[^>]*sampleID", "BCCWJ's XML", _TAGS),
    (r"(?i)(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*+<(?:!doctype html|html)", "HTML", _TAGS),
    (r"<\?xml|<!DOCTYPE", "XML", _TAGS),
)
# By the suffix of a file's name.
_DOCUMENTS = {
    ".doc": "a Word document",
    ".docx": "a Word document",
    ".odt": "an OpenDocument text",
    ".jtd": "an Ichitaro document",
    ".pptx": "a PowerPoint file",
    ".epub": "an EPUB book",
    ".pdf": "a PDF",
}


def _trimmed(line: str) -> str:
    return line.rstrip(" \n") + "\n"


def head_of(text: str) -> str:
    """The start of a text, which tells what it is, with clean line ends."""
    return "".join(map(_trimmed, io.StringIO(text[:_HEAD].lstrip(), newline=None)))


def annotation_of(head: str) -> Annotation | None:
    return next((each for each in _READ if each.fits(head)), None)


def _is_tags(head: str) -> bool:
    """Whether it starts with a tag, and goes on so."""
    starts_so = re.match(r"\s*<[A-Za-z][-\w:]*(?:\s[^<>]*)?>", head)
    return bool(starts_so) and head.count("</") >= max(1, len(head) / 2000)


def refuse_unread(head: str, name: str, markup: Markup) -> None:
    """Stops at markup that is known, but is not read, or not unasked."""
    for start, kind, advice in _REFUSED:
        if re.match(start, head) and not (markup == "tags" and advice == _TAGS):
            raise _refusal(name, kind, advice)
    if markup == "auto" and _is_tags(head):
        raise _refusal(name, "HTML or XML", _TAGS)


def refuse_document(content: Content, suffix: str) -> None:
    """A text file may be called .doc too, so the name alone is not enough."""
    is_pdf = suffix == ".pdf"
    if content.kind == "document" or is_pdf or (content.kind != "plain" and suffix in _DOCUMENTS):
        kind = _DOCUMENTS.get(suffix, "a word processor's file")
        raise KotokuraError(f"{content.name} is {kind}, not text. {_SAVE_AS_TEXT}")


def _refusal(name: str, kind: str, advice: str) -> KotokuraError:
    return KotokuraError(f"{name} is {kind}, whose markup would pass as words. {advice}")
