import shutil

import numpy as np
import pytest

import kotokura
from kotokura import KotokuraError, Warehouse
from kotokura.etl.example.text import generate_text
from kotokura.etl.vectors import fitting
from tests.samples import add_model, add_pairs

QUICK = {"epochs": 2, "dimensions": 16}


@pytest.fixture(scope="module")
def built_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "a.txt").write_text("\n".join(generate_text().sentences[:30_000]))
    with Warehouse.open(folder / "built.duckdb", write=True) as warehouse:
        kotokura.build(warehouse, folder / "a.txt", verbs=12, **QUICK)
    return folder / "built.duckdb"


@pytest.fixture
def built(built_file, tmp_path):
    with Warehouse.open(shutil.copy(built_file, tmp_path), write=True, threads=1) as warehouse:
        yield warehouse


@pytest.fixture
def trained(monkeypatch):
    """Each training's run, with the text that it saw, and its result."""
    seen, fit = [], fitting._fit

    def watched(run):
        seen.append((run, fit(run)))
        return seen[-1][1]

    monkeypatch.setattr(fitting, "_fit", watched)
    return seen


def test_an_arm_is_asked_with_its_own_copies_and_without_the_others(built, trained):
    kotokura.run_experiment_frequency(built, seeds=1)
    [(run, fitted)] = trained
    text = run.text
    unit = dict(zip(text.counts, fitted.models[None], strict=True))
    unit = {name: vector / np.linalg.norm(vector) for name, vector in unit.items()}
    for arm in ("10", "30", "rest"):
        own = {word: unit[word] for word in unit if word not in text.originals}
        for name, word in text.originals.items():
            if str(text.counts[name]) == arm:
                own[word] = unit[name]
        rows = built.rows(
            "SELECT example.word, example.answer, asked.word, asked.answer, rank"
            " FROM experiment_ranks JOIN word_pairs AS asked ON asked_pair_id = asked.pair_id"
            " JOIN word_pairs AS example ON example_pair_id = example.pair_id"
            " WHERE arm = ? AND method = '3cosadd'",
            [arm],
        )
        assert len(rows) >= 2 * 11
        for a, b, c, d, rank in rows:
            goal = own[b] + own[c] - own[a]
            scores = np.array([own[word] @ goal for word in own if word not in (a, b, c)])
            score = own[d] @ goal
            assert (scores > score + 1e-5).sum() < rank <= (scores > score - 1e-5).sum()
        cosines = built.rows(
            "SELECT word, answer, cosine FROM experiment_results WHERE arm = ?", [arm]
        )
        for word, answer, cosine in cosines:
            assert cosine == pytest.approx(own[word] @ own[answer], abs=1e-5)


def test_it_trains_as_the_model_did_and_stores_only_ranks(built, trained):
    kept = [f"SELECT sum(hash(each)) FROM {table} AS each" for table in ("vectors", "sentences")]
    kotokura.train(built, name="other", window=2, negative=3, seed=7, min_count=9, **QUICK)
    before, (model_run, _) = [built.value(query) for query in kept], trained.pop()
    steps = []
    result = kotokura.run_experiment_contexts(
        built, model="other", seeds=2, progress=lambda *step: steps.append(step)
    )
    assert [run.settings.seed for run, _ in trained] == [7, 7, 8, 8]
    assert trained[0][0].settings == model_run.settings
    assert [built.value(query) for query in kept] == before
    assert steps[-1] == ("Training", 4, 4)
    assert "analogies other/negation/3cosadd" in [step.label for step in result.steps]
    assert built.rows("SELECT DISTINCT arm, seed FROM experiment_results ORDER BY ALL") == [
        (arm, seed) for arm in ("alike", "random", "unlike") for seed in (7, 8)
    ]
    assert built.column(
        "SELECT DISTINCT count(DISTINCT occurrences) FROM experiment_results GROUP BY pair_id"
    ) == [1]


@pytest.mark.parametrize("kind", [{"compose": True}, {"subwords": True}, {"trainer": "gensim"}])
def test_it_works_for_every_kind_of_model(built, trained, kind):
    kotokura.train(built, name="other", **kind, **QUICK)
    kotokura.run_experiment_frequency(built, model="other", seeds=1)
    run, fitted = trained[-1]
    assert built.value("SELECT count(rank) = count(*) FROM experiment_ranks")
    if "trainer" not in kind:  # A copy shares its word's parts, so they can hardly differ.
        names, matrix = list(run.text.counts), fitted.models["whole" if run.recipes else None]
        for copy, word in run.text.originals.items():
            one, other = matrix[names.index(copy)], matrix[names.index(word)]
            assert one @ other / np.linalg.norm(one) / np.linalg.norm(other) > 0.95


