"""Reliability against its formula, and against what a second panel really gives."""

import numpy as np
import polars as pl
import pytest

from kotokura.etl.norms.load import load_norms
from tests.simulations import panels

RELIABILITY = "SELECT pairs, pearson, reliability FROM split_half_reliability"


def test_recollection_needs_only_counts(warehouse, file):
    counts = "relation,cue,target,n,out_of\nr,a,x,3,5\nr,a,y,1,5\nr,a,z,0,5\nr,b,x,2,3\nr,c,x,1,1\n"
    load_norms(warehouse, "recollection", [file(counts)], "s")
    expected = (3 * 2 * 5 / 4 + 2 * 1 * 3 / 2) / (9 + 1 + 4)
    assert warehouse.rows(RELIABILITY) == [(3, None, pytest.approx(expected))]


def test_targets_that_nobody_shares_give_0_and_not_less(warehouse, file):
    rows = "".join(f"r,S{n},{cue},{cue}{n}\n" for n in range(8) for cue in "abc")
    load_norms(warehouse, "recollection", [file("relation,subject,cue,response\n" + rows)], "s")
    assert warehouse.rows(RELIABILITY) == [(24, None, 0)]


@pytest.mark.parametrize(("subjects", "expected"), [(8, 0.5), (15, 0.66), (40, 0.85)])
def test_samples_of_eat_agree_with_a_second_panel(warehouse, file, real_data, subjects, expected):
    eat = pl.read_csv(real_data / "norms/tidy/eat_recollection.csv.gz").drop_nulls()
    eat = eat.filter(pl.col("stimulus").is_in(eat["stimulus"].unique().sort()[::8].implode()))
    answers = (
        eat.select("stimulus", pl.col("target").repeat_by("weight"))
        .explode("target")
        .sample(fraction=1, shuffle=True, seed=0)
        .with_columns(panel=pl.int_range(pl.len()).over("stimulus") // subjects)
        .filter(pl.len().over("stimulus") >= 2 * subjects)
    )
    counts = answers.group_by("stimulus", "target").agg(
        weight=(pl.col("panel") == 0).sum(), second=(pl.col("panel") == 1).sum()
    )
    first = counts.filter(pl.col("weight") > 0).drop("second")
    first = first.with_columns(relation=pl.lit("r"), out_of=subjects)
    load_norms(warehouse, "recollection", [file(first.write_csv())], "s")
    one, two = counts.select("weight", "second").to_numpy().T.astype(float)
    [(_, _, found)] = warehouse.rows(RELIABILITY)
    assert found == pytest.approx(one @ two / np.sqrt((one @ one) * (two @ two)), abs=0.02)
    assert found == pytest.approx(expected, abs=0.04)


def load_judgments(warehouse, file, judge, accepts, is_asked, study="s"):
    pair, _ = is_asked.nonzero()
    rows = "".join(
        f"r,J{who},s{number},t,{'yes' if answer else 'no'}\n"
        for number, who, answer in zip(pair, judge[is_asked], accepts[is_asked], strict=True)
    )
    path = file("relation,subject,stimulus,target,judgment\n" + rows, f"{study}.csv")
    load_norms(warehouse, "relevancy", [path], study)


def test_relevancy_is_cronbachs_alpha_if_all_judge_every_pair(warehouse, file):
    random = np.random.default_rng(0)
    accepts = random.normal(size=(50, 1)) + np.linspace(-1, 1, 7) > random.normal(size=(50, 7))
    load_judgments(warehouse, file, np.indices((50, 7))[1], accepts, np.ones((50, 7), bool))
    alpha = 7 / 6 * (1 - accepts.var(axis=0).sum() / accepts.sum(axis=1).var())
    [(pairs, half, found)] = warehouse.rows(RELIABILITY)
    assert (pairs, found, 2 * half / (1 + half)) == pytest.approx((50, alpha, alpha))


@pytest.mark.parametrize(("lists", "least_work"), [(1, 1), (20, 1), (1, 0.2)])
def test_relevancy_agrees_with_a_second_panel(warehouse, file, lists, least_work):
    random = np.random.default_rng(0)
    pairs, judges, studies = 600, 10, 12
    correlations = []
    for study in range(studies):
        related = random.normal(0, 0.8, (pairs, 1))
        judge = random.integers(lists, size=(pairs, 1)) * judges + range(judges)
        is_asked = random.random(judge.shape) < np.linspace(1, least_work, judges)
        first, second = (
            related + 0.6 * panels.traits(random, lists * judges)[0, judge]
            > random.normal(size=judge.shape)
            for _ in range(2)
        )
        load_judgments(warehouse, file, judge, first, is_asked, f"s{study}")
        shares = [each.mean(axis=1, where=is_asked) for each in (first, second)]
        correlations.append(np.corrcoef(shares)[0, 1])
    found = warehouse.value("SELECT avg(reliability) FROM split_half_reliability")
    assert found == pytest.approx(np.mean(correlations), abs=0.02)
