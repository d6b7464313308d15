"""What a model in context is given to read, and what is refused. None of this needs torch."""

import hashlib
import random
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

import kotokura
from kotokura import KotokuraError
from kotokura.etl.vectors import excerpts, pretrained


@pytest.fixture
def corpus(warehouse, file):
    def load(lines, **options):
        options = options or {"tokenized": True}
        kotokura.load_corpus(warehouse, file("\n".join(lines), "a.txt"), **options)
        return warehouse

    return load


def read(warehouse, word, sentences=5, seed=1, commonest=10_000):
    """The word's excerpts, with the word in brackets."""
    words = excerpts.vocabulary(warehouse, commonest).words
    return {
        f"{text[: each.start]}[{text[each.start : each.end]}]{text[each.end :]}"
        for text, readings in excerpts.sample(warehouse, words, sentences, seed).items()
        for each in readings
        if each.word == word
    }


def numbered(first, last):
    return " ".join(f"w{n}" for n in range(first, last + 1))


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_each_word_takes_its_first_sentences_in_one_shuffle(corpus, seed):
    choose = random.Random(1)
    lines = [["so", *choose.sample(numbered(1, 40).split(), 6)] for _ in range(200)]
    warehouse = corpus(map(" ".join, lines))
    ids = warehouse.column("SELECT sentence_id FROM sentences ORDER BY sentence_id")
    shuffled = sorted(
        zip(ids, lines, strict=True),
        key=lambda each: hashlib.md5(f"{seed}:{each[0]}".encode()).hexdigest(),
    )
    for commonest in (3, 41):
        words = excerpts.vocabulary(warehouse, commonest).words
        found = excerpts.sample(warehouse, words, 3, seed).values()
        assert {(each.word, each.sentence_id) for of_text in found for each in of_text} == {
            (word, sentence_id)
            for word in words.values()
            for sentence_id in [number for number, line in shuffled if word in line][:3]
        }


@pytest.mark.parametrize("seed", range(4))
def test_whole_sentences_come_first_and_their_first_word_last(corpus, seed):
    long = f"{numbered(1, 40)} go {numbered(41, 80)}"
    warehouse = corpus(
        ["go on with it now", "we go", long, "so we go and go", f"{numbered(1, 29)} go"]
    )
    whole = {"so we [go] and go", f"{numbered(1, 29)} [go]"}
    others = {"we [go]", f"{numbered(26, 40)} [go] {numbered(41, 54)}"}
    assert read(warehouse, "go", 2, seed) == whole
    assert read(warehouse, "go", 4, seed) == whole | others
    assert read(warehouse, "go", 9, seed) == whole | others | {"[go] on with it now"}


def test_a_window_at_the_end_of_a_sentence_is_as_long(corpus):
    warehouse = corpus([f"go {numbered(1, 50)} go stop"])
    assert read(warehouse, "go") == {f"{numbered(23, 50)} [go] stop"}


def test_english_keeps_its_capitals_spaces_and_contractions(corpus):
    warehouse = corpus(["We didn't go (to Rome), you see.", "They do NOT go there."], language="en")
    assert read(warehouse, "not go") == {
        "We did[n't go] (to Rome), you see.",
        "They do [NOT go] there.",
    }
    assert read(warehouse, "rome") == {"We didn't go (to [Rome]), you see."}


def test_a_released_corpus_has_no_spaces(corpus):
    warehouse = corpus(["猫は New York へ行かない。"], language="ja")
    assert read(warehouse, "行かない") == {"猫は New York へ[行かない]。"}
    warehouse.connection.execute("UPDATE sentences SET text = NULL, widths = NULL")
    assert read(warehouse, "行かない") == {"猫はNewYorkへ[行かない]。"}


def words_read(warehouse, commonest):
    return list(excerpts.vocabulary(warehouse, commonest).words.values())


