"""Families of layers: their figure, the layer that stands for them, and failures across models."""

import json
from collections import defaultdict

import numpy as np
import pytest

import kotokura
from kotokura.warehouse import KotokuraError, Warehouse
from tests.report.test_page import MARKS, browsing
from tests.samples import add_model, add_pairs

PAIRS = [(f"w{n}", f"a{n}") for n in range(12)]
WORDS = [word for pair in PAIRS for word in pair]


def vectors(noise, seed, extra=0):
    """Each answer is its word plus one offset and noise. But a0 points away from w0."""
    random = np.random.default_rng(seed)
    words, offset = random.normal(size=(12, 16)), random.normal(size=16)
    answers = words + offset + noise * random.normal(size=(12, 16))
    answers[0] = -words[0] - offset
    return np.vstack([np.hstack([words, answers]).reshape(24, 16), random.normal(size=(extra, 16))])


@pytest.fixture(scope="module")
def layered(tmp_path_factory):
    """The last layer of `bert` is its best. `plain` has more words, and `part` lacks a pair."""
    with Warehouse.open(tmp_path_factory.mktemp("layers") / "a.duckdb", write=True) as warehouse:
        add_pairs(warehouse, "p", PAIRS)
        for layer in range(11):
            name = f"bert-layer{layer}"
            add_model(warehouse, name, WORDS, vectors(5 - layer / 2, layer), "bert")
            warehouse.rows("UPDATE models SET layer = ? WHERE model = ?", [layer, name])
        add_model(warehouse, "plain", [*WORDS, *"xyz"], vectors(2, 20, extra=3))
        add_model(warehouse, "part", WORDS[:-2], vectors(3, 21)[:-2])
        kotokura.run_analogies(warehouse)
        yield warehouse


def shares_by_hand(warehouse):
    """For each word, the share of the points that each model earns, by a plain loop."""
    shares = defaultdict(dict)
    for model in warehouse.column("SELECT model FROM models"):
        words, matrix = kotokura.vectors(warehouse, model)
        unit = dict(zip(words, matrix / np.linalg.norm(matrix, axis=1)[:, None], strict=True))
        known = [pair for pair in PAIRS if pair[0] in unit]
        for c, d in known:
            points = []
            for a, b in (pair for pair in known if pair[0] != c):
                query = unit[b] - unit[a] + unit[c]
                ahead = [w for w in set(words) - {a, b, c} if unit[w] @ query > unit[d] @ query]
                points.append({0: 1, 1: 0.5, 2: 0.25}.get(len(ahead), 0))
            shares[c][model] = np.mean(points)
    return shares


def test_failures_across_models_are_those_of_a_plain_loop(layered):
    shares = shares_by_hand(layered)
    rows = kotokura.table(layered, "pair_failures", method="3cosadd").to_dicts()
    assert len(rows) == 12 and [row["word"] for row in rows if row["fails_in_all"]] == ["w0"]
    assert rows[0]["word"] == "w0"
    for row in rows:
        own = shares[row["word"]]
        families = {model.split("-")[0] for model in own}
        succeeding = {model.split("-")[0] for model, share in own.items() if share >= 0.5}
        assert (row["models"], row["unknown_to"]) == (len(own), 13 - len(own))
        assert row["failing_models"] == sum(share < 0.5 for share in own.values())
        assert row["families"] == len(families)
        assert row["failing_families"] == len(families - succeeding)
        assert row["mean_share"] == pytest.approx(np.mean(list(own.values())))
        assert row["best_share"] == pytest.approx(max(own.values()))
        assert own.get(row["best_model"], 0) == max(own.values())
        assert row["caveat"] == "different candidates"


def test_a_pair_that_no_model_knows_neither_fails_nor_succeeds(warehouse):
    add_model(warehouse, "m", WORDS[:-2], vectors(0, 1)[:-2])
    add_pairs(warehouse, "p", PAIRS)
    kotokura.run_analogies(warehouse)
    assert warehouse.rows(
        "SELECT models, unknown_to, fails_in_all, best_share, caveat FROM pair_failures"
        " WHERE word = 'w11' AND method = '3cosadd'"
    ) == [(0, 1, None, None, None)]
    assert "other models" not in str(kotokura.explain(warehouse, "w1"))
    with pytest.raises(KotokuraError, match="two layers of one family"):
        kotokura.figure(warehouse, "layers")


def test_explain_says_how_the_pair_does_elsewhere(layered):
    own = shares_by_hand(layered)["w11"]
    failing = sum(share < 0.5 for model, share in own.items() if model != "plain")
    said = kotokura.explain(layered, "w11", model="plain").sentences
    assert said[0].endswith("among 27 candidates.")
    assert f"it fails in {failing} of 11 layers of bert" in said[-1]
    assert "it is unknown to part" in said[-1] and "different words (24 to 27" in said[-1]
    assert "every model" not in said[-1]
    assert "fails in every model" in kotokura.explain(layered, "w0").sentences[-1]


def test_the_middle_layer_stands_for_its_family_and_says_so(layered, tmp_path):
    best = "SELECT arg_max(model, mean_points) FROM analogy_scores WHERE method = '3cosadd'"
    assert layered.value(best) != "bert-layer5"
    note = "bert-layer5 stands for bert: it is the middle of its 11 asked layers"
    explained = kotokura.explain(layered, "w3", model="bert")
    assert explained.model == "bert-layer5" and note in explained.sentences[0]
    found = kotokura.findings(layered, model="bert")
    assert [section.title for section in found.sections] == ["bert-layer5 on p"]
    assert note in found.sections[0].summary[0]
    assert dict(found.overview)["model"] == [f"bert-layer{layer}" for layer in range(11)]
    assert note in " ".join(kotokura.export(layered, "sums", to=tmp_path / "a.svg").notes)
    drawn = kotokura.figure(layered, "sums", model="bert").to_dict()
    assert drawn["title"]["text"] == "bert-layer5, the middle layer"

    chosen = kotokura.findings(layered, model="bert-layer9")
    assert "stands for" not in str(chosen) and "all of the model's 24 words" in str(chosen)


def test_figures_remark_on_different_candidates(layered):
    for name in ("layers", "scores"):
        mixed, alike = (
            json.dumps(kotokura.figure(layered, name, model=model).to_dict())
            for model in (None, "bert")
        )
        assert "not comparable" in mixed and "27 words" in mixed
        assert "among 24 candidates" in alike and "not comparable" not in alike


def test_the_page_draws_each_layer_and_the_other_models(layered, tmp_path):
    shares = shares_by_hand(layered)

    def score(model):
        return pytest.approx(np.mean([own[model] for own in shares.values()]))

    kotokura.export(layered, to=tmp_path / "a.html")
    with browsing(tmp_path / "a.html", width=390) as page:
        dots = page.evaluate(MARKS, ["layers", "symbol"])
        assert {dot["layer"]: dot["mean_points"] for dot in dots} == {
            layer: score(f"bert-layer{layer}") for layer in range(11)
        }
        levels = {rule["model"]: rule for rule in page.evaluate(MARKS, ["layers", "rule"])}
        assert levels.keys() == {"plain", "part"}
        assert levels["plain"]["mean_points"] == score("plain")
        assert "different words (22 to 27 candidates)" in page.inner_text("#findings")
        assert page.locator("#findings details").count() == 3
        assert page.evaluate("document.documentElement.scrollWidth") == 390
