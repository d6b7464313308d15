"""Morphological analysis with MeCab and UniDic.

Much of MeCab's time goes into printing features. So it is asked to print only each morpheme's
surface form and context ids, which together determine the features. The features are then read
once for each distinct morpheme.
"""

import csv
import shlex
import threading
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple, cast

import MeCab
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import unidic_lite
from numpy.typing import NDArray

# In characters. MeCab fails on huge input, and takes quadratic time on a long run of one script.
_LONGEST = 4000
# At the end of a piece of a long sentence, at least this many morphemes are analysed again.
_OVERLAP = 8
_PAUSES = ("、\t", ",\t", "を\t")
_INFLECTING = ("動詞", "形容詞", "助動詞")
# MeCab's output formats: the surface form, the left and right context ids, and all features.
_BRIEF = r"%m\t%phl %phr\n"
_FULL = r"%m\t%phl %phr\t%H\n"
# Positions in UniDic's list of features.
_POS, _SUBCLASS, _FORM, _LEMMA, _BASE = 0, 1, 5, 7, 10
_NOT_NUMBERED = -1
_per_thread = threading.local()


class Morpheme(NamedTuple):
    surface: str
    pos: str
    subclass: str = ""
    form: str = ""
    lemma: str = ""
    base: str = ""


END = Morpheme("", "")


def tagger(node_format: str, unknown_format: str) -> Any:
    # The dictionary is named, because MeCab prefers the package `unidic` if that is installed.
    folder = Path(unidic_lite.DICDIR)
    options = ["-r", str(folder / "mecabrc"), "-d", str(folder), "-O", ""]
    return MeCab.Tagger(
        shlex.join([*options, "-F", node_format, "-U", unknown_format, "-E", r"\n"])
    )


def parts_of_speech(text: str) -> list[tuple[str, str]]:
    """Each morpheme of a short text, with its part of speech; "" if the dictionary lacks it."""
    if not hasattr(_per_thread, "tagger"):
        _per_thread.tagger = tagger(r"%m\t%f[0]\n", r"%m\t\n")
    lines = filter(None, _per_thread.tagger.parse(text).split("\n"))
    fields = (line.partition("\t") for line in lines)
    return [(surface, pos) for surface, _, pos in fields]


def is_one_word(text: str) -> bool:
    """Whether the text is a single morpheme of the dictionary."""
    found = parts_of_speech(text)
    return len(found) == 1 and bool(found[0][1])


