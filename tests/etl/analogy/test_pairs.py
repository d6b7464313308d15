import pytest

from kotokura.etl import pipeline
from kotokura.etl.analogy.load import load_pairs
from kotokura.etl.corpus.settings import Corpus
from kotokura.warehouse import KotokuraError, export

TEXT = """本がある。本がない。字を書く。字を書かない。字が書ける。字が書けない。
家に帰る。金が返らない。
出てくる。出てこない。人が来る。人が来ない。風を感じる。風を感じない。猫を愛する。猫を愛さない。国に対する。
字を書いた。字を書きます。字が書かれる。字を書かせる。字を書きたい。字を書かなかった。山が高い。山は高くない。
"""


def pairs(warehouse, name):
    return dict(warehouse.rows("SELECT word, answer FROM word_pairs WHERE pair_set = ?", [name]))


@pytest.fixture
def found(warehouse, file):
    pipeline.load_corpus(
        warehouse, Corpus([file(TEXT * 5 + "道を歩く。" * 9 + "道を歩かない。", "a.txt")])
    )
    return warehouse


def test_negations_pair_by_written_form(found):
    assert pairs(found, "negation") == {
        "ある": "ない", "書く": "書かない", "書ける": "書けない", "くる": "こない",
        "来る": "来ない",
        "感じる": "感じない", "愛する": "愛さない",
    }  # fmt: skip
    assert dict(found.rows("SELECT word, reason FROM passed_over WHERE pair_set = 'negation'")) == {
        "帰る": "this form of it does not occur",
        "対する": "this form of it does not occur",
        "歩く": "歩かない occurs fewer than 5 times",
    }


def test_the_same_code_finds_the_other_sets(found):
    forms = {
        "past": "書いた",
        "polite": "書きます",
        "passive": "書かれる",
        "causative": "書かせる",
        "desiderative": "書きたい",
        "negative_past": "書かなかった",
    }
    assert {name: pairs(found, name)["書く"] for name in forms} == forms
    assert pairs(found, "adjective_negation") == {"高い": "高くない"}


def test_too_few_verbs_say_what_is_needed_and_store_nothing(warehouse, file):
    with pytest.raises(KotokuraError, match=r"Found 0 negation pairs.*needs 10"):
        next(pipeline.build(warehouse, Corpus([file("The cat sat.", "a.txt")])))
    assert not warehouse.rows("FROM steps")


def test_exported_pairs_load_back(found, tmp_path):
    export.export_files(found, ["word_pairs"], tmp_path / "pairs.csv")
    load_pairs(found, [tmp_path / "pairs.csv"], name="copy")
    assert pairs(found, "copy-negation") == pairs(found, "negation")


def test_bats_gives_several_answers_and_a_name_per_file(warehouse, file):
    load_pairs(
        warehouse, [file("word\twords/wordz\r\ncat\tcats\r\n", "bats/I01 [noun].txt").parent]
    )
    assert pairs(warehouse, "I01 [noun]") == {"word": "words", "cat": "cats"}
    assert sorted(warehouse.column("SELECT answer FROM accepted_answers")) == [
        "cats",
        "words",
        "wordz",
    ]


def test_questions_words_keeps_its_questions_as_given(warehouse, file):
    load_pairs(warehouse, [file(": one\na b c d\na b e f\n: two\nx y z w\n", "q.txt")])
    assert pairs(warehouse, "one") == {"a": "b", "c": "d", "e": "f"}
    assert warehouse.value("SELECT count(example_pair_id) FROM analogy_questions") == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.txt", ": one\na b c\n", "line 2: a question has four words"),
        ("p.csv", "left,right\na,b\n", "--column word="),
        ("many.txt", "".join(f"a{n}\tb{n}\n" for n in range(2300)), "over the limit"),
    ],
    ids=["short", "unknown header", "too many"],
)
def test_bad_pairs_are_refused(warehouse, file, name, content, message):
    with pytest.raises(KotokuraError, match=message):
        load_pairs(warehouse, [file(content, name)])
