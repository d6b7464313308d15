import pytest

from kotokura.etl import pipeline
from kotokura.etl.analogy.load import load_pairs
from kotokura.etl.corpus.settings import Corpus
from kotokura.etl.languages.japanese import JAPANESE
from kotokura.etl.languages.japanese.conjugation import regular_forms
from kotokura.warehouse import KotokuraError, export
from tests.samples import zip_of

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


@pytest.mark.parametrize(
    ("word", "pair_set", "form", "is_regular"),
    [
        ("つける", "passive", "づけられる", False), ("つける", "passive", "つけられる", True),
        ("やむ", "desiderative", "やまたい", False), ("やむ", "desiderative", "やみたい", True),
        ("除く", "negation", "除きない", False), ("除く", "negation", "除かない", True),
        ("ゆく", "past", "ゆくた", False), ("行く", "past", "行った", True),
        ("泳ぐ", "past", "泳いだ", True), ("泳ぐ", "past", "泳いた", False),
        ("死ぬ", "past", "死んだ", True), ("問う", "past", "問うた", True),
        ("買う", "causative", "買わせる", True), ("見る", "causative", "見させる", True),
        ("見る", "passive", "見れる", False), ("する", "passive", "される", True),
        ("する", "polite", "します", True), ("くる", "negation", "こない", True),
        ("くる", "past", "きた", True), ("なさる", "polite", "なさいます", True),
        ("愛する", "negative_past", "愛さなかった", True),
        ("高い", "adjective_negation", "高くない", True),
    ],
)  # fmt: skip
def test_answers_follow_regular_conjugation(word, pair_set, form, is_regular):
    assert (form in regular_forms(word, JAPANESE.pair_rules()[pair_set])) == is_regular


def test_a_pair_says_how_much_of_its_answer_is_its_own(warehouse, file):
    text = (
        "会議を行う。学校に行く。前に進む。話を進める。前に進めない。字を書く。字を書かない。" * 6
        + "調査を行った。" * 9
        + "学校に行った。" * 6
        + "不要な物を除く。不要な物を除きない。" * 6
    )
    pipeline.load_corpus(warehouse, Corpus([file(text, "a.txt")]))
    assert warehouse.rows(
        "SELECT word, answer, own_share, answer_rival FROM word_pairs ORDER BY word"
    ) == [
        ("書く", "書かない", 1, None),
        ("行う", "行った", 0.6, "行く"),
        ("進める", "進めない", None, "進む"),
    ]
    reasons = warehouse.rows("SELECT pair_set, word, answer, reason FROM passed_over")
    assert (
        "past",
        "行く",
        "行った",
        "only 40% of the uses of 行った are this form of it",
    ) in reasons
    assert ("negation", "除く", None, "this form of it does not occur") in reasons


def test_pairs_can_be_chosen_by_their_answers(lab, file):
    counts = {"字を書く": 30, "本を読む": 20, "数を限る": 5, "字を書かない": 5, "本を読まない": 6}
    counts |= {"そうとは限らない": 40, "雨かもしれない": 50}
    file("".join(f"{sentence}。" * count for sentence, count in counts.items()), "a.txt")
    answers = "SELECT answer FROM word_pairs WHERE pair_set = 'negation' ORDER BY pair_id"
    lab("load corpus a.txt --verbs 2")
    assert lab.rows(answers) == [("書かない",), ("読まない",)]
    assert "Reused corpus" in lab("load corpus a.txt --verbs 2 --rank-by answer --replace")
    assert lab.rows(answers) == [("限らない",), ("読まない",)]
    assert lab.rows("SELECT answer, reason FROM passed_over WHERE pair_set = 'negation'") == [
        ("しれない", "しれる occurs fewer than 5 times")
    ]


def test_too_few_verbs_say_what_is_needed_and_store_nothing(warehouse, file):
    with pytest.raises(KotokuraError, match=r"Found 0 negation pairs.*needs 10"):
        pipeline.build(warehouse, Corpus([file("The cat sat.", "a.txt")]))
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


QUESTIONS = """SELECT example.pair_set, example.word, example.answer, asked.word, asked.answer
FROM analogy_questions JOIN word_pairs AS example ON example_pair_id = example.pair_id
JOIN word_pairs AS asked ON asked_pair_id = asked.pair_id"""
FOUR_WORDS = {
    "q.csv": "word1,word2,word3,target\n東京,日本,パリ,フランス\n",
    "q.tsv": "Category\tWORD3\tWORD4\tWORD1\tWORD2\nq\tパリ\tフランス\t東京\t日本\n",
    "q.txt": "word1 word2 word3 target\n東京 日本 パリ フランス\n",
    "other.txt": "# Some capital cities\n: q\n東京 日本 パリ フランス\n",
    "q.txt.gz": "東京\t日本\tパリ\tフランス\n",
    "q.json": '[{"word1": "東京", "word2": "日本", "word3": "パリ", "answer": "フランス"}]',
}


@pytest.mark.parametrize("name", FOUR_WORDS)
def test_four_words_in_a_row_are_one_question(lab, file, name):
    file(FOUR_WORDS[name], name)
    assert "2 pairs in 1 question," in lab(f"load pairs {name}")
    assert lab.rows(QUESTIONS) == [("q", "東京", "日本", "パリ", "フランス")]


