"""Each view against NumPy and SciPy, over the demo's stored ranks."""

from collections import Counter

import numpy as np
import pytest
from scipy import optimize, stats

from kotokura.etl.analogy.run import run_analogies
from tests.samples import add_model, add_pairs
from tests.sql.oracles import Z, difference_ends, variance_of_mean

POINTS = {1: 1, 2: 0.5, 3: 0.25}
RUN = "method = '3cosadd' AND pair_set = 'negation'"


@pytest.fixture(scope="module")
def points(demo):
    """A row per pair asked, and a column per example."""
    matrix = np.full((100, 100), np.nan)
    for asked, example, rank in demo.rows(
        f"SELECT asked_pair_id, example_pair_id, rank FROM analogy_ranks WHERE {RUN}"
    ):
        matrix[asked - 1, example - 1] = POINTS.get(rank, 0)
    return matrix


def add_run(warehouse, step_id, method, questions):
    """Each question is its example, the pair asked, is_answered, the rank and the honest rank."""
    warehouse.connection.executemany(
        "INSERT INTO analogy_ranks VALUES (?, 'm', ?, 'p', ?, ?, ?, ?, ?, [], [], ?)",
        [(step_id, method, number, *question) for number, question in enumerate(questions)],
    )


def correlation_with_ends(x, y, fisher_variance):
    """The ends are Fisher's or the jackknife's, whichever are further apart."""
    n, r = len(x), stats.pearsonr(x, y)[0]
    others = [stats.pearsonr(np.delete(x, at), np.delete(y, at))[0] for at in range(n)]
    margin = Z * np.sqrt(max(fisher_variance(r), (n - 1) * np.var(np.arctanh(others))))
    return r, np.tanh(np.arctanh(r) - margin), np.tanh(np.arctanh(r) + margin)


def rank_correlation(x, y, *controls):
    ranks = [stats.rankdata(control) for control in controls]
    design = np.column_stack([np.ones(len(x)), *ranks, *np.square(ranks)])
    x, y = (
        each - design @ np.linalg.lstsq(design, each)[0] for each in stats.rankdata([x, y], axis=1)
    )
    freedom = len(x) - 3 - 2 * len(controls)
    return correlation_with_ends(x, y, lambda r: (1 + r * r / 2) / freedom)


def spread_ratio(matrix):
    return np.nansum(matrix, 1).std() / np.nansum(matrix, 0).std()


def spread_with_ends(matrix, level):
    n, ratio = len(matrix), spread_ratio(matrix)
    others = [spread_ratio(np.delete(np.delete(matrix, at, 0), at, 1)) for at in range(n)]
    skewness = stats.bernoulli(level).stats("s")
    variance = (n - 1) * np.var(np.log(others)) + 0.1 * skewness**2 / n
    factor = np.exp(stats.t.ppf(0.975, n - 1) * np.sqrt(variance))
    return ratio, ratio / factor, ratio * factor


def test_sums_places_and_scores(demo, points):
    sums = demo.query(f"FROM score_places WHERE {RUN} ORDER BY pair_id")
    assert sums["as_question"].to_list() == np.nansum(points, 1).tolist()
    assert sums["as_example"].to_list() == np.nansum(points, 0).tolist()
    assert (
        sums["question_place"].to_list()
        == stats.rankdata(-np.nansum(points, 1), "ordinal").tolist()
    )
    [score] = demo.records(f"FROM analogy_scores WHERE {RUN}")
    mean = np.nanmean(points)
    assert (score["questions"], score["mean_points"], score["accuracy"]) == pytest.approx(
        (9900, mean, (points == 1).sum() / 9900)
    )


def test_the_score_has_the_wider_of_students_and_wilsons_ends(demo, points):
    mean, variance = np.nanmean(points), variance_of_mean(points)

    def margin(room):
        def excess(reach):
            return reach**2 - Z**2 * (1 - reach / room) * (variance + reach * room / 100)

        return max(optimize.brentq(excess, 0, room), stats.t.ppf(0.975, 99) * np.sqrt(variance))

    assert demo.rows(
        f"SELECT mean_points_low, mean_points_high FROM analogy_scores WHERE {RUN}"
    ) == [pytest.approx((mean - margin(mean), mean + margin(1 - mean)), abs=1e-6)]


@pytest.mark.parametrize("hits", [0, 3, 20])
def test_wilsons_margin_is_wilsons_for_hits_and_misses(warehouse, hits):
    share = hits / 20
    ends = stats.binomtest(hits, 20).proportion_ci(method="wilson")
    assert warehouse.rows(
        "SELECT $1 - wilson_margin($1, $2, 20), $1 + wilson_margin(1 - $1, $2, 20)",
        [share, share * (1 - share) / 20],
    ) == [pytest.approx(tuple(ends), abs=1e-6)]


