"""Ranking several models among the same words. Expected ranks come from gensim."""

import re

import numpy as np
import pytest
from gensim.models import KeyedVectors

import kotokura
from kotokura.etl.analogy.settings import Method
from kotokura.warehouse import KotokuraError, Warehouse
from tests.samples import add_model, add_pairs

PAIRS = [(f"w{n}", f"w{n + 1}") for n in range(0, 20, 2)]
RUNS = "SELECT model, method, candidates FROM analogy_scores"


def named(numbers):
    return [f"w{n}" for n in numbers]


def add_random(warehouse, name, numbers, seed=1, family=None):
    """The words are stored in a random order. Returns the vectors as gensim's."""
    random = np.random.default_rng(seed)
    words = named(random.permutation(list(numbers)))
    vectors = KeyedVectors(8)
    vectors.add_vectors(words, random.normal(size=(len(words), 8)))
    add_model(warehouse, name, words, vectors.vectors, family)
    return vectors


@pytest.fixture
def two(warehouse):
    """`big` has every word of `small`."""
    add_pairs(warehouse, "p", PAIRS)
    add_random(warehouse, "big", range(200))
    add_random(warehouse, "small", range(50), seed=2)
    return warehouse


@pytest.mark.parametrize("method", ["3cosadd", "3cosmul", "neighbour"])
def test_ranks_are_gensims_among_the_shared_words(warehouse, method):
    add_pairs(warehouse, "p", PAIRS)
    models = {
        "big": add_random(warehouse, "big", range(20_000)),
        "gappy": add_random(warehouse, "gappy", [*range(60), *range(70, 400)], seed=2),
        "small": add_random(warehouse, "small", [*range(100), *range(30_000, 30_005)], seed=3),
    }
    result = kotokura.run_analogies(warehouse, method=method, candidates="small")
    assert result.notes == [
        "90 candidates: the words of small that every asked model has."
        " Of the words of small, big lacks 5, gappy lacks 15."
    ]
    shared = named([*range(60), *range(70, 100)])
    rows = warehouse.records("FROM analogy_details WHERE method = ?", [method])
    assert len(rows) == 3 * (10 if method == "neighbour" else 90)
    few = {name: vectors.vectors_for_all(shared) for name, vectors in models.items()}
    for row in rows:
        vectors = few[row["model"]]
        ask = vectors.most_similar_cosmul if method == "3cosmul" else vectors.most_similar
        positive, negative = ([row["b"], row["c"]], [row["a"]]) if row["a"] else ([row["c"]], [])
        words = [word for word, _ in ask(positive, negative, topn=90)]
        assert (row["candidates"], row["rank"]) == (words[:10], words.index(row["d"]) + 1)
    assert set(warehouse.rows("SELECT candidates, candidate_set FROM analogy_scores")) == {(90, 1)}


def test_every_method_answers_as_a_model_of_only_those_words_would(warehouse):
    add_pairs(warehouse, "p", PAIRS)
    big = add_random(warehouse, "big", range(900))
    words = [word for word in big.index_to_key if int(word[1:]) < 300]
    add_model(warehouse, "cut", words, big[words])
    kotokura.run_analogies(warehouse, model="cut", method=list(Method))
    kotokura.run_analogies(warehouse, model="big", method=list(Method), candidates="cut")
    ranks = (
        "SELECT method, question_id, rank, honest_rank, candidates FROM analogy_ranks"
        " WHERE model = ? ORDER BY ALL"
    )
    assert warehouse.rows(ranks, ["big"]) == warehouse.rows(ranks, ["cut"])
    assert warehouse.column("SELECT caveat FROM model_differences") == [None] * len(Method)


def test_ties_go_by_each_models_own_order(warehouse):
    matrix = [[1, 0, 0], [1, 1, 0], [0, 0, 1], *[[0, 1, 1]] * 4]
    add_model(warehouse, "one", "abcdxyz", matrix)
    add_model(warehouse, "other", "abcqyxd", matrix)
    add_pairs(warehouse, "p", [("a", "b"), ("c", "d")])
    kotokura.run_analogies(warehouse, candidates="one")
    assert warehouse.rows(
        "SELECT model, rank, candidates FROM analogy_details"
        " WHERE method = '3cosadd' AND c = 'c' ORDER BY model"
    ) == [("one", 1, list("dxy")), ("other", 3, list("yxd"))]


def test_a_family_gives_the_words_of_all_its_models(two):
    add_random(two, "f-1", range(40), family="f")
    add_random(two, "f-2", [*range(30), 45], family="f")
    kotokura.run_analogies(two, model="big", candidates="f")
    assert set(two.column("SELECT candidates FROM analogy_scores")) == {30}
    with pytest.raises(KotokuraError, match="There is no model g"):
        kotokura.run_analogies(two, candidates="g")


def test_the_same_words_are_reused_under_any_name(two):
    kotokura.run_analogies(two, candidates="small")
    for options in (
        {"candidates": "small"},
        {"candidates": "big"},
        {"candidates": "small", "replace": True},
        {"model": "small"},
    ):
        result = kotokura.run_analogies(two, **options)
        assert all(step.reused for step in result.steps) and not result.warnings, options


