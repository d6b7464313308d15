import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from sklearn.linear_model import LogisticRegression

from kotokura.etl.analogy import methods
from kotokura.etl.analogy.run import run_analogies
from kotokura.etl.analogy.settings import Method
from kotokura.etl.vectors.load import load_vectors
from kotokura.etl.vectors.storing import unit
from tests.samples import add_model, add_pairs


@pytest.fixture
def asked(warehouse):
    """Vectors that gensim ships, with pairs near enough for some answers to be right."""
    path = datapath("lee_fasttext.vec")
    vectors = KeyedVectors.load_word2vec_format(path)
    load_vectors(warehouse, path, "lee")
    words = vectors.index_to_key[100:1700:200]
    pairs = [(word, vectors.most_similar(word)[at % 3][0]) for at, word in enumerate(words)]
    add_pairs(warehouse, "near", pairs)
    run_analogies(warehouse, methods=list(Method))
    return vectors, dict(pairs)


def details(warehouse, method):
    return warehouse.records("FROM analogy_details WHERE method = ? ORDER BY question_id", [method])


@pytest.mark.parametrize("method", ["3cosadd", "3cosmul"])
def test_top_ten_and_rank_are_gensims(warehouse, asked, method):
    vectors = asked[0]
    ask = vectors.most_similar if method == "3cosadd" else vectors.most_similar_cosmul
    rows = details(warehouse, method)
    assert len(rows) == 8 * 7
    for row in rows:
        ranked = ask(positive=[row["b"], row["c"]], negative=[row["a"]], topn=len(vectors))
        words = [word for word, _ in ranked]
        assert row["candidates"] == words[:10]
        assert row["rank"] == words.index(row["d"]) + 1
        assert row["points"] == {1: 1, 2: 0.5, 3: 0.25}.get(row["rank"], 0)
    scores = warehouse.column(
        "SELECT similarity FROM analogy_candidates WHERE method = ? AND question_id = ?"
        " ORDER BY rank",
        [method, row["question_id"]],
    )
    assert scores == pytest.approx([score for _, score in ranked[:10]], abs=1e-4)


@pytest.mark.parametrize("method", ["3cosadd", "neighbour"])
def test_the_honest_rank_lets_the_questions_own_words_win(warehouse, asked, method):
    vectors, _ = asked
    normed, at = vectors.get_normed_vectors(), vectors.key_to_index
    rows = warehouse.records(
        "FROM analogy_details JOIN analogy_ranks USING (method, question_id) WHERE method = ?",
        [method],
    )
    for row in rows:
        offset = normed[at[row["b"]]] - normed[at[row["a"]]] if row["a"] else 0
        scores = normed @ (normed[at[row["c"]]] + offset)
        assert row["honest_rank"] == 1 + (scores > scores[at[row["d"]]]).sum()
    assert any(row["honest_rank"] > row["rank"] for row in rows)


def test_an_answer_that_is_the_word_itself_wins_only_honestly(warehouse):
    add_model(warehouse, "m", ["go", "went", "cut", "x"], [[1, 0], [1, 0.1], [0, 1], [1, 1]])
    add_pairs(warehouse, "p", [("go", "went"), ("cut", "cut")])
    run_analogies(warehouse)
    assert warehouse.rows(
        "SELECT rank, honest_rank FROM analogy_ranks WHERE method = '3cosadd' AND asked_pair_id = 2"
    ) == [(None, 1)]


def test_the_placebo_keeps_the_length_of_an_offset_and_nothing_else():
    vectors = unit(np.random.default_rng(2).normal(size=(40, 300)).astype(np.float32))
    abc = np.array([(a, a + 10, c) for a in range(10) for c in range(20, 30)])
    queries = methods.placebo(vectors, abc)
    a, b, c = queries.product(np.eye(300, dtype=np.float32))[queries.rows.T]
    true_offsets = vectors[abc[:, 1]] - vectors[abc[:, 0]]
    assert c == pytest.approx(vectors[abc[:, 2]])
    lengths = np.linalg.norm(true_offsets, axis=1)
    assert np.linalg.norm(b - a, axis=1) == pytest.approx(lengths, rel=1e-5)
    assert np.abs((unit(b - a) * unit(true_offsets)).sum(axis=1)).max() < 0.25
    assert len(np.unique(b - a, axis=0)) == 10
    assert queries.scale[:, 0] == pytest.approx(1 / np.linalg.norm(b + c - a, axis=1), rel=1e-5)


def test_the_macros_agree_with_gensim(warehouse, asked):
    vectors = asked[0]
    assert warehouse.column("FROM neighbours('lee', 'the')") == [
        w for w, _ in vectors.most_similar("the")
    ]
    expected = vectors.most_similar(["to", "in"], ["the"])
    assert warehouse.column("FROM analogy('lee', 'the', 'to', 'in')") == [w for w, _ in expected]


