"""Takes words as they are given: between spaces, or on the lines of CoNLL-U."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from kotokura.etl.languages.words import Words, analysis, split_at_spaces

_UNSPECIFIED = "_"


class AtSpaces:
    def words(self, sentences: list[str], keep_words: frozenset[str]) -> Words:
        texts, chunks = split_at_spaces(sentences)
        encoded = chunks.values.dictionary_encode()
        described = [analysis(word, "", word) for word in encoded.dictionary.to_pylist()]
        analyses = pa.DictionaryArray.from_arrays(encoded.indices, pa.array(described, pa.string()))
        return Words(np.diff(chunks.offsets.to_numpy()), analyses, texts)


class _Line(NamedTuple):
    id: str
    form: str
    lemma: str
    pos: str
    misc: str

    @property
    def analysis(self) -> str:
        lemma, pos = ("" if each == _UNSPECIFIED else each for each in (self.lemma, self.pos))
        return analysis(self.form, pos, lemma or self.form, (), lemma)


class FromConllu:
    """The words are the syntactic ones: French `du` is `de` and `le`."""

    def words(self, sentences: list[str], keep_words: frozenset[str]) -> Words:
        lengths, analyses, texts, widths = [], [], [], []
        for sentence in sentences:
            text, length = "", 0
            for token, words in _tokens(sentence):
                text += token.form if "SpaceAfter=No" in token.misc else f"{token.form} "
                length += len(words)
                analyses += [word.analysis for word in words]
                widths += _widths(token, words)
            lengths.append(length)
            texts.append(text.strip())
        return Words(
            np.array(lengths),
            pa.array(analyses, pa.string()).dictionary_encode(),
            pa.array(texts, pa.string()),
            np.array(widths, np.int32),
        )


def _tokens(sentence: str) -> Iterator[tuple[_Line, list[_Line]]]:
    """Each token as it is written, with its words. The token with the id 3-4 has two."""
    lines = _lines(sentence)
    for line in lines:
        first, _, last = line.id.partition("-")
        words = list(islice(lines, max(int(last) - int(first), 0) + 1)) if last else [line]
        if words:
            yield line, words


def _lines(sentence: str) -> Iterator[_Line]:
    """Leaves out empty nodes, whose ids are like 8.1, and words with no visible character."""
    for line in filter(None, sentence.split("\n")):
        word_id, form, lemma, pos, *_, misc = (field.strip() for field in line.split("\t"))
        if "." not in word_id and form:
            yield _Line(word_id, form, lemma, pos, misc)


def _widths(token: _Line, words: list[_Line]) -> list[int]:
    """If the words do not spell the token, they all stand for the whole of it."""
    written = "".join(token.form.split())
    spelled = ["".join(word.form.split()) for word in words]
    if "".join(spelled) == written:
        return [len(each) for each in spelled]
    return [len(written)] + [0] * (len(words) - 1)
