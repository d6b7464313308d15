"""Imported vectors. They are generated: random numbers, with the words that the tasks ask for."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from benchmarks.timing import WORK, Row, fresh, kotokura, plain, total


def generate(name: str, words: Iterable[str], size: int) -> Path:
    keys = list(dict.fromkeys([*words, *(f"w{n}" for n in range(size))]))[:size]
    matrix = np.random.default_rng(1).standard_normal((size, 300), np.float32)
    if name.endswith(".bin"):
        vectors = KeyedVectors(300)
        vectors.add_vectors(keys, matrix)
        vectors.save_word2vec_format(WORK / name, binary=True)
    else:
        with (WORK / name).open("wb") as file:
            file.write(b"%d 300\n" % size)
            frame = pl.DataFrame(matrix, orient="row").insert_column(0, pl.Series("word", keys))
            frame.write_csv(file, separator=" ", include_header=False, float_precision=4)
    return WORK / name


def imported() -> Iterator[Row]:
    questions = datapath("questions-words.txt")
    words = Path(questions).read_text().split()
    text = generate("large.vec", words, 300_000)
    ours = kotokura(fresh("large"), "load", "vectors", text, "--name", "m")
    yield Row("`load vectors`, text, 300,000 x 300", ours, "gensim", plain("vectors", text))
    text.unlink()
    binary = generate("medium.bin", words, 100_000)
    loading = kotokura(fresh("medium"), "load", "vectors", binary, "--name", "m")
    gensim_loading = plain("vectors", binary)
    yield Row("`load vectors`, binary, 100,000 x 300", loading, "gensim", gensim_loading)
    ours = total(
        kotokura("medium", "load", "pairs", questions), kotokura("medium", "run", "analogies")
    )
    theirs = plain("vectors", binary, questions) - gensim_loading
    yield Row(
        "`load pairs` and `run analogies`, `questions-words.txt`",
        ours,
        "`evaluate_word_analogies`",
        theirs,
    )


def a_million() -> Iterator[Row]:
    """For the memory, which must not follow the vocabulary."""
    questions = datapath("questions-words.txt")
    binary = generate("huge.bin", Path(questions).read_text().split(), 1_000_000)
    loading = kotokura(fresh("huge"), "load", "vectors", binary, "--name", "m")
    yield Row(
        "`load vectors`, binary, 1,000,000 x 300", loading, "gensim", plain("vectors", binary)
    )
    kotokura("huge", "load", "pairs", questions)
    asking = kotokura("huge", "run", "analogies")
    floor = kotokura("huge", "sql", "SELECT sum(list_sum(vector)) FROM vectors").seconds
    yield Row("`run analogies`, 1,000,000 words", asking, "reading the vectors", floor, True)
    binary.unlink()
    fresh("huge")
