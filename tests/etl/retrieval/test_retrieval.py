from collections import defaultdict

import numpy as np
import pytest
import pytrec_eval
from scipy.stats import spearmanr

from kotokura.etl.corpus.load import load_text
from kotokura.etl.norms.load import load_norms
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.retrieval.lexicons import load_lexicon
from kotokura.etl.retrieval.run import run_retrieval
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError
from tests.samples import add_model, add_pairs


@pytest.fixture
def gold(warehouse, file):
    def load(pairs, relation="synonymy", **options):
        text = "cue,target,n\n" + "".join(f"{a},{b},{n[0] if n else 2}\n" for a, b, *n in pairs)
        path = file(text, f"{relation}{len(text)}.csv")
        load_norms(
            warehouse,
            "recollection",
            [path],
            "s",
            NormSettings(relation=relation, out_of=99),
            **options,
        )

    return load


def retrieved(warehouse, stimulus):
    return warehouse.column(
        "SELECT target FROM retrieval_results WHERE stimulus = ? ORDER BY rank", [stimulus]
    )


def on_a_circle(count):
    """The first word's neighbours are the others, in order."""
    angles = np.arange(count) / 10
    return np.column_stack([np.cos(angles), np.sin(angles)])


def test_the_worked_example_and_an_unknown_stimulus(warehouse, gold):
    add_model(warehouse, "m", [f"w{n}" for n in range(12)], on_a_circle(12))
    gold([("w0", "w1"), ("w0", "w4"), ("w0", "w10"), ("unknown", "other"), ("w5", "w6", 1)])
    run_retrieval(warehouse)
    [scores] = warehouse.records("FROM retrieval_scores")
    assert (scores["stimuli"], scores["covered"], scores["target_coverage"]) == (2, 1, 0.75)
    assert scores["eleven_point_known"] == pytest.approx(0.6091, abs=5e-5)
    assert scores["eleven_point_precision"] == pytest.approx(0.6091 / 2, abs=5e-5)
    assert (
        warehouse.column("SELECT precision * 2 FROM precision_recall ORDER BY recall")
        == [1] * 4 + [0.5] * 3 + [0.3] * 4
    )
    assert len(retrieved(warehouse, "w5")) == 11
    assert warehouse.value("SELECT stimuli FROM retrieval_scores_at(min_recollection := 1)") == 3


def test_a_model_ranks_as_brute_force_does_and_scores_as_trec_eval_does(warehouse, gold):
    random = np.random.default_rng(1)
    matrix = random.normal(size=(6000, 8)).astype(np.float32)
    add_model(warehouse, "m", [f"w{n}" for n in range(6000)], matrix)
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    orders = {s: np.argsort(-(unit @ unit[s]), kind="stable")[1:] for s in range(0, 6000, 200)}
    pairs = [
        (s, t, random.integers(2, 99))
        for s, order in orders.items()
        for t in order[np.unique(random.geometric(0.003, 12))]
    ]
    gold([(f"w{s}", f"w{t}", n) for s, t, n in pairs])
    run_retrieval(warehouse)
    relevant, run = defaultdict(dict), {}
    for s, t, _ in pairs:
        relevant[str(s)][f"w{t}"] = 1
    for s, order in orders.items():
        found = retrieved(warehouse, f"w{s}")
        assert unit[[int(word[1:]) for word in found]] @ unit[s] == pytest.approx(
            unit[order[:1000]] @ unit[s], abs=1e-6
        )
        run[str(s)] = {word: -float(rank) for rank, word in enumerate(found)}
    measures = ("map", "recip_rank", "P_10")
    trec = pytrec_eval.RelevanceEvaluator(relevant, measures).evaluate(run).values()
    assert warehouse.rows(
        "SELECT mean_average_precision, mean_reciprocal_rank, precision_at_10 FROM retrieval_scores"
    ) == [pytest.approx([np.mean([each[name] for each in trec]) for name in measures])]
    rho = spearmanr([unit[s] @ unit[t] for s, t, _ in pairs], [n for *_, n in pairs])[0]
    assert warehouse.rows("SELECT covered, spearman FROM model_agreement") == [
        pytest.approx((len(pairs), rho))
    ]


def test_colliding_keys_use_the_earliest_row_and_ties_the_earlier_word(warehouse, gold):
    add_model(
        warehouse, "m", ["Cat", "b", "a", "cat", "far"], [[1, 0], [1, 1], [1, 1], [-1, 0], [-1, 0]]
    )
    gold([("CAT", "a")])
    run_retrieval(warehouse)
    assert retrieved(warehouse, "CAT") == ["b", "a", "far"]