def test_methods_that_ask_once_per_pair(warehouse, asked):
    vectors, pairs = asked
    unit = vectors.get_normed_vectors()
    at = vectors.key_to_index

    def best(scores, word):
        return [vectors.index_to_key[n] for n in np.argsort(-scores) if n != at[word]][:10]

    for row in details(warehouse, "neighbour"):
        assert row["candidates"] == best(unit @ unit[at[row["c"]]], row["c"])
    for row in details(warehouse, "3cosavg"):
        offsets = [unit[at[b]] - unit[at[a]] for a, b in pairs.items() if a != row["c"]]
        assert row["candidates"] == best(
            unit @ (unit[at[row["c"]]] + np.mean(offsets, 0)), row["c"]
        )
    assert len(details(warehouse, "lrcos")) == len(details(warehouse, "3cosavg")) == 8


def test_lrcos_fits_scikit_learns_regression():
    x = np.random.default_rng(1).normal(size=(60, 5)) + np.repeat([[1], [0]], [15, 45], axis=0)
    fitted = LogisticRegression(class_weight="balanced", tol=1e-8).fit(x, [1] * 15 + [0] * 45)
    expected = [*fitted.coef_[0], *fitted.intercept_]
    assert methods.classifier(x[:15], x[15:]) == pytest.approx(expected, abs=1e-3)


def test_lrcos_prefers_words_like_the_answers_but_never_sees_the_one_asked(warehouse, monkeypatch):
    taught, fit = [], methods.classifier
    monkeypatch.setattr(
        methods, "classifier", lambda *sides: taught.append(np.vstack(sides)) or fit(*sides)
    )
    stems = np.eye(12)
    rows = [[*stem, *tail] for stem in stems for tail in ([0, 0, 0], [1, 0, 0], [0, 0.8, 0])]
    add_model(warehouse, "m", [f"{kind}{n}" for n in range(12) for kind in "wax"], rows)
    add_pairs(warehouse, "p", [(f"w{n}", f"a{n}") for n in range(12)])
    run_analogies(warehouse, methods=["lrcos"])
    assert [row["rank"] for row in details(warehouse, "neighbour")] == [2] * 12
    assert [row["rank"] for row in details(warehouse, "lrcos")] == [1] * 12
    # Each stem has a dimension of its own, and of its three words only x may be seen.
    assert [sorted(examples[:, n].round(2))[-2:] for n, examples in enumerate(taught)] == [
        [0, pytest.approx(0.78)]
    ] * 12


def test_ties_go_to_the_earlier_word_across_blocks(warehouse):
    matrix = np.tile([0.0, 1, 1], (9000, 1))
    matrix[:3] = [[1, 0, 0], [1, 1, 0], [0, 0, 1]]
    add_model(warehouse, "m", [f"w{n}" for n in range(9000)], matrix)
    add_pairs(warehouse, "p", [("w0", "w1"), ("w2", "w8500")])
    run_analogies(warehouse)
    row = details(warehouse, "3cosadd")[0]
    assert (row["rank"], row["candidates"]) == (8498, [f"w{n}" for n in range(3, 13)])


def test_unknown_words_stay_and_the_best_accepted_answer_counts(warehouse):
    add_model(warehouse, "m", "abcde", [[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1], [-1, 0, 0]])
    add_pairs(warehouse, "p", [("a", "b"), ("c", "e", "d"), ("x", "y")])
    run_analogies(warehouse, methods=list(Method))
    assert details(warehouse, "3cosadd")[0]["rank"] == 1
    assert set(warehouse.rows("SELECT method, questions, answered FROM analogy_scores")) == {
        ("3cosadd", 6, 2), ("3cosmul", 6, 2), ("3cosavg", 3, 2), ("lrcos", 3, 2),
        ("neighbour", 3, 2), ("placebo", 6, 2),
    }  # fmt: skip


def test_a_model_without_the_words_has_no_score(warehouse):
    add_model(warehouse, "m", ["行く", "来る", "ない"], np.eye(3))
    add_pairs(warehouse, "negation", [("行く", "行かない"), ("来る", "来ない")])
    run_analogies(warehouse, methods=list(Method))
    assert set(warehouse.rows("SELECT mean_points, accuracy, coverage FROM analogy_scores")) == {
        (None, None, 0)
    }
    assert set(warehouse.column("SELECT verdict FROM findings")) == {"too little data"}
    assert "joined word" in warehouse.value("SELECT caveat FROM pair_coverage")
