"""Which occurrences go into which arm, against plain loops over the sentences."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from kotokura.etl.corpus.load import load_text
from kotokura.etl.experiments import designs
from kotokura.etl.experiments.likeness import likeness
from kotokura.etl.experiments.occurrences import Occurrences, read_occurrences
from kotokura.etl.experiments.phrases import Phrases
from kotokura.etl.experiments.plans import plans
from kotokura.etl.vectors.relabelling import relabelled
from kotokura.etl.vectors.training_text import read_training_text
from kotokura.warehouse import KotokuraError
from tests.samples import sentences

PAIR = designs.Pair(1, "cat", "dog")


@pytest.fixture
def corpus(warehouse, file, tmp_path):
    """More sentences than are read at a time, with words too rare for training among them."""
    chance = random.Random(1)
    common = ["cat", "dog", "a", "the", "big", "runs"]

    def word():
        is_rare = chance.random() < 0.01
        return "".join(chance.choices("klmnop", k=7)) if is_rare else chance.choice(common)

    lines = [" ".join(word() for _ in range(chance.randint(1, 4))) + "。" for _ in range(52_001)]
    load_text(warehouse, [file("\n".join(lines), "a.txt")])
    text = read_training_text(warehouse, 5, tmp_path)
    return text, read_occurrences(warehouse, text, ["cat", "dog"], 2)


def test_an_occurrence_has_its_place_and_the_two_words_before_it(warehouse, corpus):
    text, found = corpus
    spelled = dict(warehouse.rows("SELECT word_id, word FROM words")) | {-1: None}
    expected = [
        [None, None, *sentence][at : at + 2]
        for sentence in sentences(warehouse)
        for at, word in enumerate(sentence)
        if word == "cat"
    ]
    assert [[spelled[each] for each in row] for row in found["cat"].before] == expected
    assert any(first not in (None, *text.counts) for first, _ in expected)
    is_cat = text.tokens == list(text.counts).index("cat")
    assert found["cat"].places.tolist() == np.flatnonzero(is_cat).tolist()


@pytest.mark.parametrize("design", [designs.Contexts(), designs.Frequency()], ids=type)
def test_relabelling_changes_only_the_ids_of_the_samples(corpus, design, tmp_path):
    text, found = corpus
    made = list(plans(design, {PAIR: design.words_to_cut(PAIR, text.counts)}, found, range(2)))
    assert len(made) == 2 * design.trainings
    for plan in made:
        with (tmp_path / "relabelled").open("w+b") as file:
            edited = relabelled(text, plan.copies, file)
        names = list(edited.counts)
        originals = np.array([names.index(edited.originals.get(name, name)) for name in names])
        assert (originals[edited.tokens] == text.tokens).all()
        assert np.bincount(edited.tokens).tolist() == list(edited.counts.values())
        for sample, number in zip(plan.samples, plan.copy_numbers, strict=True):
            token = names.index(sample.word) if number is None else len(text.counts) + number
            places = found[sample.word].places[sample.chosen]
            assert sorted(places) == np.flatnonzero(edited.tokens == token).tolist()
    last_samples = [sorted(plan.samples[-1].chosen) for plan in made]
    assert last_samples[-1] != last_samples[design.trainings - 1]


def made_up(count, seed, kinds=6):
    return Occurrences(
        np.arange(count), np.random.default_rng(seed).integers(-1, kinds, (count, 2))
    )


def test_likeness_is_a_sum_of_three_log_ratios():
    own, partner = made_up(50, 1), made_up(31, 2, kinds=4)
    expected = np.zeros(50)
    for columns in ([0], [1], [0, 1]):
        ours, theirs = ([tuple(row) for row in each.before[:, columns]] for each in (own, partner))
        for at, context in enumerate(ours):
            own_share = (ours[:at] + ours[at + 1 :]).count(context) / 49
            expected[at] += math.log((theirs.count(context) / 31 + 1 / 31) / (own_share + 1 / 31))
    assert likeness(own, partner) == pytest.approx(expected)


def test_all_halves_of_a_word_are_equally_large_and_alike_has_the_partners_contexts():
    found = {"cat": made_up(101, 1), "dog": made_up(40, 2, kinds=3)}
    by_likeness, at_random = designs.Contexts().cut(PAIR, found, np.random.default_rng(1))
    sizes = Counter((each.word, len(each.chosen)) for each in by_likeness + at_random)
    assert sizes == {("cat", 50): 4, ("dog", 20): 4}
    alike, unlike = (likeness(found["cat"], found["dog"])[each.chosen] for each in by_likeness[:2])
    assert alike.min() >= unlike.max() and alike.mean() > unlike.mean()


@pytest.mark.parametrize(
    ("count", "sizes"),
    [
        (30, {"10": 10, "rest": 20}),
        (99, {"10": 10, "rest": 89}),
        (100, {"10": 10, "30": 30, "rest": 60}),
        (340, {"10": 10, "30": 30, "100": 100, "rest": 200}),
    ],
)
def test_an_answer_gives_the_samples_that_its_count_allows(count, sizes):
    [samples] = designs.Frequency().cut(PAIR, {"dog": made_up(count, 1)}, np.random.default_rng(1))
    assert {each.arm: len(each.chosen) for each in samples} == sizes
    assert sorted(np.concatenate([each.chosen for each in samples])) == list(range(count))
    assert not designs.Frequency().words_to_cut(PAIR, {"cat": 1000, "dog": 29})


USES = [
    "行かなければならない",
    "見てはならない",
    "全てはならない",
    "水ではならない",
    "金にならない",
    "ならない",
]


@pytest.fixture
def matched(warehouse, file, tmp_path):
    load_text(warehouse, [file("。".join(USES), "a.txt")])
    text = read_training_text(warehouse, 1, tmp_path)

    def match(*contexts):
        phrases = Phrases(warehouse, "ならない", contexts)
        found = read_occurrences(warehouse, text, ["ならない"], phrases.most_words)
        return np.flatnonzero(phrases.precede(found["ならない"])).tolist()

    return match


def test_a_context_is_the_text_before_the_word(matched):
    assert matched("ば") == matched("なければ") == matched("行かなければ") == [0]
    assert matched("ては") == matched("て は") == matched("て　は") == [1]
    assert matched("ば", "は") == [0, 1, 2, 3]
    with pytest.raises(KotokuraError, match=r"never follows を. Its commonest.*金に"):
        matched("ば", "を")
    assert matched("(start)", "(start) 金 に") == [4, 5]
    with pytest.raises(KotokuraError, match="without commas"):
        matched("ば,ては")
    with pytest.raises(KotokuraError, match="--after needs"):
        matched(" ")
