"""Verdicts about human data: their intervals against NumPy, and their power."""

import numpy as np
import pytest
from scipy import stats

from kotokura.etl.norms.load import load_norms
from tests.simulations import study_warehouse
from tests.simulations.panels import Design, Relation
from tests.simulations.precisions import Retriever

STIMULI, TARGETS, JUDGES = 12, 6, 10
# How many of 20 subjects wrote each pair. The first three targets of a stimulus were written once.
WRITTEN = np.hstack(
    [np.ones((STIMULI, 3), int), np.random.default_rng(0).integers(2, 15, (STIMULI, 3))]
)
NUMBERS = [f"J{judge}" for judge in range(JUDGES)]
NAMES = [f"Judge {letter}" for letter in "abcdefghij"]
INTERVAL = "estimate, estimate_low, estimate_high, verdict"


def judgments(seed, level=0.0, slopes=(0, 0.1)):
    """By stimulus, target and judge. Judges differ in leniency, and in what they make of counts."""
    random = np.random.default_rng(seed)
    by_judge = np.linspace(-1.5, 1.5, JUDGES) + WRITTEN[..., None] * np.linspace(*slopes, JUDGES)
    by_stimulus = random.normal(0, 0.3, (STIMULI, 1, 1))
    return level + by_judge + by_stimulus + random.normal(size=by_judge.shape) > 0


@pytest.fixture
def load(warehouse, file):
    def run(kind, header, rows, name, **options):
        text = "".join(",".join(map(str, row)) + "\n" for row in [header.split(), *rows])
        load_norms(warehouse, kind, [file(text, f"{name}.csv")], "s", append=True, **options)

    def raw(accepts, subjects=NUMBERS, **options):
        """One batch. `accepts` has the judgments of each of its relations."""
        rows = [
            (subjects[judge], relation, f"s{stimulus}", f"t{target}", "yes" if answer else "no")
            for relation, answers in accepts.items()
            for (stimulus, target, judge), answer in np.ndenumerate(answers)
        ]
        header = "subject relation stimulus target judgment"
        run("relevancy", header, rows, "-".join(accepts), **options)

    def counts(kind, relation, weights, out_of):
        rows = [(relation, f"s{s}", f"t{t}", n, out_of) for (s, t), n in np.ndenumerate(weights)]
        run(kind, "relation stimulus target n out_of", rows, f"{kind}-{relation}")

    for relation in ("synonymy", "associativity"):
        counts("recollection", relation, WRITTEN, 20)
    run.raw, run.counts = raw, counts
    return run


def finding(warehouse, test):
    [row] = warehouse.rows(f"SELECT {INTERVAL} FROM study_findings WHERE test_number = {test}")
    return row


def t(df):
    return stats.t.ppf(0.975, df)


def wilson(mean, margin):
    k = margin**2 / (mean * (1 - mean))
    return sorted(np.roots([1 + k, -2 * mean - k, mean**2]))


def test_lenient_judges_widen_a_share_as_in_a_two_way_analysis_of_variance(warehouse, load):
    accepts = judgments(1, level=0.5)
    load.raw({"associativity": accepts})
    cells = accepts[:, :3].mean(axis=1)
    of_stimuli = cells.mean(axis=1).var(ddof=1) / STIMULI
    of_judges = cells.mean(axis=0).var(ddof=1) / JUDGES
    in_both = cells.var(axis=1, ddof=1).mean() / cells.size
    margin = np.sqrt(t(11) ** 2 * of_stimuli + t(6) ** 2 * (of_judges - in_both))
    *figures, verdict = finding(warehouse, 4)
    assert figures == pytest.approx([cells.mean(), *wilson(cells.mean(), margin)], abs=2e-4)
    assert cells.mean() - t(11) * np.sqrt(of_stimuli) > 0.5, "stimuli alone would support it"
    assert verdict == "inconclusive"


def test_loaded_counts_allow_for_stimuli_only(warehouse, load):
    accepted = judgments(1, level=0.5).sum(axis=2)
    load.counts("relevancy", "synonymy", accepted, JUDGES)
    reject = 1 - accepted[:, :3].mean(axis=1) / JUDGES
    *figures, verdict = finding(warehouse, 5)
    ends = wilson(reject.mean(), t(11) * stats.sem(reject))
    assert figures == pytest.approx([reject.mean(), *ends], abs=2e-4)
    assert verdict == "contradicted"


def pearson(shares, kept=slice(None)):
    return np.corrcoef(WRITTEN[kept].ravel(), shares[kept].ravel())[0, 1]


def pearson_parts(accepts):
    """r, r without each stimulus, and by finite differences each cell's pull on r."""
    shares = accepts.mean(axis=2)
    without = np.array([pearson(shares, np.arange(STIMULI) != each) for each in range(STIMULI)])
    cells = np.zeros((STIMULI, JUDGES))
    for stimulus, judge in np.ndindex(cells.shape):
        moved = shares.copy()
        moved[stimulus] += 1e-6 * (accepts[stimulus, :, judge] - shares[stimulus])
        cells[stimulus, judge] = (pearson(moved) - pearson(shares)) / 1e-6
    return pearson(shares), without, cells / np.sqrt(JUDGES * (JUDGES - 1))


def pearson_margin(correlations, without, cells, judge_df):
    textbook = 1.96 * np.linalg.norm(1 - np.square(correlations)) / np.sqrt(WRITTEN.size - 3)
    of_stimuli = max(t(11) * np.sqrt(11 * without.var()), textbook)
    of_judges = (cells.sum(axis=0) ** 2).sum() - (cells**2).sum()
    assert of_judges > 0
    return np.sqrt(of_stimuli**2 + t(judge_df) ** 2 * of_judges)