class Analyser:
    """Gives each distinct morpheme a number, which is its position in `known`.

    Number 0 is the end of a sentence.
    """

    def __init__(self) -> None:
        self.known = [END]
        # By a line of MeCab's brief output.
        self._numbers = {"": 0}
        # The part of speech and subclass of morphemes that do not inflect, by their context ids.
        self._uninflected: dict[str, tuple[str, str]] = {}
        self._brief, self._full = tagger(_BRIEF, _BRIEF), tagger(_FULL, _FULL)

    def analyse(self, sentences: list[str]) -> NDArray[np.int32]:
        """The numbers of all morphemes, with a 0 after each sentence."""
        pieces, outputs = self._parse(sentences)
        lines = pc.split_pattern(pa.array(["".join(outputs)], pa.large_string()), "\n").values[:-1]
        encoded = lines.dictionary_encode()
        # Each line's code is its position in `distinct`.
        distinct, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
        numbers = np.fromiter(map(self._numbers.get, distinct, repeat(_NOT_NUMBERED)), np.int32)
        new = np.flatnonzero(numbers == _NOT_NUMBERED).tolist()
        without_features = [code for code in new if not self._try_to_number(distinct[code])]
        if without_features:
            first_pieces = _first_pieces(without_features, codes, outputs)
            for code, piece in zip(without_features, first_pieces, strict=True):
                # The features may have come with an earlier piece.
                if not self._try_to_number(distinct[code]):
                    self._read_features(pieces[piece])
        numbers[new] = [self._numbers[distinct[code]] for code in new]
        return cast(NDArray[np.int32], numbers[codes])

    def _parse(self, sentences: list[str]) -> tuple[list[str], list[str]]:
        """The texts that MeCab was given, and its output for each. Long sentences are cut up."""
        pieces, outputs = [], []
        for sentence in sentences:
            if len(sentence) <= _LONGEST:
                pieces.append(sentence)
                outputs.append(self._brief.parse(sentence))
            else:
                for piece, output in _in_pieces(self._brief, sentence):
                    pieces.append(piece)
                    outputs.append(output)
        return pieces, outputs

    def _try_to_number(self, line: str) -> bool:
        """Makes sure that the morpheme has a number. False if its features must be read first."""
        if line in self._numbers:
            return True
        surface, _, ids = line.partition("\t")
        classes = self._uninflected.get(ids)
        if classes is None:
            return False
        self._add(line, Morpheme(surface, *classes, "", surface, surface))
        return True

    def _read_features(self, piece: str) -> None:
        """Analyses the text again with all features, and numbers its new morphemes."""
        for line in filter(None, self._full.parse(piece).split("\n")):
            surface, ids, written_features = line.split("\t", 2)
            brief_line = f"{surface}\t{ids}"
            if brief_line in self._numbers or self._try_to_number(brief_line):
                continue
            features = next(csv.reader([written_features]))
            if features[_POS] in _INFLECTING:
                self._add(brief_line, _inflected(surface, features))
            else:
                self._uninflected[ids] = (features[_POS], features[_SUBCLASS])
                self._try_to_number(brief_line)

    def _add(self, line: str, morpheme: Morpheme) -> None:
        self._numbers[line] = len(self.known)
        self.known.append(morpheme)


def _inflected(surface: str, features: list[str]) -> Morpheme:
    # A word that the dictionary lacks has only six features.
    lemma = base = surface
    if len(features) > _BASE:
        lemma, base = features[_LEMMA], features[_BASE]
    return Morpheme(surface, features[_POS], features[_SUBCLASS], features[_FORM], lemma, base)


def _first_pieces(
    wanted: list[int], codes: NDArray[np.int32], outputs: list[str]
) -> NDArray[np.intp]:
    """For each wanted code, the position of the first output that contains its line."""
    # Codes are given in order of appearance, so the running maximum finds each first use.
    first_lines = np.searchsorted(np.maximum.accumulate(codes), wanted)
    output_ends = np.cumsum([output.count("\n") for output in outputs])
    return np.searchsorted(output_ends, first_lines, "right")


def _in_pieces(mecab: Any, sentence: str) -> Iterator[tuple[str, str]]:
    """Analyses a long sentence in overlapping pieces, and yields each piece with its output.

    Each morpheme is in one output only. Only the last output ends the sentence.
    """
    start = 0
    while len(sentence) - start > _LONGEST:
        piece = sentence[start : start + _LONGEST]
        # The output ends with an empty line, which marks the end of a sentence.
        lines = mecab.parse(piece).split("\n")[:-2]
        if not lines:
            start += _LONGEST
        kept = _before_overlap(lines)
        for line in kept:
            surface = line.partition("\t")[0]
            start = sentence.index(surface, start) + len(surface)
        yield piece, "\n".join([*kept, ""])
    yield sentence[start:], mecab.parse(sentence[start:])


def _before_overlap(lines: list[str]) -> list[str]:
    """Drops the last morphemes of a piece, because the cut may have split a word."""
    if len(lines) <= _OVERLAP:
        return lines
    # Resuming after a comma or を changes no analysis. Resuming elsewhere might.
    for end in range(len(lines) - _OVERLAP, 0, -1):
        if lines[end - 1].startswith(_PAUSES):
            return lines[:end]
    return lines[:-_OVERLAP]
