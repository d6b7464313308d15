"""English sentences, words and pairs. All text here is generated."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.corpus.spans import written
from kotokura.etl.corpus.tokenizer import Batch, tokenize
from kotokura.etl.languages.english.sentences import cleaned
from tests.etl.corpus.texts import ENGLISH_STORY

EN = "--language en"


def read(passage):
    """For each sentence, its words and how each was written."""
    result = tokenize(Batch([(1, "test", "none", passage)], settings=CorpusSettings(language="en")))
    spelled = [each.partition("\t")[0] for each in result.analyses.to_pylist()]
    for places, row in zip(result.sentences.to_pylist(), result.columns.to_pylist(), strict=True):
        words = [spelled[at] for at in places]
        text, spans = written(words, row["text"], row["widths"])
        yield words, [text[start:end] for start, end in spans]


def words(passage):
    return ["/".join(each) for each, _ in read(passage)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They do not go.", "they/do/not go/."),
        ("She doesn't know", "she/does/not know"),
        ("She DOESN’T KNOW", "she/does/not know"),
        ("I do n't know", "i/do/not know"),
        ("We won't go, can't stay, shan't try", "we/will/not go/,/can/not stay/,/shall/not try"),
        ("It cannot be", "it/can/not be"),
        ("I'll not go", "i/'ll/not go"),
        ("It does not necessarily mean", "it/does/not/necessarily/mean"),
        ("He did not even try", "he/did/not/even/try"),
        ("It is not work", "it/is/not/work"),
        ("To be or not to be", "to/be/or/not/to/be"),
        ("Those who did not died", "those/who/did/not/died"),
        ("Did he not go?", "did/he/not/go/?"),
        ("They do not, go on", "they/do/not/,/go/on"),
        ("It ain't so", "it/ain't/so"),
        ("The cat's well-known (U.S.) fee", "the/cat/'s/well-known/(/u.s./)/fee"),
        ("It is: $1,000.50", "it/is/:/$/1,000.50"),
        ("'Go,' I'd've said -- _not_ o'clock", "'/go/,/'/i/'d/'ve/said/--/not/o'clock"),
        ("I did _not like_ it, *didn't* **go**", "i/did/not like/it/,/did/not go"),
        ("a_b is 5*3 _", "a/_/b/is/5/*/3/_"),
        ("I can´t go, don`t want, DOESNʼT work", "i/can/not go/,/do/not want/,/does/not work"),
        ("I dont know, Didnt like, as is my wont", "i/do/not know/,/did/not like/,/as/is/my/wont"),
        ("A cafe\u0301 in İzmir\u00a0ﬁts", "a/café/in/i̇zmir/fits"),
    ],
)  # fmt: skip
def test_words(text, expected):
    assert words(text) == [expected]


@pytest.mark.parametrize("text", ["They do not\nGo home", "They do\nNot go"])
def test_a_negation_does_not_cross_a_sentence(text):
    assert "not go" not in "/".join(words(text))


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. J. R. Cat met Mrs. Dog in St. Ives.", "They left!", '"Why?" she asked.'],
        ['He said "No."', "She took No. 5 (c. 1900) for approx. ten days.", "2 more came."],
        ["He said no.", "She joined the U.S. Army, e.g. The Rifles."],
        ["It ended World War I.", "The rest lived in the U.S.", "They pay 3.5 pence."],
        ["So am I.", "Let us ask I. M. Cat for plan B.", "Then we go."],
        ['"Did you see him?" Holmes asked.', '"Go!"', "He said it twice."],
        ["the cat sat.", "the dog ran."],
    ],
)
def test_sentences(expected):
    found = ["".join(parts) for _, parts in read(" ".join(expected))]
    assert found == ["".join(each.split()) for each in expected]


def test_each_word_is_found_where_it_was_written():
    [(_, parts)] = read("  İt  WON’T go,\tand cannot   stay. ")
    assert parts == ["İt", "WO", "N’T go", ",", "and", "can", "not   stay", "."]


PIECES = [
    "do",
    "Can",
    "wo",
    "not",
    "n't",
    "’s",
    "go",
    " ",
    " ",
    ".",
    "\n",
    "-",
    "İ",
    "_",
    "nt",
    "猫",
    "1",
    "'",
]


@given(st.lists(st.one_of(st.sampled_from(PIECES), st.text(max_size=2))).map("".join))
@settings(deadline=None, derandomize=True)
def test_no_character_is_lost_or_taken_twice(passage):
    parts = [part for _, each in read(passage) for part in each]
    assert "".join("".join(parts).split()) == "".join(cleaned(passage).split())


@pytest.mark.parametrize("width", [40, 72])
def test_wrapped_text_gives_the_same_sentences(load, width):
    expected = load(ENGLISH_STORY, options=EN)
    assert any("not go" in each for each in expected)
    wrapped = "\n\n".join(textwrap.fill(each, width) for each in ENGLISH_STORY.splitlines())
    assert load(wrapped, options=EN) == expected
    assert load(wrapped, options=f"{EN} --lines join") == expected
    assert len(load(wrapped, options=f"{EN} --lines keep")) > len(expected)


@pytest.mark.parametrize(
    "lines",
    [
        ["the cat does not go to the old red barn", "the dog does not go to the new red barn"] * 3,
        ["The cat, they say, will never leave the barn", "And yet the dog will wait by it"] * 3,
    ],
)  # fmt: skip
def test_verse_and_lists_stay_apart(load, lines):
    assert len(load("\n".join(lines), options=EN)) == len(lines)


CONLLU = "".join(
    f"{number}\t{form}\t_\tX\t_\t_\t0\tdep\t_\t_\n"
    for number, form in enumerate(["In", "1990", "cafés", "did", "n't", "open", "."], 1)
)
FORMATS = {
    "a.conllu": CONLLU,
    "tags.txt": "In_ADP 1990_NUM cafés_NOUN did_AUX n't_PART open_VERB ._PUNCT\n",
    "a.mrg": "(S (IN In) (CD 1990) (NNS cafés) (VBD did) (RB n't) (VB open) (. .))\n",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\nIn 1990 cafés\ndidn't open.\n",
    "wiki.txt": "In [[1990]] [[Café|cafés]] did{{cite|a}} not open.[[File:a.jpg|thumb|A door]]\n",
    "a.csv": 'id,text\n1,"In 1990 cafés didn’t open."\n',
}


@pytest.mark.parametrize("name", FORMATS)
def test_annotated_english_keeps_its_spaces(load, name):
    assert load(FORMATS[name], name, EN) == ["in 1990 cafés did not open ."]


def test_a_possessive_after_italics_keeps_its_apostrophe(load):
    text = "''Nature'''s and ''Time''{{'}}s '''cat'''s met ''Life''{{'s}}."
    found = load(text, options=f"{EN} --markup wikitext")
    assert found == ["nature 's and time 's cats met life 's ."]


def test_pairs_are_the_commonest_negations(lab, file):
    counts = {
        "We go": 9, "We do not go": 7, "We work": 30, "We can't work": 5, "We know": 5,
        "We didn't know": 8, "We matter": 4, "It does not matter": 9, "The state": 40,
        "It is even": 9, "We did not even try": 9,
    }  # fmt: skip
    file("".join(f"{sentence}.\n" * count for sentence, count in counts.items()), "a.txt")
    pairs = "SELECT word, answer FROM word_pairs ORDER BY pair_id"
    passed_over = "SELECT word, reason FROM passed_over ORDER BY word_rank"
    lab(f"load corpus a.txt {EN}")
    assert lab.rows(pairs) == [("know", "not know"), ("go", "not go"), ("work", "not work")]
    assert lab.rows(passed_over) == [("matter", "matter occurs fewer than 5 times")]
    assert lab.rows("SELECT language FROM corpora") == [("en",)]
    assert "older" not in lab("status")
    lab(f"load corpus a.txt {EN} --rank-by word --replace")
    assert [word for word, _ in lab.rows(pairs)] == ["work", "go", "know"]
    assert lab.rows(passed_over)[0] == ("state", "this form of it does not occur")


def test_another_form_is_no_other_spelling(lab, file):
    """`came` has the lemma and the last letter of `come`, as two spellings have in Japanese."""
    file("We come. We came. We do not come. We go. We do not go.\n" * 5, "a.txt")
    file("come 1 0 0\ncame 1 0 1\nnot come 0 1 0\ngo 0 -1 0\nnot go 0 -1 0.1\n", "a.vec")
    lab(f"load corpus a.txt {EN}")
    lab("load vectors a.vec --name m")
    lab("run analogies")
    assert lab.rows(
        "SELECT wrong_answer, miss FROM wrong_answers WHERE word = 'come' AND method = '3cosadd'"
    ) == [("came", "another form")]


def test_words_to_keep_are_refused(lab, file):
    file("cat", "a.txt")
    assert "only for Japanese" in lab(f"load corpus a.txt {EN} --keep-words a.txt", fails=True)


def test_a_short_file_from_windows_is_not_taken_for_japanese(load):
    assert load("I don’t know.", options=EN, encoding="cp1252") == ["i do not know ."]


def test_the_advice_for_a_table_leaves_out_its_header(lab, file, load):
    table = "id,name,review\n1,Zoë,It did not work.\n"
    file(table, "a.csv")
    assert "its header: --text-column review" in lab(f"load corpus a.csv {EN}", fails=True)
    assert load(table, "a.csv", f"{EN} --text-column review") == ["it did not work ."]


def test_exported_vectors_load_back_with_their_spaces(lab, file):
    file("We go. We do not go.\n" * 5, "a.txt")
    file("go 1 0\nnot go 0 1\nnew_york 1 1\n", "a.vec")
    lab(f"load corpus a.txt {EN}")
    lab("load vectors a.vec --name a")
    lab("export --model a --to b.vec")
    assert "such as not_go" in lab("load vectors b.vec --name b")
    assert lab.rows("SELECT word FROM vectors WHERE model = 'b' ORDER BY position") == [
        ("go",),
        ("not go",),
        ("new_york",),
    ]
