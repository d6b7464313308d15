"""Each view against polars, NumPy and SciPy, over the demo's raw answers."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

from kotokura.etl.norms.load import load_norms

PAIR = ["relation", "stimulus", "target"]
SYNONYMY = pl.col("relation") == "synonymy"


@pytest.fixture(scope="module")
def pairs(demo):
    written = (
        demo.query("FROM responses")
        .drop_nulls("target")
        .group_by(PAIR)
        .agg(x=pl.col("subject").n_unique())
    )
    judged = (
        demo.query("SELECT relation, stimulus, target, is_related FROM judgments")
        .group_by(PAIR)
        .agg(y=pl.col("is_related").sum())
    )
    return written.join(judged, PAIR, "full", coalesce=True).join(
        demo.query("FROM sampled_pairs"), PAIR, "left"
    )


def test_counts_and_the_gold_standard(demo, pairs):
    x = pairs.filter(SYNONYMY)["x"].drop_nulls()
    assert demo.rows("FROM recollection_counts WHERE relation = 'synonymy'")[0][2:] == (
        len(x),
        (x == 1).sum(),
        (x > 1).sum(),
    )
    for source, least, above in (
        ("gold_standard", 2, 38),
        ("gold_standard_at(min_recollection := 5, relevancy_above := 0.75)", 5, 57),
    ):
        expected = pairs.filter(pl.col("x") >= least, pl.col("y") > above).select(PAIR).rows()
        assert sorted(demo.rows(f"SELECT relation, stimulus, target FROM {source}")) == sorted(
            expected
        )
    gold = pairs.filter(SYNONYMY, pl.col("x") > 1, pl.col("y") > 38)
    assert (
        demo.value("SELECT targets_per_stimulus FROM gold_counts WHERE relation = 'synonymy'")
        == len(gold) / gold["stimulus"].n_unique()
    )


def pearson(rows):
    return np.corrcoef(rows["x"], rows["y"])[0, 1]


def test_correlations_are_scipys(demo, pairs):
    both = pairs.filter(SYNONYMY).drop_nulls(["x", "y"])
    [row] = demo.records("FROM weight_correlations WHERE relation = 'synonymy'")
    weighted = np.cov(both["x"], both["y"], aweights=1 / both["inclusion_probability"])
    assert row["pairs"] == len(both)
    assert row["pearson"] == pytest.approx(stats.pearsonr(both["x"], both["y"])[0])
    assert row["spearman"] == pytest.approx(stats.spearmanr(both["x"], both["y"])[0])
    assert row["pearson_reweighted"] == pytest.approx(
        weighted[0, 1] / np.sqrt(weighted.diagonal().prod())
    )


def test_findings_are_oriented_and_name_their_contrast(demo, pairs):
    both = pairs.drop_nulls(["x", "y"])
    found = {
        row["test_number"]: row for row in demo.records("FROM findings WHERE relation = 'synonymy'")
    }
    controls = dict(
        pairs.filter(stratum="control").group_by("relation").agg(pl.col("y").mean() / 76).rows()
    )
    assert {found[test]["claim"]: found[test]["estimate"] for test in (3, 5, 6)} == pytest.approx(
        {
            "The weights correlate more in synonymy than in associativity": (
                pearson(both.filter(SYNONYMY)) - pearson(both.filter(relation="associativity"))
            ),
            "Most reject a pair recollected once in synonymy": (
                1 - both.filter(SYNONYMY, x=1)["y"].mean() / 76
            ),
            "Controls pass more often in associativity than in synonymy": (
                controls["associativity"] - controls["synonymy"]
            ),
        }
    )
    assert (found[1]["published"], found[3]["published"]) == pytest.approx((0.465, 0.171))
    scores = dict(
        demo.rows(
            "SELECT retriever, eleven_point_precision FROM retrieval_scores"
            " WHERE relation = 'synonymy'"
        )
    )
    assert found[7]["estimate"] == pytest.approx(
        scores["generated-dictionary"] - scores["generated-thesaurus"]
    )


def test_the_two_figures_of_relevancy(demo, pairs):
    means = pairs.filter(SYNONYMY).drop_nulls(["x", "y"]).group_by("x").agg(pl.col("y").mean())
    assert dict(
        demo.rows(
            "SELECT recollection, mean_relevancy FROM relevancy_by_recollection"
            " WHERE relation = 'synonymy'"
        )
    ) == pytest.approx(dict(means.rows()))
    controls = pairs.filter(SYNONYMY, stratum="control")["y"].value_counts()
    assert dict(
        demo.rows("SELECT relevancy, pairs FROM control_relevancy WHERE relation = 'synonymy'")
    ) == dict(controls.rows())


def test_controls_come_only_from_a_stratum_column_and_one_weight_says_so(warehouse, file):
    load_norms(
        warehouse,
        "recollection",
        [file("relation,cue,target,n,out_of\nr,a,b,1,9\nr,a,c,1,9\nr,a,d,2,9\n")],
        "s",
    )
    assert warehouse.rows("SELECT target, basis FROM gold_standard") == [("d", "recollection")]
    judged = "relation,cue,target,n,out_of,stratum\nr,a,b,3,8,once\nr,a,d,4,8,repeated\n"
    judged += "r,a,x,1,8,control\nr,a,y,2,8,\n"
    load_norms(warehouse, "relevancy", [file(judged)], "s")
    assert warehouse.rows("SELECT relevancy, pairs FROM control_relevancy") == [(1, 1)]
    assert dict(warehouse.rows("SELECT target, inclusion_probability FROM sampled_pairs")) == {
        "b": 0.5,
        "d": 1,
        "x": None,
    }
    assert not warehouse.rows("FROM gold_standard")
    assert set(warehouse.column("SELECT verdict FROM findings")) == {"too little data"}
