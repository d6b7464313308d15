"""Each view against NumPy and SciPy, over the demo's stored ranks."""

from collections import Counter

import numpy as np
import polars as pl
import pytest
from scipy import stats

from kotokura.etl import pipeline
from kotokura.etl.analogy.run import run_analogies
from kotokura.etl.corpus.settings import Corpus
from tests.samples import add_model, add_pairs

RUN = "method = '3cosadd' AND pair_set = 'negation'"


@pytest.fixture(scope="module")
def points(demo):
    """A row per pair asked, and a column per example."""
    matrix = np.full((100, 100), np.nan)
    for asked, example, rank in demo.rows(
        f"SELECT asked_pair_id, example_pair_id, rank FROM analogy_ranks WHERE {RUN}"
    ):
        matrix[asked - 1, example - 1] = {1: 1, 2: 0.5, 3: 0.25}.get(rank, 0)
    return matrix


def jackknife(matrix):
    n = len(matrix)
    means = [np.nanmean(np.delete(np.delete(matrix, at, 0), at, 1)) for at in range(n)]
    return np.sqrt((n - 1) * np.var(means))


def test_sums_places_and_scores(demo, points):
    sums = demo.query(f"FROM score_places WHERE {RUN} ORDER BY pair_id")
    assert sums["as_question"].to_list() == np.nansum(points, 1).tolist()
    assert sums["as_example"].to_list() == np.nansum(points, 0).tolist()
    assert (
        sums["question_place"].to_list()
        == stats.rankdata(-np.nansum(points, 1), "ordinal").tolist()
    )
    [score] = demo.records(f"FROM analogy_scores WHERE {RUN}")
    mean, error = np.nanmean(points), jackknife(points) * stats.t.ppf(0.975, 99)
    assert (score["questions"], score["mean_points"], score["accuracy"]) == pytest.approx(
        (9900, mean, (points == 1).sum() / 9900)
    )
    # Each end of Wilson's interval is one margin from the mean, at that end's own variance.
    for end in (score["mean_points_low"], score["mean_points_high"]):
        assert abs(end - mean) == pytest.approx(
            error * np.sqrt(end * (1 - end) / mean / (1 - mean)), rel=1e-3
        )
    assert score["mean_points_low"] < mean < score["mean_points_high"]


def test_the_five_tests_of_the_findings(demo, points):
    pairs = demo.query(f"FROM entanglement WHERE {RUN} ORDER BY pair_id")
    score, shared, count = (
        pairs[name].to_numpy() for name in ("score_sum", "intersection", "answer_occurrences")
    )
    top = pairs["answer_rank"].to_numpy() <= 30
    precision = np.linalg.inv(np.corrcoef([score, shared, np.log(count)]))
    pearson = stats.pearsonr(shared[top], score[top])
    found = demo.records("FROM findings WHERE pair_set = 'negation' ORDER BY test_number")
    assert [row["estimate"] for row in found] == pytest.approx(
        [
            np.nansum(points, 1).std() / np.nansum(points, 0).std(),
            stats.spearmanr(count, score)[0],
            stats.spearmanr(np.minimum(count, pairs["word_occurrences"]), score)[0],
            pearson[0],
            -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1]),
        ]
    )
    assert (found[3]["estimate_low"], found[3]["estimate_high"]) == pytest.approx(
        tuple(pearson.confidence_interval())
    )
    assert found[3]["published"] == pytest.approx(0.716, abs=5e-4)
    matched = demo.query(f"FROM diagnoses WHERE {RUN} AND sample_size >= 30")
    assert demo.value(f"SELECT spearman FROM matched_correlations WHERE {RUN}") == pytest.approx(
        stats.spearmanr(matched["share_of_ceiling"], matched["score_sum"])[0]
    )


def test_the_spread_has_a_jackknife_interval(demo, points):
    sums = np.array([np.nansum(points, 1), np.nansum(points, 0)])
    logs = [np.log(np.divide(*np.delete(sums, at, 1).std(axis=1))) for at in range(100)]
    [(ratio, high)] = demo.rows(f"SELECT ratio, ratio_high FROM score_spreads WHERE {RUN}")
    assert np.log(high / ratio) == pytest.approx(
        stats.t.ppf(0.975, 99) * np.sqrt(99 * np.var(logs)), rel=1e-3
    )


def test_agreement_with_the_papers_table(demo):
    paper = dict(demo.rows("SELECT word, score_sum FROM published_entanglement"))
    both = [
        (score, paper[word])
        for word, score in demo.rows(f"SELECT word, as_question FROM score_sums WHERE {RUN}")
        if word in paper
    ]
    assert demo.rows("SELECT pairs, score_pearson FROM published_agreement") == [
        pytest.approx((len(both), stats.pearsonr(*zip(*both, strict=True))[0]))
    ]


def test_wrong_answers_are_counted(demo):
    firsts = demo.rows(f"SELECT c, candidates[1] FROM analogy_details WHERE {RUN} AND rank > 1")
    rows = demo.rows(f"SELECT word, wrong_answer, wins FROM wrong_answers WHERE {RUN}")
    assert {row[:2]: row[2] for row in rows} == Counter(firsts)


