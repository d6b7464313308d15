"""Tokenized text and CoNLL-U, in any language; and the text that is stored with the words."""

import lzma

import pytest

from kotokura.etl.corpus.spans import written
from tests.etl.corpus.texts import ENGLISH_STORY, STORY


def conllu(*lines):
    """Each line is an id, a form, and perhaps a lemma, a part of speech and `MISC`."""
    rows = [[*line.split("|"), "_", "_", "_"][:5] for line in lines]
    return "".join("{}\t{}\t{}\t{}\t_\t_\t_\t_\t_\t{}\n".format(*row) for row in rows) + "\n"


FRENCH = "# newdoc id = un\n# text = Il vient du port.\n" + conllu(
    "1|Il|il|PRON", "2|vient|venir|VERB", "2.1|vient", "3-4|du", "3|de|de|ADP", "4|le|le|DET",
    "5|port|port|NOUN|SpaceAfter=No", "6|.|.|PUNCT",
) + "# newdoc id = deux\n" + conllu("1|10 000", "2-3|l'an", "2|l'", "3|an", "4|#")  # fmt: skip


def stored(lab):
    """For each sentence: its text, its words, and how each was written."""
    spelled = dict(lab.rows("SELECT word_id, word FROM words"))
    found = []
    for ids, *rest in lab.rows("SELECT word_ids, text, widths FROM sentences ORDER BY sentence_id"):
        words = [spelled[each] for each in ids]
        text, spans = written(words, *rest)
        found.append((text, words, [text[start:end] for start, end in spans]))
    return found


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (FRENCH, ""),
        (FRENCH, "--tokenized --markup tags"),
        ("\ufeff" + FRENCH.replace("\n", "\r\n"), ""),
        (FRENCH.rstrip(), ""),
    ],
)
def test_conllu_gives_its_own_words(lab, load, content, options):
    load(content, "a.conllu", options)
    assert "word for word" in load.said and "load pairs" in load.said
    assert "Warning" not in load.said
    assert stored(lab) == [
        (
            "Il vient du port.",
            ["Il", "vient", "de", "le", "port", "."],
            ["Il", "vient", "du", "du", "port", "."],
        ),
        ("10 000 l'an #", ["10 000", "l'", "an", "#"], ["10 000", "l'", "an", "#"]),
    ]
    assert load.titles() == ["un", "deux"]
    assert lab.rows("SELECT word, pos, base FROM tokens WHERE word IN ('vient', 'an')") == [
        ("vient", "VERB", "venir"),
        ("an", "", "an"),
    ]
    assert lab.rows("SELECT language FROM corpora") == [("und",)]


def test_japanese_conllu_is_taken_word_for_word_only_if_asked(load):
    content = conllu(*(f"{at}|{word}" for at, word in enumerate(["猫", "が", "走ら", "ない"], 1)))
    assert load(content, "a.conllu") == ["猫 が 走らない"]
    assert load(content, "a.conllu", "--tokenized") == ["猫 が 走ら ない"]


@pytest.mark.parametrize(
    ("line", "cause"), [("7\tmot\t_\n", "ten fields"), (conllu("x-y|mot"), "start with an id")]
)
def test_a_broken_line_of_conllu_is_shown(lab, file, line, cause):
    file(FRENCH + line, "a.conllu")
    assert cause in lab("load corpus a.conllu", fails=True)


def test_conllu_is_not_mixed_with_text_for_mecab(lab, file):
    file(FRENCH, "texts/a.conllu")
    file("Il part .\n", "texts/b.txt")
    assert "b.txt would be tokenized as Japanese" in lab("load corpus texts", fails=True)
    lab("load corpus texts --tokenized")
    assert [text for text, *_ in stored(lab)] == ["Il vient du port.", "10 000 l'an #", "Il part ."]


def test_a_treebank_is_read_word_for_word(lab, real_data):
    path = real_data / "corpora/formats/conllu/en_ewt-ud-dev.conllu.xz"
    lab(f"load corpus {path}")
    blocks = lzma.decompress(path.read_bytes()).decode().strip().split("\n\n")
    rows = [[line.split("\t") for line in block.split("\n")] for block in blocks]
    expected = [[row[1] for row in each if row[0].isdecimal()] for each in rows]
    assert [words for _, words, _ in stored(lab)] == expected


@pytest.mark.parametrize(
    "line",
    [
        "Die Maße , die Masse . Er geht nicht !",
        "نمی\u200cروم به خانه",
        "น้ำ ไม่ ร้อน",
        "猫 が 走ら ない 。 ｶﾞ ½",
        "[[ a ]] {{ b | c }} don't 猫《ねこ》",
    ],
)
def test_tokenized_text_is_not_changed(load, line):
    assert load(f"{line}\n \n{line}\n", options="--tokenized") == [line, line]
    assert "Warning" not in load.said


def test_tokenized_text_as_people_save_it(load):
    content = "\ufeffle  cafe\u0301\u3000noir \r\n\r\n\til\u200b part\r\n"
    assert load(content, options="--tokenized") == ["le café noir", "il part"]


def test_an_analysers_words_are_kept(load):
    content = "Кошка_NOUN не_PART спит_VERB\nСобака_NOUN не_PART ест_VERB\n"
    assert load(content, options="--tokenized") == ["Кошка не спит", "Собака не ест"]


def test_japanese_keeps_its_spaces(lab, load):
    load("New York へ 行かない。猫が走る。")
    assert [(text, parts) for text, _, parts in stored(lab)] == [
        ("New York へ 行かない。", ["New", "York", "へ", "行かない", "。"]),
        ("猫が走る。", ["猫", "が", "走る", "。"]),
    ]


GERMAN = "Die Katze läuft am Morgen nicht in den Garten, weil es so kalt ist.\n" * 9


@pytest.mark.parametrize(
    ("text", "options", "said", "advice"),
    [
        (ENGLISH_STORY, "", "not look like Japanese", "like English, which needs --language en"),
        (STORY, "--language en", "not look like English", "Japanese, which needs --language ja"),
        (GERMAN, "", "not look like Japanese", "needs CoNLL-U, or --tokenized"),
        (GERMAN, "--language en", "not look like English", "needs CoNLL-U, or --tokenized"),
        (STORY, "--tokenized", "not look tokenized", "leave out --tokenized if it is Japanese"),
        ("猫不跑。\n狗在散步。\n", "--tokenized", "not look tokenized", "spaces between its words"),
    ],
)
def test_the_wrong_language_is_named(lab, load, text, options, said, advice):
    load(text, options=options)
    refusal = lab(f"build a.txt --db b --threads 1 {options}", fails=True)
    for printed in (load.said, refusal):
        assert said in printed and advice in printed
    assert "Load more text" not in refusal


def test_english_is_not_warned_of(load):
    load(ENGLISH_STORY, options="--language en")
    assert "Warning" not in load.said


def test_a_language_without_rules_is_told_what_to_do(lab, file):
    file(GERMAN, "a.txt")
    assert "--tokenized" in lab("load corpus a.txt --language de", fails=True)