def test_the_gain_is_the_paired_difference_from_neighbour(demo, points):
    ranks = demo.column(
        "SELECT rank FROM analogy_ranks WHERE method = 'neighbour' AND pair_set = 'negation'"
        " ORDER BY asked_pair_id"
    )
    baseline = np.array([[POINTS.get(rank, 0)] for rank in ranks])
    assert demo.rows(
        "SELECT gain, gain_low, gain_high FROM analogy_scores WHERE pair_set = 'negation'"
        " AND method IN ('3cosadd', 'neighbour') ORDER BY method"
    ) == [pytest.approx(difference_ends(points, baseline), abs=1e-6), (None, None, None)]


def test_an_unknown_example_does_not_count_against_the_method(warehouse):
    """Pair 3 is unknown. Counting its questions as misses would give a gain below 0."""
    add_run(
        warehouse,
        1,
        "neighbour",
        [(None, 1, True, 1, 2), (None, 2, True, 2, 3), (None, 3, False, None, None)],
    )
    unanswered = [(*two, False, None, None) for two in [(3, 1), (3, 2), (1, 3), (2, 3)]]
    add_run(warehouse, 2, "3cosadd", [(2, 1, True, 1, 2), (1, 2, True, 1, 1), *unanswered])
    assert warehouse.rows(
        "SELECT gain, gain_low, honest_points FROM analogy_scores WHERE method = '3cosadd'"
    ) == [(0.25, None, 1.5 / 6)]


@pytest.mark.parametrize(
    ("ranks", "honest_ranks", "expected"),
    [
        ([1, 2, 40, None], [2, 3, 41, 1], (1.75 / 4, 2)),
        ([1, 2, 40, 41], [None] * 4, (None, 21)),
        ([None] * 4, [1, 1, 9, 9], (0.5, None)),
    ],
)
def test_honest_points_and_the_median_rank(warehouse, ranks, honest_ranks, expected):
    both = enumerate(zip(ranks, honest_ranks, strict=True))
    add_run(warehouse, 1, "neighbour", [(None, pair, True, *two) for pair, two in both])
    assert warehouse.rows("SELECT honest_points, median_rank FROM analogy_scores") == [expected]


def test_the_correlations_of_the_findings(demo):
    pairs = demo.query(f"FROM entanglement WHERE {RUN} ORDER BY pair_id")
    columns = pairs["intersection", "score_sum", "word_occurrences", "answer_occurrences"]
    shared, score, of_word, of_answer = table = columns.to_numpy().T
    top = pairs["answer_rank"].to_numpy() <= 30
    expected = {
        "answer frequency": rank_correlation(of_answer, score),
        "smaller frequency": rank_correlation(np.minimum(of_word, of_answer), score),
        "intersection, top 30": correlation_with_ends(shared[top], score[top], lambda _: 1 / 27),
        "intersection given frequency": rank_correlation(*table),
        "intersection given frequency, top 30": rank_correlation(*table[:, top]),
    }
    rows = demo.rows(
        "SELECT predictor, correlation, correlation_low, correlation_high FROM score_correlations"
        f" WHERE {RUN}"
    )
    assert {row[0]: row[1:] for row in rows} == {
        predictor: pytest.approx(ends, abs=1e-6) for predictor, ends in expected.items()
    }
    assert expected["answer frequency"][0] == pytest.approx(stats.spearmanr(of_answer, score)[0])


def test_the_correlation_with_the_matched_intersection(demo):
    matched = demo.query(f"FROM diagnoses WHERE {RUN} AND sample_size >= 30")
    assert demo.rows(
        f"SELECT spearman, spearman_low, spearman_high FROM matched_correlations WHERE {RUN}"
    ) == [
        pytest.approx(rank_correlation(matched["share_of_ceiling"], matched["score_sum"]), abs=1e-6)
    ]


def correlations_of(warehouse, score_sum, word_occurrences):
    """Of 12 made-up pairs, where the two columns are expressions of the pair's number n."""
    warehouse.connection.execute(
        "CREATE OR REPLACE VIEW entanglement AS SELECT 'm' AS model, '3cosadd' AS method,"
        " 'p' AS pair_set, n AS pair_id, n * 5 % 12 / 12 AS intersection, 12 - n AS answer_rank,"
        f" n + 5 AS answer_occurrences, {word_occurrences} AS word_occurrences,"
        f" ({score_sum})::DOUBLE AS score_sum FROM range(12) AS pairs (n)"
    )
    rows = warehouse.rows("SELECT predictor, correlation, correlation_low FROM score_correlations")
    return {row[0]: row[1:] for row in rows}