def test_it_is_a_step_like_any_other(built, trained, monkeypatch):
    kotokura.run_experiment_frequency(built, seeds=1)
    ranks = "SELECT * EXCLUDE (step_id) FROM experiment_ranks ORDER BY ALL"
    first = built.rows(ranks)
    assert kotokura.run_experiment_frequency(built, seeds=1).steps[0].reused
    with pytest.raises(KotokuraError, match="seeds 1, not 2"):
        kotokura.run_experiment_frequency(built, seeds=2)
    assert len(trained) == 1

    def interrupt(task, done, total):
        if len(trained) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kotokura.run_experiment_frequency(built, seeds=3, replace=True, progress=interrupt)
    assert built.rows(ranks) == first
    kotokura.run_experiment_frequency(built, seeds=2, replace=True)
    assert [row for row in built.rows(ranks) if row[0] == 1] == first
    assert (
        "experiment word2vec/negation/frequency"
        in kotokura.drop(built, "model", "word2vec").dropped
    )
    assert not built.rows("SELECT 1 FROM experiment_ranks UNION SELECT 1 FROM experiment_pairs")


def test_loaded_pairs_that_share_a_word_or_lack_one_are_left_out(built):
    pairs = [("彼", "彼女"), ("父", "母"), ("兄", "母"), ("姉", "姉"), ("先生", "宇宙人")]
    add_pairs(built, "people", pairs)
    said = str(kotokura.run_experiment_contexts(built, pair_set="people", seeds=1))
    assert "2 of 5 pairs treated" in said and "such as 兄 → 母" in said
    assert "too little data" in said
    assert built.rows("SELECT DISTINCT word, questions FROM experiment_results ORDER BY 1") == [
        ("彼", 4),
        ("父", 4),
    ]


def test_a_split_sets_apart_as_many_at_random(built_file, lab):
    shutil.copy(built_file, lab.path)
    [(word,)] = lab.rows("SELECT word FROM word_pairs WHERE pair_id = 1")
    [(apart, rest)] = lab.rows(
        "SELECT count(*) FILTER (is_after), count(*) FILTER (NOT is_after) FROM (SELECT"
        f" regexp_matches(left_context, ' (必ず|よく)$') AS is_after FROM concordance('{word}',"
        " most := 1000))"
    )
    said = lab(f"run experiment split {word} --after 必ず よく --seeds 1")
    assert f"Without the {apart} uses of {word} after よく, 必ず" in " ".join(said.split())
    assert "Reused" in lab(f"run experiment split {word} --after よく --after 必ず --seeds 1")
    assert dict(lab.rows("SELECT arm, occurrences FROM experiment_results")) == {
        "apart": apart,
        "rest": rest,
        "random": rest,
    }
    lab(f"run experiment split {word} --after は --seeds 1")
    assert lab.rows("SELECT count(*) FROM findings WHERE claim LIKE '%rises without%'") == [(2,)]


def test_what_cannot_be_tested_is_refused_before_any_training(built, trained):
    add_model(built, "loaded", ["a", "b"], np.eye(2))
    add_pairs(built, "absent", [("x", "y"), ("z", "w")])
    word = built.value("SELECT word FROM word_pairs WHERE pair_id = 1")
    before = built.rows("FROM steps")
    for call, message in (
        (lambda: kotokura.run_experiment_contexts(built, model="loaded"), "not trained here"),
        (lambda: kotokura.run_experiment_contexts(built, model="nope"), "nope"),
        (lambda: kotokura.run_experiment_contexts(built, pair_set="absent"), "each occur 40"),
        (lambda: kotokura.run_experiment_frequency(built, seeds=0), "seeds"),
        (lambda: kotokura.run_experiment_split(built, "彼", after="は"), "No pair has the word"),
        (lambda: kotokura.run_experiment_split(built, word, after="猫"), "never follows 猫"),
        (lambda: kotokura.run_experiment_split(built, word, after=[]), "needs the text"),
    ):
        with pytest.raises(KotokuraError, match=message):
            call()
    assert not trained and built.rows("FROM steps") == before
