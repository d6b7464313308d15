"""How many words competed: in retrieval, in files of earlier releases, and beside experiments."""

import lzma
import shutil

import numpy as np
import pytest

import kotokura
from kotokura.warehouse import Warehouse
from tests.samples import add_model
from tests.warehouse.test_upgrades import RELEASES


def test_retrieval_counts_the_words_that_it_can_give(lab, file):
    """With so few words, a model retrieves every candidate but the stimulus."""
    file("猫が走らない。犬が走る。鳥がいる。", "a.txt")
    words = ["猫", "犬", "いぬ", "鳥", "走る", "走らない", "Cat", "cat"]
    file("".join(f"{word} 1 {n}\n" for n, word in enumerate(words)), "m.vec")
    file("subject,cue,response\n1,猫,犬\n2,猫,犬\n3,猫,いぬ\n", "answers.csv")
    file("variant,word\nいぬ,犬\n", "spellings.csv")
    lab("load corpus a.txt")
    lab("load vectors m.vec --name m")
    lab("load recollection answers.csv --study s --relation r")
    lab("load spellings spellings.csv --study s")
    lab("run retrieval")
    assert {word for (word,) in lab.rows("SELECT target FROM retrieval_results")} == {
        "犬", "鳥", "走る", "Cat",
    }  # fmt: skip
    assert lab.rows("SELECT candidates FROM retrieval_scores") == [(5,)]


@pytest.mark.parametrize("write", [False, True], ids=["as it is", "upgraded"])
def test_a_released_run_was_among_all_words_of_its_model(tmp_path, write):
    path = tmp_path / "old.duckdb"
    path.write_bytes(lzma.decompress(RELEASES[0].read_bytes()))
    with Warehouse.open(path, write=write) as warehouse:
        counts = warehouse.rows("SELECT DISTINCT model, candidates FROM analogy_scores")
        words = {model: kotokura.vectors(warehouse, model).words for model, _ in counts}
        assert counts and dict(counts) == {model: len(own) for model, own in words.items()}
        assert warehouse.value("SELECT min(candidates) FROM retrieval_scores") > 0
        if write:
            same = words["word2vec"][::-1]
            add_model(warehouse, "new", same, np.random.default_rng(1).normal(size=(len(same), 4)))
            kotokura.run_analogies(warehouse, model="new", pair_set="negation")
            compared = kotokura.table(warehouse, "model_differences", model="new")
            assert set(compared.filter(other_model="word2vec")["caveat"]) == {None}


def test_experiments_are_not_compared_with_a_run_among_fewer_words(experimented_file, tmp_path):
    flags = "SELECT flag FROM flag_agreement WHERE experiment = 'contexts'"
    remark = "Experiments rank all"
    with Warehouse.open(shutil.copy(experimented_file, tmp_path), write=True) as warehouse:
        assert "has_answer_variant" in warehouse.column(flags)
        assert remark not in " ".join(kotokura.explain(warehouse, "落ちる").sentences)
        words = warehouse.column("SELECT DISTINCT unnest([word, answer]) FROM word_pairs")
        add_model(warehouse, "few", words, np.ones((len(words), 2)))
        kotokura.run_analogies(
            warehouse, model="word2vec", pair_set="negation", candidates="few", replace=True
        )
        assert warehouse.column(flags) == ["has_other_contexts"]
        assert remark in " ".join(kotokura.explain(warehouse, "落ちる").sentences)
        assert remark in " ".join(kotokura.findings(warehouse).sections[0].summary)
