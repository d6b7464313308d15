import random

import numpy as np
import pytest
from scipy import stats

import kotokura
from kotokura.etl import pipeline
from kotokura.etl.corpus.settings import Corpus
from kotokura.etl.example.demo import run_demo
from kotokura.etl.example.text import generate_text
from kotokura.warehouse import KotokuraError
from tests.samples import add_pairs

PLANTED = generate_text()


def mean_score(warehouse, verbs):
    sums = warehouse.rows("SELECT word, as_question FROM score_sums WHERE method = '3cosadd'")
    return np.mean([score for word, score in sums if word in verbs])


def test_the_planted_effects_are_recovered(demo):
    plain = set(demo.column("SELECT word FROM word_pairs")) - PLANTED.rare - PLANTED.idiomatic
    assert mean_score(demo, PLANTED.rare) < 0.7 * mean_score(demo, plain)
    assert mean_score(demo, PLANTED.idiomatic) < 0.7 * mean_score(demo, plain)
    verdicts = demo.column(
        "SELECT verdict FROM findings WHERE study IS NOT NULL OR claim_number > 1"
    )
    assert set(verdicts) == {"supported"}
    for diagnosis, verbs in (
        ("too rare", PLANTED.rare),
        ("used in other contexts", PLANTED.idiomatic),
    ):
        found = demo.column(
            "SELECT word FROM diagnoses WHERE method = '3cosadd' AND diagnosis = ?", [diagnosis]
        )
        assert set(found) <= verbs
        assert len(found) >= len(verbs) / 2


def test_they_vanish_when_not_planted(warehouse, file):
    warehouse.connection.execute("SET threads = 1")
    text = file("\n".join(generate_text(planted=False).sentences), "a.txt")
    pipeline.build(warehouse, Corpus([text]))
    assert min(mean_score(warehouse, PLANTED.rare), mean_score(warehouse, PLANTED.idiomatic)) > 85
    assert "supported" not in warehouse.column(
        "SELECT verdict FROM findings WHERE claim_number > 1"
    )


def test_shared_contexts_help_the_planted_idioms(warehouse, file):
    warehouse.connection.execute("SET threads = 1")
    kotokura.build(warehouse, file("\n".join(PLANTED.sentences), "a.txt"))
    kotokura.run_experiment_contexts(warehouse, seeds=1)
    gains = warehouse.column(
        "SELECT estimate FROM pair_effects WHERE is_decisive AND list_contains(?, word)",
        [list(PLANTED.idiomatic)],
    )
    assert len(gains) == len(PLANTED.idiomatic)
    assert stats.ttest_1samp(gains, 0).confidence_interval().low > 0


def test_they_do_not_help_words_with_the_same_contexts(warehouse, file):
    """Each verb's twin takes a random third of its uses."""
    chance, verbs = random.Random(1), sorted(PLANTED.rare)
    twins = {verb: f"twin{'abcdefgh'[n // 8]}{'abcdefgh'[n % 8]}" for n, verb in enumerate(verbs)}

    def with_twin(sentence):
        verb = next((each for each in verbs if sentence.endswith(f"{each}。")), None)
        is_replaced = verb and chance.random() < 1 / 3
        return f"{sentence.removesuffix(f'{verb}。')}{twins[verb]}。" if is_replaced else sentence

    warehouse.connection.execute("SET threads = 1")
    kotokura.load_corpus(warehouse, file("\n".join(map(with_twin, PLANTED.sentences)), "a.txt"))
    kotokura.train(warehouse)
    add_pairs(warehouse, "twins", twins.items())
    kotokura.run_experiment_contexts(warehouse, pair_set="twins", seeds=1)
    [effect] = warehouse.records("FROM experiment_effects WHERE is_decisive")
    assert effect["pairs"] >= 30 and effect["against_points"] > 0.1
    assert effect["estimate_low"] < 0
    cosines = dict(warehouse.rows("SELECT arm, avg(cosine) FROM experiment_results GROUP BY arm"))
    assert cosines["alike"] < cosines["random"]


def test_the_demo_has_the_papers_size_and_says_that_it_is_generated(demo, demo_file):
    assert demo.rows(
        "SELECT count(DISTINCT stimulus), max(out_of), count(DISTINCT relation) FROM recollections"
    ) == [(200, 100, 3)]
    assert demo.column("SELECT DISTINCT out_of FROM relevancies") == [76]
    for name in ("corpora", "studies", "lexicons", "findings"):
        assert demo.column(f"SELECT DISTINCT is_generated FROM {name}") == [True]
    for suffix in (".txt", ".html"):
        assert "Generated data" in demo_file.with_suffix(suffix).read_text()


def test_the_demo_stays_out_of_a_file_of_real_data(warehouse):
    add_pairs(warehouse, "mine", [("a", "b")])
    with pytest.raises(KotokuraError, match="real data"):
        run_demo(warehouse, print)