def test_a_rival_spelling_is_diagnosed(warehouse, file):
    pipeline.load_corpus(
        warehouse,
        Corpus([file("本がある。本がない。本が無い。字を書く。字を書かない。" * 40, "a.txt")]),
    )
    vectors = [[1, 0, 0], [1, 0.5, 1], [1, 0, 1], [0, 1, 0], [0, 1, 1]]
    add_model(warehouse, "m", ["ある", "ない", "無い", "書く", "書かない"], vectors)
    add_pairs(warehouse, "p", [("ある", "ない"), ("書く", "書かない"), ("x", "y")])
    run_analogies(warehouse, pair_sets=["p"])
    warehouse.connection.execute("UPDATE analogy_ranks SET rank = 9 WHERE candidates[1] = '無い'")
    assert warehouse.rows(
        "SELECT diagnosis, variant FROM diagnoses WHERE method = '3cosadd' ORDER BY pair_id"
    ) == [("crowded out by a variant", "無い"), ("succeeds", None), ("unknown to the model", None)]


def test_models_are_compared_on_the_questions_that_both_can_answer(warehouse):
    random, words = np.random.default_rng(1), [f"{side}{n}" for n in range(12) for side in "wa"]
    clean = np.repeat(random.normal(size=(12, 9)), 2, 0) + np.tile([[0] * 9, [1] * 9], (12, 1))
    add_model(warehouse, "good", words, clean + random.normal(0, 0.3, clean.shape))
    add_model(warehouse, "poor", words[:20], (clean + random.normal(0, 1.2, clean.shape))[:20])
    add_pairs(warehouse, "p", zip(words[::2], words[1::2], strict=True))
    run_analogies(warehouse)
    gaps = np.where(np.eye(12), np.nan, 0)
    for model, a, c, points in warehouse.rows(
        "SELECT model, a, c, points FROM analogy_results WHERE method = '3cosadd'"
    ):
        gaps[int(a[1:]), int(c[1:])] += points if model == "good" else -points
    mean, margin = np.nanmean(gaps[:10, :10]), stats.t.ppf(0.975, 9) * jackknife(gaps[:10, :10])
    assert warehouse.rows(
        "SELECT questions, difference, difference_low, difference_high, better"
        " FROM model_differences WHERE method = '3cosadd'"
    ) == [pytest.approx((90, mean, mean - margin, mean + margin, "good"), abs=1e-3)]


@pytest.mark.parametrize("ease", [-2.5, 0])
def test_a_95_percent_interval_covers_about_95_percent_of_the_time(warehouse, ease):
    """Simulated models, whose pairs vary much as questions and a little as examples."""
    random, runs, pairs = np.random.default_rng(1), 600, 50
    run, asked, example = np.nonzero(np.tile(~np.eye(pairs, dtype=bool), (runs, 1, 1)))
    skill = random.normal(size=(runs, pairs))
    help_ = 0.6 * skill + 0.8 * random.normal(size=(runs, pairs))
    latent = ease + 2 * skill[run, asked] + 0.5 * help_[run, example] + random.normal(size=len(run))
    truth = stats.norm.cdf(ease / np.sqrt(4 + 0.25 + 1))
    frame = pl.DataFrame({"run": run, "asked": asked, "example": example, "hit": latent > 0})
    warehouse.connection.register("simulated", frame)
    warehouse.connection.execute(
        "INSERT INTO analogy_ranks SELECT run, run, '3cosadd', 'p', asked * 99 + example, example,"
        " asked, true, if(hit, 1, 9), [], [] FROM simulated"
    )
    covered = warehouse.value(
        "SELECT avg((? BETWEEN mean_points_low AND mean_points_high)::INT) FROM analogy_scores",
        [truth],
    )
    assert 0.925 < covered < 0.98


def test_a_verdict_comes_from_the_interval(warehouse):
    assert warehouse.rows(
        "SELECT verdict(0.1, 0.5, 0), verdict(-0.1, 0.9, 0), verdict(NULL, NULL, 0)"
    ) == [("supported", "not supported", "too little data")]
    for freedom in (1, 2, 3, 9, 99):
        assert warehouse.value("SELECT t_critical(?)", [freedom]) == pytest.approx(
            stats.t.ppf(0.975, freedom), rel=2e-3
        )


@pytest.mark.parametrize(("answered", "has_caveat"), [(0, True), (1, True), (2, False), (4, False)])
def test_a_score_has_a_caveat_below_half_coverage(warehouse, answered, has_caveat):
    warehouse.connection.execute(
        "INSERT INTO analogy_ranks SELECT 1, 'm', 'neighbour', 'p', n, NULL, n, n < ?, NULL, [], []"
        " FROM range(4) AS questions (n)",
        [answered],
    )
    assert warehouse.value("SELECT caveat IS NOT NULL FROM analogy_scores") == has_caveat
