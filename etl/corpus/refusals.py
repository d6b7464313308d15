"""Formats that are recognised but not read. Each is refused with advice on what to do."""

import re

from kotokura.etl.corpus.settings import Markup
from kotokura.etl.reading.archives import Content
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option

_SAVE_UTTERANCES = "Save the utterances alone as plain text, one to a line, and load that."
_SAVE_AS_TEXT = "Open it, save it as plain text (.txt), and load that."

XML_DECLARATION = r"(?:<\?xml[^>]*>\s*)?"
_PERCENT_COMMENTS = r"(?:%.*\n)*+"
# An @UTF8 or @Begin line, or a speaker's code such as *CHI:
_CHAT = r"@(?:UTF8|Begin)\s*\n|\*[A-Z0-9]{3}:\t"
# An utterance's number, times and channel: 0001 00000.290-00001.250 L:
_CSJ = _PERCENT_COMMENTS + r"\d{4} \d+\.\d+-\d+\.\d+ [LR]:"
# Comments, then a whole sentence in which every FORM is _.
_CONLLU_WITHOUT_WORDS = r"(?:#.*\n)*+(?:\d+\t_(?:\t[^\t\n]+){8}\n)++(?:\n|\Z)"
# XML declarations and comments may come first.
_HTML = r"(?i)(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*+<(?:!doctype html|html)"

# The pattern at the start of the text, the name of the format, and the advice.
_NEVER_READ = (
    (_CHAT, "a CHAT transcript", _SAVE_UTTERANCES),
    (r'File type = "ooTextFile', "a Praat TextGrid", _SAVE_UTTERANCES),
    (_CSJ, "a CSJ transcript", _SAVE_UTTERANCES),
    (XML_DECLARATION + "<ANNOTATION_DOCUMENT", "an ELAN file", _SAVE_UTTERANCES),
    (_PERCENT_COMMENTS + r"\\documentclass", "LaTeX", "Convert it to plain text, and load that."),
    (
        _CONLLU_WITHOUT_WORDS,
        "CoNLL-U with _ in place of its words",
        "Put the licensed text back as the treebank's README says.",
    ),
    (r"{\\rtf", "RTF", _SAVE_AS_TEXT),
    (r"%PDF-", "a PDF", _SAVE_AS_TEXT),
)
# These are read only if `markup` is "tags".
_READ_AS_TAGS = (
    (XML_DECLARATION + r"<(?:mergedSample|sample)\s[^>]*sampleID", "BCCWJ's XML"),
    (_HTML, "HTML"),
    (r"<\?xml|<!DOCTYPE", "XML"),
)
_OPENING_TAG = re.compile(r"\s*<[A-Za-z][-\w:]*(?:\s[^<>]*)?>")
_MOST_CHARACTERS_PER_CLOSING_TAG = 2000

_DOCUMENTS_BY_SUFFIX = {
    ".doc": "a Word document",
    ".docx": "a Word document",
    ".odt": "an OpenDocument text",
    ".jtd": "an Ichitaro document",
    ".pptx": "a PowerPoint file",
    ".epub": "an EPUB book",
    ".pdf": "a PDF",
}


def refuse_markup(head: str, name: str, markup: Markup) -> None:
    """Refuses markup that has no reader, and HTML or XML unless the user asked to strip tags."""
    for start, kind, advice in _NEVER_READ:
        if re.match(start, head):
            raise _refusal(name, kind, advice)
    if markup == "tags":
        return
    add_option = f"Add {option(markup='tags')} to read the text between the tags."
    for start, kind in _READ_AS_TAGS:
        if re.match(start, head):
            raise _refusal(name, kind, add_option)
    if markup == "auto" and _looks_like_tags(head):
        raise _refusal(name, "HTML or XML", add_option)


def _looks_like_tags(head: str) -> bool:
    fewest_closing_tags = max(1, len(head) / _MOST_CHARACTERS_PER_CLOSING_TAG)
    return bool(_OPENING_TAG.match(head)) and head.count("</") >= fewest_closing_tags


def _refusal(name: str, kind: str, advice: str) -> KotokuraError:
    return KotokuraError(f"{name} is {kind}, whose markup would pass as words. {advice}")


def refuse_document(content: Content, suffix: str) -> None:
    """Refuses a word processor's file, an e-book or a PDF."""
    # A plain text file may be named .doc too, so the suffix alone is not enough.
    is_binary_document = suffix in _DOCUMENTS_BY_SUFFIX and content.kind != "plain"
    if content.kind == "document" or is_binary_document or suffix == ".pdf":
        kind = _DOCUMENTS_BY_SUFFIX.get(suffix, "a word processor's file")
        raise KotokuraError(f"{content.name} is {kind}, not text. {_SAVE_AS_TEXT}")