def test_the_commonest_words_are_of_the_pairs_parts_of_speech(corpus, file):
    lines = ["猫が走る。"] * 4 + ["猫が泳ぐ。"] * 3 + ["歩く。", "歩かない。", "赤い。"]
    warehouse = corpus(lines, language="ja")
    assert words_read(warehouse, 3) == ["。", "が", "猫"]
    kotokura.load_pairs(warehouse, file("word,answer\n歩く,歩かない\n飛ぶ,飛ばない\n"))
    assert words_read(warehouse, 1) == ["走る", "歩かない", "歩く"]
    assert words_read(warehouse, 99) == ["走る", "泳ぐ", "歩かない", "歩く"]
    assert excerpts.vocabulary(warehouse, 1).absent == ["飛ばない", "飛ぶ"]


def test_one_noun_among_many_verbs_brings_no_other_nouns(corpus, file):
    verbs = ["歩く", "走る", "泳ぐ", "飛ぶ", "読む", "書く", "話す", "待つ", "笑う", "泣く", "眠る"]
    warehouse = corpus([*(f"猫が{verb}。" for verb in verbs), "犬。"], language="ja")
    rows = zip(verbs[::2], [*verbs[1::2], "犬"], strict=True)
    kotokura.load_pairs(warehouse, file("word,answer\n" + "\n".join(map(",".join, rows))))
    assert set(words_read(warehouse, 99)) == {*verbs, "犬"}


def test_untagged_words_and_a_studys_words_in_any_case(corpus, file):
    warehouse = corpus(["the cat and the dog go", "the bird went"])
    kotokura.load_pairs(warehouse, file("word,answer\ngo,went\nsee,saw\n"))
    answers = file("subject,cue,response\n1,Cat,DOG\n2,Cat,mouse\n", "pets.csv")
    kotokura.load_recollection(warehouse, answers, study="pets", relation="association")
    assert words_read(warehouse, 1) == ["the", "cat", "dog", "go", "went"]
    assert excerpts.vocabulary(warehouse, 1).absent == ["mouse", "saw", "see"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("lab/model --in-context", "no corpus whose sentences"),
        ("a.vec --in-context", "needs a model's folder or hub name"),
        ("gpt2 --in-context", "A name on the hub has two parts"),
        ("lab/model --layer 2", "--layer needs --in-context"),
        ("lab/model --sentences 2", "--sentences needs --in-context"),
        ("lab/model --in-context --layer last", "give a number from 0, or all"),
        ("lab/model --in-context --layer -1", "give a number from 0, or all"),
        ("lab/model --in-context --prompt x", "--prompt does not go with --in-context"),
        ("a.vec --prompt x", "--prompt is for sentence models"),
    ],
)
def test_mistakes_get_one_message(lab, file, arguments, message):
    file("a 1 0\n", "a.vec")
    assert message in lab(f"load vectors {arguments} --name m", fails=True)


@pytest.mark.parametrize(
    ("in_context", "installed", "message"),
    [
        (True, {}, r"needs torch\. .* pip install '\.\[sentence\]'"),
        (False, {}, r"needs torch\. .* pip install '\.\[sentence\]'"),
        (True, {"torch": "2.9.1+cpu"}, r"needs torch 2\.10 or later"),
        (
            False,
            {"torch": "2.10.0", "transformers": "5.10.0", "sentence-transformers": "5.7.0"},
            r"needs sentence-transformers 6\.0 or later, since 5\.7\.0 could run code",
        ),
    ],
)
def test_a_missing_or_unsafe_library(corpus, monkeypatch, in_context, installed, message):
    def version(library):
        if library not in installed:
            raise metadata.PackageNotFoundError(library)
        return installed[library]

    warehouse = corpus(["go on go on"] * 3)
    monkeypatch.setattr(metadata, "version", version)
    with pytest.raises(KotokuraError, match=message):
        kotokura.load_vectors(warehouse, "lab/model", name="m", in_context=in_context)


def test_the_extra_installs_what_is_required():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    assert set(project["optional-dependencies"]["sentence"]) == {
        f"{library}>={major}.{minor}" for library, (major, minor) in pretrained.OLDEST.items()
    }
