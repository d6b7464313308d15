"""Each parser as a function of bytes, for the property tests and the fuzzer."""

import io
from pathlib import Path

from kotokura.etl.corpus import formats, markup
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.languages.japanese.sentences import sentences
from kotokura.etl.norms.reading import read_batch
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.norms.stimuli import Words
from kotokura.etl.vectors import formats as vector_formats
from kotokura.etl.vectors.settings import ImportSettings

STIMULI = Words({"猫": "猫", "1": "1"})


def read_vectors(data):
    is_binary = vector_formats.is_binary(data)
    read = vector_formats.read_binary if is_binary else vector_formats.read_text
    return list(read(io.BytesIO(data), "input", ImportSettings(), []))


def read_corpus(data, name="input.txt"):
    passages = formats.passages(io.BytesIO(data), name, CorpusSettings())
    strippers = (markup.strip_wikitext, markup.strip_html)
    return [sentences(strip(each.text)) for each in passages for strip in strippers]


def read_norms(data, folder, kind="recollection"):
    path = Path(folder) / "input.csv"
    path.write_bytes(data)
    return read_batch(path, kind, NormSettings(relation="r", out_of=9), lambda: STIMULI)
