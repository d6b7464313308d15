"""Each view and macro against a plain count over the same sentences."""

import math
import random
from collections import Counter

import pytest
from scipy.stats import chi2_contingency

from kotokura.etl import pipeline
from kotokura.etl.corpus.settings import Corpus
from kotokura.etl.example.text import generate_text
from tests.samples import add_pairs, sentences


@pytest.fixture
def text(warehouse, file):
    pipeline.load_corpus(
        warehouse, Corpus([file("\n".join(generate_text().sentences[:9000]), "a.txt")])
    )
    return sentences(warehouse)


def contexts(text, word, before=2, after=0):
    found = Counter()
    for sentence in text:
        padded = [None] * before + sentence + [None] * after
        for at in (at for at, each in enumerate(sentence) if each == word):
            found[
                (*padded[at : at + before], *padded[at + before + 1 : at + before + 1 + after])
            ] += 1
    return found


def overlap(one, other):
    return sum(min(one[key] / one.total(), other[key] / other.total()) for key in one)


def test_frequencies_and_their_ranks(warehouse, text):
    counts = Counter(word for sentence in text for word in sentence)
    expected = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    assert (
        warehouse.rows("SELECT word, occurrences FROM word_frequencies ORDER BY rank") == expected
    )
    rows = warehouse.records("FROM pair_frequencies WHERE pair_set = 'negation' ORDER BY pair_id")
    for side in ("word", "answer"):
        ranked = sorted(rows, key=lambda row, side=side: -counts[row[side]])
        assert [(row[f"{side}_rank"], row[f"{side}_occurrences"]) for row in ranked] == [
            (rank, counts[row[side]]) for rank, row in enumerate(ranked, 1)
        ]
    assert warehouse.rows("SELECT sentences, words FROM corpora") == [(len(text), counts.total())]


@pytest.mark.parametrize("word", ["彼", "は", "書く"])
def test_contexts_and_their_probabilities(warehouse, text, word):
    expected = contexts(text, word)
    rows = warehouse.rows(
        "SELECT first_word, second_word, occurrences, probability FROM context_probabilities"
        " WHERE word = ?",
        [word],
    )
    assert {row[:2]: row[2:] for row in rows} == {
        key: (n, n / expected.total()) for key, n in expected.items()
    }


def test_intersections_for_pairs_and_for_any_window(warehouse, text):
    rows = warehouse.rows(
        "SELECT word, answer, intersection FROM histogram_intersections"
        " WHERE pair_set = 'negation' ORDER BY pair_id"
    )
    assert len(rows) > 40
    for word, answer, found in rows:
        assert found == pytest.approx(overlap(contexts(text, word), contexts(text, answer)))
    for before, after in ((1, 0), (3, 1), (0, 2)):
        [(*_, found)] = warehouse.rows(
            f"FROM intersection('彼', '父', words_before := {before}, words_after := {after})"
        )
        assert found == pytest.approx(
            overlap(*(contexts(text, each, before, after) for each in "彼父"))
        )


def test_compared_contexts_split_into_shared_and_own(warehouse, text):
    word, answer = warehouse.rows("SELECT word, answer FROM word_pairs ORDER BY pair_id")[0]
    one, other = contexts(text, word), contexts(text, answer)
    rows = warehouse.rows(
        "SELECT side, first_word, second_word FROM compared_contexts('word_pairs', most := 999)"
        " WHERE answer = ?",
        [answer],
    )
    sides = {"shared": one.keys() & other, "word": one.keys() - other, "answer": other.keys() - one}
    assert set(rows) == {(side, *key) for side, keys in sides.items() for key in keys}


def test_concordance_and_collocations(warehouse, text):
    holding = [(sentence, sentence.index("書く")) for sentence in text if "書く" in sentence]
    assert warehouse.rows(
        "SELECT left_context, right_context FROM concordance('書く', width := 2, most := 3)"
    ) == [(" ".join(sentence[at - 2 : at]), "。") for sentence, at in holding[:3]]
    counts = Counter(word for sentence in text for word in sentence)
    near = Counter(word for sentence, at in holding for word in sentence[at - 2 : at])
    [row] = warehouse.records("FROM collocations('書く', words_after := 0) WHERE collocate = 'を'")
    both, rest = near["を"], counts.total() - near.total()
    table = [[both, near.total() - both], [counts["を"] - both, rest - counts["を"] + both]]
    assert row["pmi"] == pytest.approx(
        math.log2(both / near.total() / (counts["を"] / counts.total()))
    )
    assert row["log_likelihood"] == pytest.approx(
        chi2_contingency(table, False, "log-likelihood")[0]
    )
    assert row["log_dice"] == pytest.approx(
        14 + math.log2(2 * both / (counts["書く"] + counts["を"]))
    )


def test_matching_frequency_removes_the_bias_against_rare_words(warehouse, file):
    """All verbs but the last draw their contexts from one distribution."""
    chance, verbs = random.Random(1), {"書く": 4000, "書かない": 100, "読む": 4000, "読まない": 100}
    lines = [
        f"{chance.randrange(300) + 300 * (verb == '読まない')}を{verb}"
        for verb, n in verbs.items()
        for _ in range(n)
    ]
    pipeline.load_corpus(warehouse, Corpus([file("\n".join(lines), "a.txt")]))
    plain = dict(warehouse.rows("SELECT word, intersection FROM histogram_intersections"))
    rows = {row["word"]: row for row in warehouse.records("FROM matched_intersections")}
    # Two samples of 100 from 300 equally likely contexts overlap by about 0.25.
    assert plain["書く"] < 0.35
    assert (rows["書く"]["sample_size"], rows["書く"]["ceiling"]) == (
        100,
        pytest.approx(0.25, abs=0.09),
    )
    assert rows["書く"]["share_of_ceiling"] == pytest.approx(1, abs=0.4)
    assert rows["読む"]["share_of_ceiling"] == 0


def test_two_words_that_occur_once_are_too_rare_to_sample(warehouse, file):
    pipeline.load_corpus(warehouse, Corpus([file("犬が走る。猫が走る。鳥が走る。", "a.txt")]))
    add_pairs(warehouse, "p", [("犬", "猫"), ("鳥", "走る")])
    assert warehouse.rows(
        "SELECT word, sample_size FROM matched_intersections WHERE pair_set = 'p'"
    ) == [("鳥", 1)]
