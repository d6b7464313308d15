"""The gain, the placebo and the geometry, on models whose offsets work or do not."""

import itertools

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import kotokura
from kotokura.etl.vectors.storing import unit
from tests.samples import add_model, add_pairs

PAIRS = 40
WORDS = [f"{side}{n}" for side in "wax" for n in range(PAIRS)]


def ask(warehouse, answers, words=None, distractors=None):
    """The words w0, w1, ... with the answers a0, a1, ... and the distractors x0, x1, ..."""
    matrix = np.vstack([words, answers, distractors])
    add_model(warehouse, "m", WORDS, matrix)
    add_pairs(warehouse, "p", zip(WORDS[:PAIRS], WORDS[PAIRS : 2 * PAIRS], strict=True))
    kotokura.run_analogies(warehouse)
    return {each.test_number: each for each in kotokura.findings(warehouse)}


@pytest.fixture
def noise():
    random = np.random.default_rng(1)
    return lambda size=1.0: size * unit(random.normal(size=(PAIRS, 100)))


def test_an_offset_that_works_has_a_gain_and_its_placebo_has_none(warehouse, noise):
    words = noise()
    found = ask(warehouse, words + noise()[0], words, words + noise(0.6))
    assert (found[0].verdict, found[0].caveat) == ("supported", None)
    assert found[0].estimate == pytest.approx(0.5, abs=0.02)
    assert abs(found[0].placebo) < 0.05 and found[0].placebo_verdict != "supported"
    assert kotokura.findings(warehouse).sections[0].summary[0].startswith("The offset adds 0.")


def test_where_answers_only_lie_near_their_words_that_is_said_first(warehouse, noise):
    words = noise()
    distances = np.where(np.arange(PAIRS) % 2, 0.2, 30)[:, None]
    found = ask(warehouse, words + distances * noise(), words, words + noise(0.6))
    assert found[0].verdict != "supported"
    spread = found[1]
    assert (spread.verdict, spread.placebo_verdict) == ("supported", "supported")
    assert spread.caveat == "the offset shows no gain"
    text = " ".join(str(kotokura.findings(warehouse)).split())
    assert text.startswith(("m on p The offset adds nothing", "m on p The offset does harm"))
    assert "The placebo, with random offsets, passes 1 test too" in text


def test_the_gain_needs_ten_pairs_that_the_model_has(warehouse, noise):
    words = noise()
    add_model(warehouse, "m", WORDS, np.vstack([words, words + noise()[0], words + noise(0.6)]))
    for known in (9, 10):
        pairs = [(f"w{n}", f"a{n}") for n in range(known)]
        add_pairs(warehouse, f"known {known}", [*pairs, ("absent", "missing")])
    kotokura.run_analogies(warehouse)
    assert dict(warehouse.rows("SELECT pair_set, verdict FROM findings WHERE test_number = 0")) == {
        "known 9": "too little data",
        "known 10": "supported",
    }


def test_geometry_is_as_numpy_has_it(warehouse, noise):
    words = 3 * noise()
    answers = words + noise()[0] + noise(2)
    ask(warehouse, answers, words, noise())
    offsets = unit(answers) - unit(words)
    others = unit(offsets.sum(axis=0) - offsets)
    found = warehouse.query("FROM pair_geometry ORDER BY pair_id")
    assert found["cosine"].to_list() == pytest.approx(
        (unit(words) * unit(answers)).sum(1), abs=1e-6
    )
    assert found["alignment"].to_list() == pytest.approx((unit(offsets) * others).sum(1), abs=1e-6)

    def cosines(shift):
        directions = unit(np.roll(unit(answers), shift, axis=0) - unit(words))
        return [one @ other for one, other in itertools.combinations(directions, 2)]

    true, shuffled = cosines(0), np.concatenate([cosines(shift) for shift in range(1, PAIRS)])
    area = roc_auc_score([1] * len(true) + [0] * len(shuffled), [*true, *shuffled])
    [(concentration, consistency)] = warehouse.rows(
        "SELECT concentration, pairing_consistency FROM offset_scores"
    )
    assert concentration == pytest.approx(np.mean(true), abs=1e-5)
    assert area > 0.7 and consistency == pytest.approx(area, abs=0.01)


def test_offsets_between_two_clusters_are_parallel_but_pair_nothing(warehouse, noise):
    ask(warehouse, noise()[0] + noise(), noise()[0] + noise(), noise())
    [row] = warehouse.records("FROM offset_scores")
    assert row["concentration"] > 0.4
    assert row["pairing_consistency"] == pytest.approx(0.5, abs=0.03)


def test_the_test_of_the_smaller_frequency_is_shown_only_where_it_is_another_test(warehouse, file):
    text = "字を書く。本を読む。" * 9 + "字を書かない。本を読まない。" * 6
    kotokura.load_corpus(warehouse, file(text, "a.txt"))
    add_model(warehouse, "m", ["書く", "読む", "書かない", "読まない"], np.eye(4))
    add_pairs(warehouse, "reversed", [("書かない", "書く"), ("読む", "読まない")])
    kotokura.run_analogies(warehouse)
    assert warehouse.rows(
        "SELECT pair_set, count(*) FROM findings WHERE claim_number = 2 GROUP BY 1 ORDER BY 1"
    ) == [("negation", 1), ("reversed", 2)]


def test_the_papers_correlation_is_said_to_be_computed(demo):
    assert demo.rows(
        "SELECT round(published, 3), published_from FROM findings"
        " WHERE pair_set = 'negation' AND published IS NOT NULL"
    ) == [(0.716, "computed from its Table 5")]