def test_other_candidates_need_replace_which_asks_every_method_again(two):
    kotokura.run_analogies(two)
    before = set(two.rows(RUNS))
    with pytest.raises(KotokuraError) as refusal:
        kotokura.run_analogies(two, method="lrcos", candidates="small")
    assert "big on p, asked among all of its 200 words, not among 50 words of small." in str(
        refusal.value
    )
    assert set(two.rows(RUNS)) == before

    result = kotokura.run_analogies(two, method="lrcos", candidates="small", replace=True)
    methods = ("3cosadd", "lrcos", "neighbour", "placebo")
    assert set(two.rows(RUNS)) == {(m, each, 50) for m in ("big", "small") for each in methods}
    assert {label.split("/")[0] for label in result.dropped} == {"analogies big"}


def test_asking_without_the_option_keeps_the_stored_candidates_until_replace(two):
    add_pairs(two, "q", PAIRS[:3])
    kotokura.run_analogies(two, model="big", pair_set="p", method="lrcos", candidates="small")
    [warning] = kotokura.run_analogies(two, model="big").warnings
    assert "only 50 words of small competed" in warning
    sizes = "SELECT pair_set, candidates, count(*) FROM analogy_scores GROUP BY ALL ORDER BY ALL"
    assert two.rows(sizes) == [("p", 50, 4), ("q", 200, 3)]
    kotokura.run_analogies(two, model="big", replace=True)
    assert two.rows(sizes) == [("p", 200, 4), ("q", 200, 3)]


@pytest.mark.parametrize(
    ("dropped", "left"), [("small", set()), ("gappy", set()), ("big", {"small", "gappy"})]
)
def test_runs_go_with_the_models_that_decided_their_candidates(two, dropped, left):
    add_random(two, "gappy", range(40))
    kotokura.run_analogies(two, candidates="small")
    kotokura.drop(two, "model", dropped)
    assert set(two.column("SELECT model FROM analogy_scores")) == left
    assert two.value("SELECT count(*) FROM candidate_sets") == 3 * len(left)


def test_lost_pairs_are_counted_in_a_warning(two):
    add_random(two, "gappy", range(6, 50))
    [warning] = kotokura.run_analogies(two, candidates="small").warnings
    assert "only 7 of 10 pairs of p" in warning
    assert set(two.column("SELECT answered FROM analogy_scores WHERE method = '3cosadd'")) == {42}
    explained = kotokura.explain(two, "w0")
    assert explained.sentences[0] == "Not asked: w0 or w1 is not among the 44 candidates."


def test_losing_most_pairs_is_refused_with_advice_that_works(lab):
    with Warehouse.open(lab.path, write=True) as warehouse:
        add_pairs(warehouse, "p", PAIRS)
        add_random(warehouse, "big", range(200))
        add_random(warehouse, "poor", range(16, 90))
        add_random(warehouse, "small", range(50))
        add_random(warehouse, "alien", range(500, 510))
    message = lab("run analogies --model big --model poor --candidates small", fails=True)
    assert "only 2 of 10 pairs of p" in message and "poor lacks 16" in message
    assert "another model" in lab("run analogies --candidates poor", fails=True)
    message = lab("run analogies --candidates small", fails=True)
    assert "no word" in message and not lab.rows("FROM analogy_ranks")
    lab(f"run analogies --candidates small {' '.join(re.findall(r'--model [a-z]+', message))}")
    assert set(lab.rows("SELECT model, coverage, candidates FROM analogy_scores")) == {
        ("big", 1, 50),
        ("small", 1, 50),
    }


def test_no_winner_is_named_among_as_many_but_other_words(warehouse):
    stems = np.eye(10)
    good = [[*stem, tail] for stem in stems for tail in (0, 1)] + [[-1] * 11]
    bad = [[*sign * stem, 0] for stem in stems for sign in (1, -1)] + [[-1] * 11]
    add_model(warehouse, "good", [*named(range(20)), "x"], good)
    add_model(warehouse, "bad", [*named(range(20)), "y"], bad)
    add_pairs(warehouse, "p", PAIRS)
    verdict = (
        "SELECT difference_high < 0, better, candidates, other_candidates, caveat"
        " FROM model_differences WHERE method = '3cosadd'"
    )
    kotokura.run_analogies(warehouse)
    assert warehouse.rows(verdict) == [(True, None, 21, 21, "different candidates: no winner")]
    [remark] = kotokura.findings(warehouse).remarks
    assert "--candidates bad --replace" in remark

    kotokura.run_analogies(warehouse, candidates="bad", replace=True)
    assert warehouse.rows(verdict) == [(True, "good", 20, 20, None)]
    assert not kotokura.findings(warehouse).remarks


def test_a_model_asked_apart_is_said_to_be_among_other_words(two):
    kotokura.run_analogies(two, model="big")
    result = kotokura.run_analogies(two, model="small", candidates="small")
    assert "different words (50 to 200 candidates)" in result.notes[-1]
