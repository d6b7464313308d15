"""All that is known about MeCab and UniDic.

Writing feature strings is much of MeCab's cost. So it prints only each morpheme's surface and
context ids, which fix the features, and those are read once per distinct morpheme.
"""

import csv
import shlex
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple, cast

import MeCab
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import unidic_lite
from numpy.typing import NDArray

# MeCab gives up on huge input, and is quadratic in a run of one script.
_LONGEST = 4000
_PAUSES = ("、\t", ",\t", "を\t")
_INFLECTING = ("動詞", "形容詞", "助動詞")
_BRIEF = r"%m\t%phl %phr\n"
_FULL = r"%m\t%phl %phr\t%H\n"


class Morpheme(NamedTuple):
    surface: str
    pos: str
    subclass: str = ""
    form: str = ""
    lemma: str = ""
    base: str = ""


END = Morpheme("", "")


def tagger(node_format: str, unknown_format: str) -> Any:
    # Named outright, because MeCab prefers the package `unidic` where that is installed.
    folder = Path(unidic_lite.DICDIR)
    options = ["-r", str(folder / "mecabrc"), "-d", str(folder), "-O", ""]
    return MeCab.Tagger(
        shlex.join([*options, "-F", node_format, "-U", unknown_format, "-E", r"\n"])
    )


class Analyser:
    """Numbers morphemes as it meets them. `known[0]` is the end of a sentence."""

    def __init__(self) -> None:
        self.known = [END]
        self._numbers = {"": 0}
        self._uninflected: dict[str, tuple[str, str]] = {}
        self._brief, self._full = tagger(_BRIEF, _BRIEF), tagger(_FULL, _FULL)

    def analyse(self, sentences: list[str]) -> NDArray[np.int32]:
        """The numbers of all morphemes, with a 0 after each sentence."""
        output = "".join([_parse(self._brief, sentence) for sentence in sentences])
        lines = pc.split_pattern(pa.array([output], pa.large_string()), "\n").values[:-1]
        encoded = lines.dictionary_encode()
        distinct, local = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
        numbers = np.fromiter(map(self._numbers.get, distinct, repeat(-1)), np.int32)
        new = np.flatnonzero(numbers < 0).tolist()
        unread = [at for at in new if not self._is_known(distinct[at])]
        if unread:
            # Codes are given in order of appearance, so the running maximum finds each first use.
            firsts = np.searchsorted(np.maximum.accumulate(local), unread)
            ends = np.flatnonzero(local == distinct.index(""))
            for at, sentence in zip(unread, np.searchsorted(ends, firsts), strict=True):
                if not self._is_known(distinct[at]):
                    self._read_features(sentences[sentence])
        numbers[new] = [self._numbers[distinct[at]] for at in new]
        return cast(NDArray[np.int32], numbers[local])

    def _is_known(self, line: str) -> bool:
        if line in self._numbers:
            return True
        surface, _, ids = line.partition("\t")
        if classes := self._uninflected.get(ids):
            self._add(line, Morpheme(surface, *classes, "", surface, surface))
        return bool(classes)

    def _read_features(self, sentence: str) -> None:
        for line in filter(None, _parse(self._full, sentence).split("\n")):
            surface, ids, features = line.split("\t", 2)
            key = f"{surface}\t{ids}"
            if key in self._numbers or self._is_known(key):
                continue
            fields = next(csv.reader([features]))
            if fields[0] not in _INFLECTING:
                self._uninflected[ids] = (fields[0], fields[1])
                self._is_known(key)
            else:
                # A word that the dictionary lacks has only six features.
                lemma, base = (fields[7], fields[10]) if len(fields) > 10 else (surface, surface)
                self._add(key, Morpheme(surface, fields[0], fields[1], fields[5], lemma, base))

    def _add(self, line: str, morpheme: Morpheme) -> None:
        self._numbers[line] = len(self.known)
        self.known.append(morpheme)


def _parse(mecab: Any, sentence: str) -> str:
    """One line per morpheme, then an empty one."""
    if len(sentence) <= _LONGEST:
        return str(mecab.parse(sentence))
    lines, start = [], 0
    while len(sentence) - start > _LONGEST:
        piece = mecab.parse(sentence[start : start + _LONGEST]).split("\n")[:-2]
        if not piece:
            start += _LONGEST
        # The cut may have split a word, so the last few are analysed again with what follows.
        # Resuming after a comma changes no reading; elsewhere it might.
        ends = [at + 1 for at, line in enumerate(piece[:-8]) if line.startswith(_PAUSES)]
        for line in piece[: ends[-1] if ends else -8] or piece:
            surface = line.partition("\t")[0]
            start = sentence.index(surface, start) + len(surface)
            lines.append(line + "\n")
    return "".join(lines) + str(mecab.parse(sentence[start:]))
