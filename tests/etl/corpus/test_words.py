import gzip
import json
import re
import sys
import types
import unicodedata
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.plain import words as plain
from kotokura.etl.corpus import tokenizer
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.corpus.tokenizer import Batch, tokenize
from kotokura.etl.languages import cutting
from kotokura.etl.languages.cleaning import clean
from kotokura.etl.languages.japanese import morphemes
from kotokura.etl.languages.japanese.sentences import sentences


def words(passage, keep=()):
    unjoined = CorpusSettings(lines="keep")
    result = tokenize(Batch([(1, "test", "none", passage)], frozenset(keep), unjoined))
    spelled = [each.partition("\t")[0] for each in result.analyses.to_pylist()]
    return [[spelled[at] for at in sentence] for sentence in result.sentences.to_pylist()]


@pytest.mark.parametrize(
    "expected",
    [
        "学校/に/行かない",
        "調査/を/行わなかった",
        "誰/も/いません",
        "出/て/こない",
        "認めざる/を/得ない",
        "勉強/しない",
        "本/が/ない",
        "彼/は/学生/である",
        "彼/は/学生/ではない",
        "それ/は/可能である",
        "山/は/高くない",
    ],
)
def test_auxiliaries_join_as_the_methods_say(expected):
    assert words(expected.replace("/", "")) == [expected.split("/")]


def test_sentences_end_at_stops_and_line_ends():
    assert words("猫。犬！鳥？馬\n牛") == [["猫", "。"], ["犬", "!"], ["鳥", "?"], ["馬"], ["牛"]]


@pytest.mark.parametrize(
    "messy",
    [
        "\ufeff猫がガラスを見る\r\n",
        "猫が\u3000ガラスを見る",
        unicodedata.normalize("NFD", "猫がガラスを見る"),
        "猫がｶﾞﾗｽを見る",
        "猫が\0ガラ\u200bスを見る",
    ],
)
def test_messy_text_gives_the_words_of_clean_text(messy):
    assert words(messy) == [["猫", "が", "ガラス", "を", "見る"]]


def test_odd_words_shift_no_field():
    odd = ["qzxwv", "心", ",", "猫", '"', "EOS"]
    assert words(" ".join(odd)) == [odd]


def test_a_megabyte_without_a_stop_keeps_every_word():
    assert words("猫が魚を食べない、" * 40_000) == [
        ["猫", "が", "魚", "を", "食べない", "、"] * 40_000
    ]


@pytest.mark.parametrize("size", range(1, 12))
def test_a_document_gives_the_same_words_in_parts_of_any_size(monkeypatch, size):
    passage = "猫が魚を食べない。。！犬\n\n\n鳥は、飛ぶ？馬"
    whole = words(passage)
    monkeypatch.setattr(cutting, "PART", size)
    monkeypatch.setattr(tokenizer, "_GROUP", size)
    assert words(passage) == whole


def test_kept_words_stay_whole():
    assert words("飛行機に乗る") == [["飛行", "機", "に", "乗る"]]
    assert words("飛行機に乗る", ["飛行機"]) == [["飛行機", "に", "乗る"]]


def test_unidic_lite_is_used_beside_unidic_and_under_a_path_with_a_space(tmp_path, monkeypatch):
    (tmp_path / "a b").symlink_to(morphemes.unidic_lite.DICDIR)
    monkeypatch.setattr(morphemes.unidic_lite, "DICDIR", str(tmp_path / "a b"))
    monkeypatch.setitem(sys.modules, "unidic", types.SimpleNamespace(DICDIR="/nowhere"))
    assert morphemes.tagger("%m/", "%m/").parse("猫が").strip() == "猫/が/"


PIECES = [
    "行か",
    "ない",
    "なかっ",
    "た",
    "で",
    "は",
    "も",
    "ある",
    "あり",
    "ませ",
    "ん",
    "高く",
    "猫",
    "可能",
    "だ",
    "。",
    "、",
    "EOS",
    "\n",
    "\x00",
    "\t",
    "ｶﾞ",
    "！",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join))
def test_words_equal_a_plain_loop_and_lose_nothing(passage):
    found = words(passage)
    assert found == [each for s in sentences(passage) if (each := plain.words(s))]
    kept = "".join(word for sentence in found for word in sentence)
    assert "".join(kept.split()) == "".join(clean(passage).split())


@pytest.mark.parametrize("corpus", ["jawiki/countries.jsonl.gz", "aozora/part-02.jsonl.gz"])
def test_real_text_gives_the_plain_loops_words(real_data, corpus):
    with gzip.open(real_data / "corpora" / corpus, "rt") as lines:
        passage = "\n".join(json.loads(line)["text"] for line in islice(lines, 30))[:200_000]
    assert words(passage) == [each for s in sentences(passage) if (each := plain.words(s))]


def test_unidics_tags_stay_in_the_japanese_package():
    root = Path(__file__).parents[3]
    naming_a_tag = {
        path.parent.relative_to(root).as_posix()
        for folder in ("api", "cli", "etl", "report", "sql", "warehouse")
        for path in (root / folder).rglob("*")
        if path.suffix in (".py", ".sql", ".toml")
        and re.search("""['"](普通名詞|名詞|助?動詞|形容詞|形状詞|助詞)""", path.read_text("utf-8"))
    }
    assert naming_a_tag == {"etl/languages/japanese", "sql/macros/japanese"}