def test_the_four_words_can_be_given_their_columns(lab, file):
    file("a,b,c,d\n東京,日本,パリ,フランス\n", "q.csv")
    lab("load pairs q.csv --column word1=a --column word2=b --column word3=c --column word4=d")
    assert lab.rows(QUESTIONS) == [("q", "東京", "日本", "パリ", "フランス")]


@pytest.mark.parametrize(
    "content",
    [
        "基本形\t否定形\n走る\t走らない\n見る\t見ない/見ぬ\n",
        "走る\u3000走らない\n見る\u3000見ない/見ぬ\n",
        "word\tanswer\tnote\tby\n走る\t走らない\ta\tb\n見る\t見ない\ta\tb\n",
    ],
)
def test_pairs_are_read_as_people_type_them(warehouse, file, content):
    load_pairs(warehouse, [file(content, "p.txt")])
    assert pairs(warehouse, "p") == {"走る": "走らない", "見る": "見ない"}


def test_one_column_is_refused_with_what_to_type(lab, file):
    file("走る\u3000走らない\n見る 見ない\n書く 書かない\n", "p.txt")
    assert "Put a tab between" in lab("load pairs p.txt", fails=True)


def test_four_unknown_columns_get_advice_that_works(lab, file):
    file("東京,日本,パリ,フランス\n王,女王,男,女\n", "q.csv")
    advice = " ".join(lab("load pairs q.csv", fails=True).split()).rpartition(" add ")[2]
    columns, _, rest = advice.partition(", and ")
    assert "4 pairs in 2 questions" in lab(f"load pairs q.csv {columns}")
    assert ("q", "東京", "日本", "パリ", "フランス") in lab.rows(QUESTIONS)
    assert rest.startswith("--header if line 1")
    lab(f"load pairs q.csv {columns} --header --replace")
    assert lab.rows(QUESTIONS) == [("q", "王", "女王", "男", "女")]


def test_ratings_become_analogies_only_on_request(lab, file):
    file("word1\tword2\tscore\n猫\t犬\t7.5\n車\t道\t3\n", "sim.tsv")
    message = " ".join(lab("load pairs sim.tsv", fails=True).split())
    assert "load relevancy FILE --study NAME --relation NAME --out-of" in message
    lab("load relevancy sim.tsv --study s --relation similarity --out-of 10")
    assert "Not read: score" in lab(f"load pairs sim.tsv {message.rpartition(' add ')[2]}")
    assert lab.rows("SELECT word, answer FROM word_pairs ORDER BY pair_id") == [
        ("猫", "犬"),
        ("車", "道"),
    ]


BATS = {
    "bats/bats.json": '{\n  "name": "BATS",\n  "cite": ["a", "b"]\n}\n',
    "bats/README.txt": "Four words stand here\n",
    "bats/2/D01 [noun+less].txt": "arm\tarmless\nend\tendless\n",
    "bats/2/D02 [un+adj].txt": "able\tunable\nfair\tunfair\n",
}
WORDS = "able 1 0 0\nunable 1 0 1\nfair 0 1 0\nunfair 0 1 1\narm 1 1 0\n"


@pytest.fixture
def bats(lab, file):
    for name, content in BATS.items():
        file(content, name)
    file(zip_of(BATS), "bats.zip")
    file(WORDS, "v.txt")
    lab("load vectors v.txt --name v")
    return lab


@pytest.mark.parametrize("source", ["bats", "bats.zip"])
def test_what_describes_a_folder_of_pairs_is_skipped_and_named(bats, source):
    assert "not files of pairs: README.txt, bats.json" in bats(f"load pairs {source}")
    sets = bats.rows("SELECT pair_set FROM pair_sets ORDER BY 1")
    assert sets == [("D01 [noun+less]",), ("D02 [un+adj]",)]


def test_a_pair_set_goes_by_a_start_that_only_it_has(bats):
    bats("load pairs bats/2")
    bats("run analogies --pair-set D02")
    assert bats.rows("SELECT DISTINCT pair_set FROM analogy_ranks") == [("D02 [un+adj]",)]
    pairs = bats("report word_pairs --pair-set D01 --format csv")
    assert ("armless" in pairs, "unable" in pairs) == (True, False)
    assert "able → unable (D02 [un+adj])" in bats("explain able --pair-set D02")
    assert "D01 [noun+less], D02 [un+adj]" in bats("run analogies --pair-set D0", fails=True)


def test_vectors_in_lower_case_get_a_note_whose_advice_works(lab, file):
    file(": capitals\nTokyo Japan Gießen Hesse\n: plain\nhesse japan tokyo gießen\n", "q.txt")
    file("tokyo 1 0 0\njapan 1 0 1\ngießen 0 1 0\nhesse 0 1 1\nx 1 1 0\n", "v.txt")
    lab("load pairs q.txt")
    lab("load vectors v.txt --name v")
    assert lab("run analogies").count("--fold-case --replace") == 1
    lab("load pairs q.txt --fold-case --replace")
    assert "--fold-case" not in lab("run analogies")
    ranks = "SELECT rank FROM analogy_ranks WHERE pair_set = 'capitals' AND method = '3cosadd'"
    assert lab.rows(ranks) == [(1,)]
