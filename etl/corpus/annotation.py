"""The annotated formats that are read. Each is detected from the head of its text."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kotokura.etl.corpus import analyses, aozora, articles, subtitles, treebanks
from kotokura.etl.corpus.heads import trimmed
from kotokura.etl.corpus.passages import CONLLU_LINES, Start, spaced
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.languages.given import GIVEN
from kotokura.etl.languages.japanese import JAPANESE


class Annotation(NamedTuple):
    """One format.

    `fits` takes the head of a text. `read` takes lines and their file's name, and yields the text
    without the annotation. A format that `has_columns` is detected even in a .csv or .tsv file.
    One that `gives_words` yields single words, and line ends between its sentences.
    """

    name: str
    fits: Callable[[str], bool]
    read: Callable[[Iterable[str], str], Iterator[str | Start]]
    has_columns: bool = False
    gives_words: bool = False
    markup: str = "plain"

    def pieces(self, lines: Iterable[str], name: str, space: str) -> Iterator[str | Start]:
        """`space` is what the language puts between words."""
        pieces = self.read(map(trimmed, lines), name)
        return spaced(pieces, space) if self.gives_words else pieces

    def text_of(self, annotated: str, name: str, space: str) -> tuple[str | None, str]:
        """The title and the text of one annotated table cell or JSON string."""
        pieces = list(self.pieces(io.StringIO(annotated, newline=None), name, space))
        title = next((each.title for each in pieces if isinstance(each, Start)), None)
        return title, "".join(each if isinstance(each, str) else "\n" for each in pieces)


_WORD_FOR_WORD = Annotation(
    "CoNLL-U, word for word",
    treebanks.is_conllu,
    treebanks.conllu_lines,
    has_columns=True,
    markup=CONLLU_LINES,
)
# The first one that fits is used.
_ANNOTATIONS = (
    Annotation("CoNLL-U", treebanks.is_conllu, treebanks.conllu, has_columns=True),
    Annotation(
        "BCCWJ's word table",
        treebanks.is_bccwj,
        treebanks.bccwj,
        has_columns=True,
        gives_words=True,
    ),
    Annotation(
        "an analyser's output (MeCab, ChaSen, JUMAN, KNP, CaboCha)",
        analyses.is_morphemes,
        analyses.morphemes,
        has_columns=True,
        gives_words=True,
    ),
    Annotation("CaboCha's trees", analyses.is_drawn_tree, analyses.drawn_trees),
    Annotation("bracketed trees", treebanks.is_trees, treebanks.trees, gives_words=True),
    Annotation("word/TAG text", analyses.is_tagged, analyses.tagged, gives_words=True),
    Annotation("rolling captions, each line once", subtitles.is_rolling, subtitles.rolling),
    Annotation("subtitles (SRT, WebVTT, SBV)", subtitles.is_cues, subtitles.cues),
    Annotation("subtitles (ASS)", subtitles.is_script, subtitles.script),
    Annotation("wiki40b", articles.is_wiki40b, articles.wiki40b),
    Annotation("Python's bytes, b'...'", articles.is_printed_bytes, articles.from_bytes),
    Annotation("livedoor news", articles.is_livedoor, articles.livedoor),
    Annotation("Aozora Bunko", aozora.is_aozora, aozora.works),
)


def annotation_of(head: str, settings: CorpusSettings) -> Annotation | None:
    if _WORD_FOR_WORD.fits(head) and _keeps_its_words(head, settings):
        return _WORD_FOR_WORD
    return next((each for each in _ANNOTATIONS if each.fits(head)), None)


def _keeps_its_words(conllu: str, settings: CorpusSettings) -> bool:
    """CoNLL-U is tokenized again only by its own language's rules, which find the pairs."""
    language = settings.chosen_language
    return language is GIVEN or (language is JAPANESE and not treebanks.is_japanese_conllu(conllu))