def test_a_correlation_has_one_interval_that_allows_for_judges(warehouse, load):
    accepts = judgments(2, level=-0.5, slopes=(0.7, -0.4))
    load.raw({"synonymy": accepts})
    r, without, cells = pearson_parts(accepts)
    margin = pearson_margin([r], without, cells, judge_df=6) / (1 - r**2)
    found = finding(warehouse, 1)[:3]
    unbiased = STIMULI * r - (STIMULI - 1) * without.mean()
    ends = np.tanh(np.arctanh(unbiased) + np.array([-margin, margin]))
    assert found == pytest.approx([r, *ends], abs=2e-4)
    [row] = warehouse.rows("SELECT pearson, pearson_low, pearson_high FROM weight_correlations")
    assert row == pytest.approx(found, abs=1e-10)


@pytest.mark.parametrize(
    ("subjects", "batches", "options", "is_one_panel"),
    [
        (NUMBERS, 1, {}, True),
        (NUMBERS, 2, {}, False),
        (NAMES, 2, {}, True),
        (NAMES, 2, {"new_subjects": True}, False),
    ],
)
def test_a_contrast_pairs_the_judges_who_serve_in_both_relations(
    warehouse, load, subjects, batches, options, is_one_panel
):
    accepts = {
        "synonymy": judgments(2, -0.5, (0.7, -0.4)),
        "associativity": judgments(3, 0, (0.2, -0.1)),
    }
    for batch in [accepts] if batches == 1 else [dict([each]) for each in accepts.items()]:
        load.raw(batch, subjects, **options)
    (r, without, cells), (other_r, other_without, other_cells) = map(
        pearson_parts, accepts.values()
    )
    cells = cells - other_cells if is_one_panel else np.hstack([cells, -other_cells])
    margin = pearson_margin([r, other_r], without - other_without, cells, 6 if is_one_panel else 13)
    expected = r - other_r + np.array([0, -margin, margin])
    assert finding(warehouse, 3)[:3] == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize(("stimuli", "judges"), [(9, JUDGES), (STIMULI, 1), (STIMULI, 3)])
def test_too_little_data_contradicts_nothing(warehouse, load, stimuli, judges):
    accepts = np.broadcast_to(WRITTEN[..., None] == 1, (STIMULI, TARGETS, JUDGES))
    load.raw({"synonymy": accepts[:stimuli, :, :judges]})
    assert finding(warehouse, 5)[0] == 0
    assert set(warehouse.column("SELECT verdict FROM study_findings")) == {"too little data"}


def test_judges_count_even_if_no_pair_has_two(warehouse, load):
    """Four of six judges accept everything, and each has a target of every other stimulus."""
    rows = [
        (
            f"J{judge}",
            "associativity",
            f"s{stimulus}",
            f"t{judge % 3}",
            "yes" if judge % 3 else "no",
        )
        for stimulus in range(STIMULI)
        for judge in range(6)
        if stimulus % 2 == judge // 3
    ]
    load("relevancy", "subject relation stimulus target judgment", rows, "single")
    estimate, low, *_ = finding(warehouse, 4)
    assert estimate == pytest.approx(2 / 3) and low < 0.4


def verdicts(connection, test):
    """Those of eight replicates in ten, or more."""
    with connection:
        query = (
            "SELECT verdict FROM study_findings WHERE test_number = ?"
            " GROUP BY verdict HAVING count(*) >= 8"
        )
        return [verdict for (verdict,) in connection.execute(query, [test]).fetchall()]


def with_pearson(synonymy, associativity):
    return [Relation("synonymy", 0.3, synonymy), Relation("associativity", 0.3, associativity)]


def with_acceptance(synonymy, associativity, recollection=1):
    return [
        Relation(name, share, recollection=recollection, leniency=0.3)
        for name, share in (("synonymy", synonymy), ("associativity", associativity))
    ]


@pytest.mark.parametrize(
    ("test", "true", "false"),
    [
        (1, with_pearson(0.55, 0), with_pearson(0, 0)),
        (2, with_pearson(0, 0.3), [Relation("associativity", 0.7, -0.3)]),
        (3, with_pearson(0.55, 0), with_pearson(0, 0.55)),
        (4, with_acceptance(0.3, 0.7), with_acceptance(0.7, 0.3)),
        (5, with_acceptance(0.3, 0.7), with_acceptance(0.7, 0.3)),
        (6, with_acceptance(0.03, 0.15, 0), with_acceptance(0.15, 0.03, 0)),
    ],
)
def test_plain_claims_about_judgments_are_supported_or_contradicted(test, true, false):
    for relations, verdict in ((true, "supported"), (false, "contradicted")):
        studies = study_warehouse.of_judgments(Design(100, 20), relations, replicates=10, seed=0)
        assert verdicts(studies, test) == [verdict]


@pytest.mark.parametrize(
    ("test", "rival"), [(7, ("thesaurus", "synonymy")), (8, ("dictionary", "antonymy"))]
)
def test_plain_claims_about_retrieval_are_supported_or_contradicted(test, rival):
    high, low = (0.15, 0.7), (0.03, 0.15)
    for own, other, verdict in ((high, low, "supported"), (low, high, "contradicted")):
        retrievers = [Retriever("dictionary", "synonymy", *own), Retriever(*rival, *other)]
        studies = study_warehouse.of_precisions(100, retrievers, replicates=10, seed=0)
        assert verdicts(studies, test) == [verdict]