def test_inflected_forms_are_no_candidates_once_the_corpus_says_so(warehouse, gold, file):
    add_model(warehouse, "m", ["舞う", "踊った", "踊る"], on_a_circle(3))
    gold([("舞う", "踊る")])
    run_retrieval(warehouse)
    assert retrieved(warehouse, "舞う") == ["踊った", "踊る"]
    assert load_text(warehouse, [file("彼は踊った。私も踊る。", "a.txt")]).dropped == (
        "retrieval s/m",
    )
    run_retrieval(warehouse)
    assert retrieved(warehouse, "舞う") == ["踊る"]


def test_a_thesaurus_gives_its_categories_in_seeded_order(warehouse, gold, file):
    text = "word,category\nCat,1.55\ncat,x\nother,1.5500\nlion,x\n" + "".join(
        f"w{n},1.55\n" for n in range(30)
    )
    load_lexicon(warehouse, "thesaurus", file(text), "t")
    gold([("cat", "lion")])
    orders = []
    for seed in (1, 2, 1):
        run_retrieval(warehouse, seed=seed, replace=True)
        orders.append(retrieved(warehouse, "cat"))
    assert orders[0] == orders[2] != orders[1]
    assert sorted(orders[0]) == sorted(["lion", *(f"w{n}" for n in range(30))])


def test_a_dictionary_ranks_by_the_cosine_of_tf_idf(warehouse, gold, file):
    text = "word,definition\n猫,鼠を捕る小さな動物\n犬,人に飼われた動物\n"
    text += "鼬,鼠を捕った動物\n鼬,鼠の敵\n石,the hard rock\n"
    load_lexicon(warehouse, "dictionary", file(text), "d")
    gold([("猫", "犬")])
    run_retrieval(warehouse)
    assert warehouse.column("SELECT terms FROM definitions")[2:] == [
        ["鼠", "捕る", "動物"],
        ["鼠", "敵"],
        ["hard", "rock"],
    ]
    two, three, one = np.log([2, 4 / 3, 4])
    dog = three * three / np.linalg.norm([two, two, three]) / np.linalg.norm([one, one, three])
    weasel = (
        (3 * two * two + three * three)
        / np.linalg.norm([two, two, three])
        / np.linalg.norm([2 * two, two, three, one])
    )
    assert warehouse.rows("SELECT target, score FROM retrieval_results ORDER BY rank") == [
        ("鼬", pytest.approx(weasel)),
        ("犬", pytest.approx(dog)),
    ]


def test_only_a_new_stimulus_makes_rankings_stale(warehouse, gold):
    add_model(warehouse, "m", "abc", on_a_circle(3))
    gold([("a", "b")])
    run_retrieval(warehouse)
    gold([("a", "c", 10)], append=True)
    assert run_retrieval(warehouse)[0].reused
    gold([("b", "c"), ("b", "a")], append=True)
    assert not warehouse.rows("FROM retrieval_scores")


def test_confusion_counts_how_often_an_antonym_or_negation_beats_a_synonym(warehouse, gold):
    add_model(warehouse, "m", ["s", "near", "opposite", "far", "farther", "not"], on_a_circle(6))
    gold([("s", "near"), ("s", "far"), ("s", "farther")], "類義語")
    gold([("s", "opposite")], "antonymy")
    add_pairs(warehouse, "negation", [("s", "not")])
    assert dict(warehouse.rows("SELECT rival, confusion FROM relation_confusion")) == pytest.approx(
        {"antonymy": 2 / 3, "negation": 0}
    )


def test_models_and_lexicons_share_their_names(warehouse, file):
    add_model(warehouse, "m", "ab", np.eye(2))
    with pytest.raises(KotokuraError, match="already uses that name"):
        load_lexicon(warehouse, "thesaurus", file("word,category\na,1\n"), "m")


def test_the_sudachi_list_loads_with_options_alone(warehouse, real_data):
    columns = TableSettings((("word", "9"), ("category", "1")))
    load_lexicon(
        warehouse,
        "thesaurus",
        real_data / "norms/published/sudachi-synonyms/synonyms.txt",
        "t",
        columns,
    )
    assert warehouse.rows(
        "SELECT word, category FROM lexicon_words JOIN thesaurus_entries USING (position)"
        " ORDER BY position, category LIMIT 1"
    ) == [("曖昧", "000001")]