@pytest.mark.parametrize("word_occurrences", ["100", "2 * (n + 5)"])
def test_a_frequency_that_adds_nothing_is_passed_over(warehouse, word_occurrences):
    n = np.arange(12)
    found = correlations_of(warehouse, "n * n % 7", word_occurrences)
    assert found["intersection given frequency"][0] == pytest.approx(
        rank_correlation(n * 5 % 12, n * n % 7, n)[0]
    )


def test_nothing_is_left_of_a_score_that_only_follows_frequency(warehouse):
    found = correlations_of(warehouse, "n * n", "n * 7 % 12")
    assert found["answer frequency"][0] == 1
    assert found["intersection given frequency"] == (None, None)


def test_one_pair_alone_supports_no_correlation(warehouse):
    correlation, low = correlations_of(warehouse, "n = 7", "100")["intersection, top 30"]
    assert correlation > 0.4
    assert low is None


def test_the_spread_drops_each_pairs_row_and_column(demo, points):
    assert demo.rows(f"SELECT ratio, ratio_low, ratio_high FROM score_spreads WHERE {RUN}") == [
        pytest.approx(spread_with_ends(points, np.nanmean(points)), rel=1e-5)
    ]


def test_the_spread_of_a_files_own_questions(warehouse):
    """Some questions are never asked, and some twice."""
    random, matrix, questions = np.random.default_rng(1), np.zeros((12, 12)), []
    add_pairs(warehouse, "p", [(f"w{n}", f"a{n}") for n in range(12)])
    for _ in range(150):
        example, asked = random.choice(12, 2, replace=False).tolist()
        rank = int(random.integers(1, 3 + asked))
        matrix[asked, example] += POINTS.get(rank, 0)
        questions.append((example + 1, asked + 1, True, rank, None))
    add_run(warehouse, 9, "3cosadd", questions)
    assert warehouse.rows("SELECT ratio, ratio_low, ratio_high FROM score_spreads") == [
        pytest.approx(spread_with_ends(matrix, matrix.sum() / 150), rel=1e-4)
    ]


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


def test_models_are_compared_on_the_questions_that_both_can_answer(warehouse):
    random, words = np.random.default_rng(1), [f"{side}{n}" for n in range(12) for side in "wa"]
    clean = np.repeat(random.normal(size=(12, 9)), 2, 0) + np.tile([[0] * 9, [1] * 9], (12, 1))
    add_model(warehouse, "good", words, clean + random.normal(0, 0.3, clean.shape))
    add_model(warehouse, "poor", words[:20], (clean + random.normal(0, 1.2, clean.shape))[:20])
    add_pairs(warehouse, "p", zip(words[::2], words[1::2], strict=True))
    run_analogies(warehouse)
    matrices = {model: np.full((12, 12), np.nan) for model in ("good", "poor")}
    for model, a, c, points in warehouse.rows(
        "SELECT model, a, c, points FROM analogy_results WHERE method = '3cosadd'"
    ):
        matrices[model][int(c[1:]), int(a[1:])] = points
    ends = difference_ends(matrices["good"][:10, :10], matrices["poor"][:10, :10])
    assert warehouse.rows(
        "SELECT questions, difference, difference_low, difference_high, better"
        " FROM model_differences WHERE method = '3cosadd'"
    ) == [pytest.approx((90, *ends, None), abs=1e-4)]  # They ranked different words.


def test_the_order_of_rows_changes_no_digit(warehouse):
    """Threads deliver rows in any order. Rounding to 12 places would hide only most changes."""
    found = set()
    for salt in range(5):
        warehouse.connection.execute(
            "CREATE OR REPLACE TEMP TABLE shuffled AS"
            " SELECT 1e6 + sin(n) AS x, 1e6 + sin(n + 1) AS y"
            f" FROM range(5000) AS numbers (n) ORDER BY hash(n + {salt})"
        )
        found.update(
            warehouse.rows(
                "SELECT ordered_sum(x), ordered_correlation(x, y), jackknife_error(x) FROM shuffled"
            )
        )
    assert len(found) == 1


def test_a_verdict_comes_from_the_interval(warehouse):
    assert warehouse.rows(
        "SELECT verdict(0.1, 0.5, 0), verdict(-0.1, 0.9, 0), verdict(NULL, NULL, 0)"
    ) == [("supported", "inconclusive", "too little data")]
    for freedom in (1, 2, 3, 9, 99):
        assert warehouse.value("SELECT t_critical(?)", [freedom]) == pytest.approx(
            stats.t.ppf(0.975, freedom), rel=2e-3
        )


@pytest.mark.parametrize(("answered", "has_caveat"), [(0, True), (1, True), (2, False), (4, False)])
def test_a_score_has_a_caveat_below_half_coverage(warehouse, answered, has_caveat):
    add_run(warehouse, 1, "neighbour", [(None, n, n < answered, None, None) for n in range(4)])
    assert warehouse.value("SELECT caveat IS NOT NULL FROM analogy_scores") == has_caveat
