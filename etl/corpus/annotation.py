"""The annotated formats that are read. Each is detected from the head of its text."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kotokura.etl.corpus import analyses, aozora, articles, subtitles, treebanks
from kotokura.etl.corpus.heads import trimmed
from kotokura.etl.corpus.passages import Start


class Annotation(NamedTuple):
    """One format.

    `fits` takes the head of a text. `read` takes lines and their file's name, and yields the text
    without the annotation. A format that `has_columns` is detected even in a .csv or .tsv file.
    """

    name: str
    fits: Callable[[str], bool]
    read: Callable[[Iterable[str], str], Iterator[str | Start]]
    has_columns: bool = False

    def pieces(self, lines: Iterable[str], name: str) -> Iterator[str | Start]:
        return self.read(map(trimmed, lines), name)

    def text_of(self, annotated: str, name: str) -> tuple[str | None, str]:
        """The title and the text of one annotated table cell or JSON string."""
        pieces = list(self.pieces(io.StringIO(annotated, newline=None), name))
        title = next((each.title for each in pieces if isinstance(each, Start)), None)
        return title, "".join(each if isinstance(each, str) else "\n" for each in pieces)


# The first one that fits is used.
_ANNOTATIONS = (
    Annotation("CoNLL-U", treebanks.is_conllu, treebanks.conllu, has_columns=True),
    Annotation("BCCWJ's word table", treebanks.is_bccwj, treebanks.bccwj, has_columns=True),
    Annotation(
        "an analyser's output (MeCab, ChaSen, JUMAN, KNP, CaboCha)",
        analyses.is_morphemes,
        analyses.morphemes,
        has_columns=True,
    ),
    Annotation("CaboCha's trees", analyses.is_drawn_tree, analyses.drawn_trees),
    Annotation("bracketed trees", treebanks.is_trees, treebanks.trees),
    Annotation("word/TAG text", analyses.is_tagged, analyses.tagged),
    Annotation("rolling captions, each line once", subtitles.is_rolling, subtitles.rolling),
    Annotation("subtitles (SRT, WebVTT, SBV)", subtitles.is_cues, subtitles.cues),
    Annotation("subtitles (ASS)", subtitles.is_script, subtitles.script),
    Annotation("wiki40b", articles.is_wiki40b, articles.wiki40b),
    Annotation("Python's bytes, b'...'", articles.is_printed_bytes, articles.from_bytes),
    Annotation("livedoor news", articles.is_livedoor, articles.livedoor),
    Annotation("Aozora Bunko", aozora.is_aozora, aozora.works),
)


def annotation_of(head: str) -> Annotation | None:
    return next((each for each in _ANNOTATIONS if each.fits(head)), None)
