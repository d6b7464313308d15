import random
from collections import Counter

import numpy as np
import pytest

import kotokura
from kotokura.etl.corpus.load import load_text
from tests.samples import add_model, add_pairs

FLAGS = "has_answer_variant, has_word_variant, is_rare, has_other_contexts"
PAIRS = [("ある", "ない"), ("わかる", "わからない"), ("書く", "書かない"), ("x", "y")]
WORDS = ["ある", "ない", "無い", "わかる", "わからない", "分かる", "書く", "書かない"]


def ask(warehouse, seed=None):
    add_model(warehouse, "m", WORDS, np.eye(8), seed=seed)
    add_pairs(warehouse, "p", PAIRS)
    kotokura.run_analogies(warehouse, pair_set="p")
    # Whatever the example, these words win.
    for pair_id, winner, rank in ((0, "無い", 9), (1, "分かる", 9), (2, "書かない", 1)):
        warehouse.connection.execute(
            "UPDATE analogy_ranks SET candidates = [?], rank = ? WHERE is_answered AND"
            " asked_pair_id = ? + (SELECT min(pair_id) FROM word_pairs WHERE pair_set = 'p')",
            [winner, rank, pair_id],
        )
    return warehouse.rows(
        f"SELECT diagnosis, outcome, {FLAGS} FROM diagnoses WHERE method = '3cosadd'"
        " ORDER BY pair_id"
    )


def said(warehouse, word):
    return " ".join(kotokura.explain(warehouse, word, pair_set="p").sentences)


def test_flags_stand_apart_from_the_outcome(warehouse, file):
    text = "本がある。本がない。本が無い。話がわかる。話が分かる。話がわからない。字を書く。" * 80
    kotokura.load_corpus(warehouse, file(text + "字を書かない。" * 7, "a.txt"))
    assert ask(warehouse, seed=1)[:3] == [
        ("crowded out by a variant", "fails", True, False, False, False),
        ("crowded out by a spelling of the word", "fails", False, True, False, False),
        ("succeeds", "succeeds", False, False, True, None),
    ]
    assert (
        "spelling of わかる wins: such spellings, above all 分かる, come first in 2 of 2"
        in said(warehouse, "わかる")
    )
    assert said(warehouse, "書く").startswith("Succeeds")
    assert (
        "Rare: 書かない occurs only 7 times. Of the pairs with this flag, 0 of 1 fail; without it,"
        " 2 of 2." in said(warehouse, "書く")
    )
    assert dict(warehouse.rows("SELECT miss, share FROM miss_kinds WHERE method = '3cosadd'")) == {
        "spelling of the answer": 0.5,
        "spelling of the word": 0.5,
    }


def test_without_a_corpus_nothing_is_ruled_out(warehouse):
    found = ask(warehouse)
    assert found[0] == ("not tested", "fails", None, None, None, None)
    assert found[3][:2] == ("unknown to the model",) * 2
    sentences = said(warehouse, "ある")
    assert "Not tested" in sentences and "There is no corpus" in sentences
    assert "Below the threshold" not in sentences


def test_how_often_each_flag_goes_with_failure(demo):
    rows = demo.records("FROM diagnoses WHERE method = '3cosadd'")
    for counted in demo.records("FROM flag_outcomes WHERE method = '3cosadd'"):
        tally = Counter((row[counted["flag"]], row["outcome"]) for row in rows)
        assert (counted["flagged_failing"], counted["flagged"], counted["unflagged_failing"]) == (
            tally[True, "fails"],
            tally[True, "fails"] + tally[True, "succeeds"],
            tally[False, "fails"],
        )


def test_how_often_an_experiment_bears_a_flag_out(experimented):
    flagged = dict(
        experimented.rows("SELECT word, has_other_contexts FROM diagnoses WHERE method = '3cosadd'")
    )
    effects = experimented.records("FROM pair_effects")
    cases = {
        "has_other_contexts": [
            (flagged[row["word"]], row["verdict"] == "supported")
            for row in effects
            if (row["arm"], row["against"]) == ("alike", "random")
        ],
        "is_rare": [
            (row["against"] == "10", row["verdict"] == "supported")
            for row in effects
            if (row["experiment"], row["arm"]) == ("frequency", "rest")
        ],
    }
    for flag, own in cases.items():
        [row] = experimented.records("FROM flag_agreement WHERE flag = ?", [flag])
        assert (row["flagged_helped"], row["unflagged_helped"], row["agreement"]) == pytest.approx(
            (own.count((True, True)), own.count((False, True)), np.mean([a == b for a, b in own]))
        )


def test_a_share_of_the_ceiling_has_an_interval_or_no_figure(warehouse, file):
    """300 pairs of words with the same skewed contexts, so the true share is 1."""
    chance = random.Random(1)
    names = ["".join(chance.choices("abcdefghij", k=8)) for _ in range(1000)]
    words, contexts = names[:600], names[600:]
    weights = [1 / rank for rank in range(1, 401)]
    counts = [(24, 45, 120)[at // 2 % 3] * (1 if at % 2 else 4) for at in range(600)]
    lines = [
        f"{context} {word}。"
        for word, count in zip(words, counts, strict=True)
        for context in chance.choices(contexts, weights, k=count)
    ]
    load_text(warehouse, [file("\n".join(lines), "a.txt")])
    add_pairs(warehouse, "p", zip(words[::2], words[1::2], strict=True))
    rows = warehouse.query("FROM matched_intersections")
    assert rows.filter(sample_size=24)["share_of_ceiling"].null_count() == 100
    shown = rows.drop_nulls("share_of_ceiling")
    covers = (shown["share_of_ceiling_low"] < 1) & (shown["share_of_ceiling_high"] > 1)
    assert len(shown) > 180 and covers.mean() > 0.93
    add_model(warehouse, "m", words, np.random.default_rng(1).normal(size=(600, 4)))
    kotokura.run_analogies(warehouse, method="neighbour")
    flags = warehouse.query(
        "FROM diagnoses_for('word_pairs', ceiling_below := 0.9) WHERE share_of_ceiling < 0.9"
    )
    assert len(flags) > 0
    assert (flags["has_other_contexts"].is_null() == (flags["share_of_ceiling_high"] >= 1)).all()
    assert shown.filter(sample_size=120)["share_of_ceiling_low"].median() > 0.5
