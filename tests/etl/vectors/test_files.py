import gzip

import numpy as np
import pytest
from gensim.models import KeyedVectors, fasttext
from gensim.test.utils import datapath
from hypothesis import given, settings
from hypothesis import strategies as st

from kotokura.etl.vectors.export import export_vectors
from kotokura.etl.vectors.load import load_vectors
from kotokura.etl.vectors.settings import ImportSettings
from kotokura.warehouse import KotokuraError
from tests.parsers import read_vectors
from tests.samples import add_pairs


def stored(warehouse):
    return dict(warehouse.rows("SELECT word, vector FROM vectors ORDER BY position"))


def binary(header, **rows):
    return header + b"".join(
        b"%b %b\n" % (w.encode(), np.float32(v).tobytes()) for w, v in rows.items()
    )


TEXT = "2 2\n猫 1 0.5\n犬 -2 1e0\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vec", TEXT),
        ("glove.txt", TEXT[4:]),
        ("windows.txt", "\ufeff" + TEXT.replace("\n", " \r\n")),
        ("a.vec.gz", gzip.compress(TEXT.encode())),
        ("a.bin", binary(b"2 2\n", 猫=[1, 0.5], 犬=[-2, 1])),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_every_format_gives_the_same_vectors(warehouse, file, name, content):
    load_vectors(warehouse, file(content, name), "m")
    assert stored(warehouse) == {"猫": [1, 0.5], "犬": [-2, 1]}
    assert not warehouse.rows("FROM word_frequencies")


def test_keys_stay_whole_and_distinct(warehouse, file):
    keys = ["New York", "a\xa0b", "a\u3000b", "Maße", "Masse", "007"]
    load_vectors(warehouse, file("6 2\n" + "".join(f"{key} 1 0\n" for key in keys), "a.vec"), "m")
    assert list(stored(warehouse)) == keys


def test_repeats_and_vectors_without_direction_are_left_out_and_reported(warehouse, file):
    outcome = load_vectors(
        warehouse, file("a 1 0\na 0 1\nb nan 1\nc inf 1\nd 0 0\ne 1 1\n", "a.txt"), "m"
    )
    assert stored(warehouse) == {"a": [1, 0], "e": [1, 1]}
    assert "1 rows that repeat" in outcome.notes[1]
    assert "3 rows that are zero" in outcome.notes[2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"3 2\na 1 0\nb 0 1\n", "says 3 words, but the file holds 2"),
        (b"1 2\na 1 0\nb 0 1\n", "says 1 words, but the file holds 2"),
        (binary(b"1 2\n", a=[1, 0], b=[0, 1]), "says 1 words, but the file holds 2"),
        (b"2 2\na 1 0\nb 1\n", "line 3: 1 numbers follow the word, where 2"),
        (b"1 99999\na 1\n", "over the limit"),
        (b"", "not a vector file"),
    ],
)
def test_a_broken_file_is_refused_with_its_numbers(warehouse, file, content, message):
    with pytest.raises(KotokuraError, match=message):
        load_vectors(warehouse, file(content, "a.vec"), "m")
    assert not stored(warehouse)


def test_a_limit_keeps_the_first_words(warehouse, file):
    load_vectors(warehouse, file(TEXT, "a.vec"), "m", ImportSettings(limit=1))
    assert list(stored(warehouse)) == ["猫"]


def test_a_pickle_needs_trust(warehouse, file, tmp_path):
    KeyedVectors.load_word2vec_format(file(TEXT, "a.vec")).save(str(tmp_path / "a.kv"))
    with pytest.raises(KotokuraError, match="--trust-pickle"):
        load_vectors(warehouse, tmp_path / "a.kv", "m")
    load_vectors(warehouse, tmp_path / "a.kv", "m", trust_pickle=True)
    assert list(stored(warehouse)) == ["猫", "犬"]


def test_fasttext_supplies_asked_words_from_subwords(warehouse):
    add_pairs(warehouse, "p", [("行く", "行かない")])
    load_vectors(warehouse, path := datapath("lee_fasttext_new.bin"), "m")
    assert stored(warehouse)["行かない"] == pytest.approx(
        fasttext.load_facebook_vectors(path)["行かない"]
    )


@pytest.mark.parametrize("name", ["out.vec", "out.bin"])
def test_gensim_reads_an_export_exactly(warehouse, tmp_path, name):
    load_vectors(warehouse, datapath("lee_fasttext.vec"), "m")
    export_vectors(warehouse, "m", tmp_path / name)
    read = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name.endswith("bin"))
    assert dict(zip(read.index_to_key, read.vectors.tolist(), strict=True)) == stored(warehouse)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [b"2 2\n", b"a", b" ", b"1", b"0.5", b"\n", b"\t", b"nan", b"\0\0\x80?", b"\r"]
        ),
        max_size=20,
    )
)
def test_any_bytes_give_a_vector_per_word_or_a_message(parts):
    try:
        assert all(len(words) == len(matrix) for words, matrix in read_vectors(b"".join(parts)))
    except KotokuraError as error:
        assert "input" in str(error)
