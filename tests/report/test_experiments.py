"""What the reports say before and after experiments."""

import re

import numpy as np
import pytest

import kotokura
from kotokura import KotokuraError
from kotokura.report.page.writing import export_page
from tests.report.test_page import MARKS, browsing
from tests.samples import add_model, add_pairs


def flat(document):
    return " ".join(str(document).split())


def test_before_any_experiment_the_evidence_is_called_an_association(demo):
    assert "so the evidence is only an association" in flat(kotokura.explain(demo, "待つ"))
    suggested = kotokura.status(demo).next_commands
    assert {f"kotokura run experiment {name}" for name in ("contexts", "frequency")} < {*suggested}
    with pytest.raises(KotokuraError, match=r"no results for the figure arms.*experiment contexts"):
        kotokura.figure(demo, "arms")


def test_findings_gain_each_experiments_effect_with_its_placebo(experimented):
    assert "experiment" not in " ".join(kotokura.status(experimented).next_commands)
    found = [each for each in kotokura.findings(experimented) if each.claim.startswith("Exper")]
    assert [each.test_number for each in found] == [6, 7, 8]
    means = {
        arm: figures
        for arm, *figures in experimented.rows(
            "SELECT arm, avg(mean_points), avg(placebo_points) FROM experiment_results"
            " WHERE experiment = 'contexts' GROUP BY arm"
        )
    }
    expected = np.subtract(means["alike"], means["random"])
    assert [found[1].estimate, found[1].placebo] == pytest.approx(expected)
    assert found[2].claim.endswith("得ない after ざるを") and found[2].verdict == "too little data"


def test_explain_says_what_was_measured_and_what_fell_in_each_half(experimented):
    explanation = kotokura.explain(experimented, "待つ")
    text = flat(explanation)
    earned = re.search(r"shared contexts it earns ([\d.]+) points, against ([\d.]+) from a r", text)
    sums = experimented.column(
        "SELECT 99 * avg(mean_points) FROM experiment_results WHERE word = '待つ'"
        " AND arm IN ('alike', 'random') GROUP BY arm ORDER BY arm"
    )
    assert list(map(float, earned.groups())) == pytest.approx(sums, abs=0.5)
    placebos = experimented.column(
        "SELECT 99 * avg(placebo_points) FROM experiment_results WHERE word = '待つ'"
        " AND arm IN ('alike', 'random') GROUP BY arm ORDER BY arm"
    )
    beside = re.search(r"random offsets it is ([\d.]+) against (\d+(?:\.\d)?)", text)
    assert list(map(float, beside.groups())) == pytest.approx(placebos, abs=0.5)
    by_other = flat(kotokura.explain(experimented, "待つ", method="neighbour"))
    assert "Experiments ask by 3cosadd, and not by neighbour" in by_other
    halves = {(half.word, half.arm): half.bigrams for half in explanation.experiments[0].halves}
    assert [bigram for bigram, _ in halves["待たない", "unlike"]] == ["論 を"]
    assert len(halves["待たない", "alike"]) > 1
    assert "One seed cannot tell" in flat(kotokura.explain(experimented, "得る"))


def test_explain_says_when_seeds_cannot_tell_and_when_a_pair_was_left_out(experimented):
    unclear = experimented.value(
        "SELECT word FROM pair_effects WHERE against = 'random' AND verdict = 'inconclusive'"
    )
    assert "3 seeds cannot tell" in flat(kotokura.explain(experimented, unclear))
    rare = experimented.value("SELECT word FROM diagnoses WHERE is_rare")
    text = flat(kotokura.explain(experimented, rare))
    assert "No experiment has tested this pair" in text and "needs 40 occurrences" in text


def test_explain_takes_any_word_and_any_two(demo):
    alone = kotokura.explain(demo, "医者")
    assert "医者 is in no pair" in flat(alone) and len(alone.examples) == 5
    nearest = demo.column("FROM neighbours('word2vec', '医者', most := 50)")
    assert [each.word for each in alone.neighbours] == nearest[:5]
    both = kotokura.explain(demo, "医者", nearest[40])
    assert f"{nearest[40]} is number 41 among the neighbours" in flat(both)
    assert both.intersection == pytest.approx(
        demo.value(f"SELECT intersection FROM intersection('医者', '{nearest[40]}')")
    )
    assert kotokura.explain(demo, "書いた", "書く").pair_set == "past"


def test_explain_gives_each_contexts_share_of_its_word(demo):
    explanation = kotokura.explain(demo, "待つ")
    totals = [each.occurrences for each in explanation.frequencies]
    for each in explanation.contexts:
        counts = [each.word_occurrences, each.answer_occurrences]
        assert [each.word_share, each.answer_share] == pytest.approx(np.divide(counts, totals))


def test_explain_says_that_a_word_was_passed_over(warehouse, file):
    text = "雨が続く。雨が続いた。" * 6 + "雨が続かない。"
    kotokura.load_corpus(warehouse, file(text, "a.txt"))
    reason = "続く was passed over for negation: 続かない occurs fewer than 5 times."
    assert reason in kotokura.explain(warehouse, "続く").sentences
    chosen = kotokura.explain(warehouse, "続く", pair_set="negation")
    assert reason in chosen.sentences
    assert [each[:2] for each in chosen.frequencies] == [("続く", 6), ("続かない", 1)]


def test_explain_knows_further_answers_and_names_only_the_word_that_is_missing(warehouse):
    add_model(warehouse, "m", ["man", "woman", "child", "up", "down"], np.eye(5))
    add_pairs(warehouse, "p", [("man", "woman", "child"), ("up", "down"), ("in", "out")])
    kotokura.run_analogies(warehouse)
    for words in (["child"], ["man", "child"]):
        explanation = kotokura.explain(warehouse, *words)
        assert explanation.words == ["man", "woman"]
        assert "child is accepted as an answer too" in flat(explanation)
    assert "m has no vector for out." in kotokura.explain(warehouse, "man", "out").sentences


def test_the_page_plots_each_arm(experimented, tmp_path):
    export_page(experimented, tmp_path / "page.html")
    with browsing(tmp_path / "page.html") as page:
        for figure, experiment in (("arms", "contexts"), ("occurrences", "frequency")):
            marks = [mark for mark in page.evaluate(MARKS, [figure, "symbol"]) if "word" in mark]
            expected = experimented.rows(
                "SELECT word, arm, avg(mean_points) FROM experiment_results WHERE experiment = ?"
                " GROUP BY ALL",
                [experiment],
            )
            drawn = {(mark["word"], mark["arm"]): mark["mean_points"] for mark in marks}
            assert drawn == pytest.approx({(word, arm): mean for word, arm, mean in expected})


def test_a_frequency_curve_has_the_same_pairs_at_every_point(experimented):
    rows = experimented.records("FROM experiment_results WHERE experiment = 'frequency'")
    members = {row["word"] for row in rows if row["arm"] == "100"}
    curve = experimented.records("FROM frequency_curves WHERE largest_sample = 100")
    assert {point["arm"] for point in curve} == {"10", "30", "100", "rest"}
    for point in curve:
        own = [row for row in rows if row["arm"] == point["arm"] and row["word"] in members]
        assert point["mean_points"] == pytest.approx(np.mean([row["mean_points"] for row in own]))
