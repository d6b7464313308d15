import json
from importlib.metadata import version

import pytest
import torch

import kotokura
from kotokura import KotokuraError, Warehouse
from kotokura.etl.vectors.hidden_states import Reader
from tests.models import oracle
from tests.models.texts import ENGLISH, ENGLISH_WORDS, JAPANESE, JAPANESE_WORDS

KINDS = ["masked", "causal", "llama", "encoder-decoder"]


@pytest.fixture
def japanese(warehouse, file):
    kotokura.load_corpus(warehouse, file("\n".join(JAPANESE), "a.txt"))
    return warehouse


def load(warehouse, folder, name="m", **options):
    return kotokura.load_vectors(warehouse, folder, name=name, in_context=True, **options)


def at_layer(vectors, layer):
    return {word: layers[layer] for word, layers in vectors.items()}


@pytest.mark.parametrize("kind", KINDS)
def test_every_layer_equals_one_sentence_at_a_time(japanese, folders, kind):
    load(japanese, folders[kind], sentences=9)
    assert japanese.rows("SELECT model, family, layer, seed FROM models ORDER BY layer") == [
        (f"m-layer{n}", "m", n, None) for n in range(4)
    ]
    expected = oracle.in_context(folders[kind], JAPANESE_WORDS)
    for layer in range(4):
        oracle.assert_stored(japanese, f"m-layer{layer}", at_layer(expected, layer))


@pytest.mark.parametrize("kind", ["masked", "causal"])
def test_english_is_read_with_its_capitals_and_spaces(warehouse, file, folders, kind):
    kotokura.load_corpus(warehouse, file("\n".join(ENGLISH), "a.txt"), language="en")
    load(warehouse, folders[kind])
    expected = oracle.in_context(folders[kind], ENGLISH_WORDS)
    assert "not go" in expected
    for layer in range(4):
        oracle.assert_stored(warehouse, f"m-layer{layer}", at_layer(expected, layer))


@pytest.mark.parametrize("kind", KINDS)
def test_a_single_layer_of_a_few_words_is_the_same(japanese, folders, kind):
    """The model stops early, and a causal one does not read to the end of the sentence."""
    expected = oracle.in_context(folders[kind], JAPANESE_WORDS)
    few = {word: expected[word] for word in ("。", "は", "を", "本", "猫")}
    for layer in range(4):
        load(japanese, folders[kind], f"m{layer}", layer=layer, limit=5, sentences=9)
        oracle.assert_stored(japanese, f"m{layer}", at_layer(few, layer))
    assert japanese.column("SELECT layer FROM models ORDER BY model") == [0, 1, 2, 3]


@pytest.mark.parametrize("kind", ["causal", "llama", "masked"])
def test_only_a_causal_model_stops_reading_after_the_word(
    warehouse, file, folders, kind, monkeypatch
):
    kotokura.load_corpus(warehouse, file("猫が歩く。\n猫は本を読まない。\n猫と犬", "a.txt"))
    lengths, pooled = [], Reader._pooled

    def watched(reader, batch, layers):
        lengths.extend(len(ids) for ids, _ in batch)
        return pooled(reader, batch, layers)

    monkeypatch.setattr(Reader, "_pooled", watched)
    load(warehouse, folders[kind], layer=3, limit=1)
    barred = ["猫|が歩く。", "猫|は本を読まない。", "猫|と犬"]
    oracle.assert_stored(warehouse, "m", {"猫": oracle.in_context(folders[kind], barred)["猫"][3]})
    assert (max(lengths) <= 3) == (kind != "masked")


@pytest.mark.parametrize("kind", KINDS)
def test_blocks_after_the_wanted_layer_are_not_run(folders, kind):
    reader, finished = Reader(str(folders[kind])), []
    reader._block_after(1).register_forward_hook(lambda *_: finished.append(True))
    with reader._stopping_at([1]):
        finished.clear()
        reader._states([(9, 10, 11)], [1])
        assert not finished
    reader._states([(9, 10, 11)])
    assert finished


def test_a_sentence_too_long_for_the_model_is_cut_round_the_word(warehouse, file, folders):
    kotokura.load_corpus(warehouse, file("私は今日も本を読まない猫と犬は本を読む。", "a.txt"))
    load(warehouse, folders["short"], layer=3)
    model, tokenizer = oracle.opened(folders["short"])
    pieces = [
        "[CLS]",
        *(f"##{each}" for each in ["本", "を", "読", "ま", "ない", "猫", "と", "犬", "は", "本"]),
        "[SEP]",
    ]
    expected = oracle.states(model, tokenizer.convert_tokens_to_ids(pieces))[3, 6]
    stored = warehouse.value("SELECT vector FROM vectors WHERE word = '猫'")
    assert stored == pytest.approx(expected.tolist(), abs=1e-4)


def test_crossing_and_unknown_pieces_and_absent_words_are_counted(japanese, file, folders):
    kotokura.load_pairs(japanese, file("word,answer\n走る,走らない\n飛ぶ,飛ばない\n"))
    said = str(load(japanese, folders["masked"], sentences=9))
    # が歩 is one piece. So is the whole of 鯨は本を読まない, as [UNK].
    crossing = japanese.column("SELECT word FROM word_readings WHERE crosses_edge")
    assert " ".join(sorted(crossing)) == "が が は を 本 歩かない 歩く 読まない 鯨"
    assert "Made 34 readings of words in 6 sentences. In 26.5% of the readings" in said
    assert "does not know a piece in 5 readings of 5 words" in said
    assert "of which the model knows no piece, such as" in said
    assert not japanese.rows("FROM vectors WHERE word = '鯨'")
    assert "no sentence for 4 words of the pairs or studies, such as 走らない" in said
    assert "fewer than 9 sentences for 16 words" in said


def test_threads_change_nothing_and_torch_keeps_its_setting(tmp_path, file, folders):
    before, found = torch.get_num_threads(), []
    for threads in (1, 3):
        with Warehouse.open(tmp_path / f"{threads}.duckdb", write=True, threads=threads) as opened:
            kotokura.load_corpus(opened, file("\n".join(JAPANESE), "a.txt"))
            load(opened, folders["causal"], sentences=2)
            found.append(opened.rows("SELECT word, vector FROM vectors ORDER BY model, position"))
    assert found[0] == found[1]
    assert torch.get_num_threads() == before


def test_the_record_names_no_local_path(japanese, folders, tmp_path):
    load(japanese, folders["masked"])
    [record] = japanese.records("SELECT * EXCLUDE (step_id, device) FROM encoders")
    assert json.loads(record.pop("versions"))["transformers"] == version("transformers")
    assert record == {
        "family": "m",
        "hub_name": None,
        "revision": None,
        "model_type": "bert",
        "last_layer": 3,
        "pooling": "mean",
        "prompt": None,
        "precision": "float32",
    }
    kotokura.export(japanese, to=tmp_path / "shared")
    exported = {path.stem: path.read_text() for path in (tmp_path / "shared").glob("*.csv")}
    assert {"encoders", "steps", "reading_summaries"} <= exported.keys()
    assert folders["masked"].name not in "".join(exported.values())


def test_reuse_replacing_and_a_new_corpus(japanese, file, folders):
    masked = folders["masked"]
    load(japanese, masked, limit=3)
    assert "Reused" in str(load(japanese, masked, limit=3, layer="all", sentences=5))
    with pytest.raises(KotokuraError, match="with sentences 5, not 2"):
        load(japanese, masked, limit=3, sentences=2)
    with pytest.raises(KotokuraError, match="other input"):
        load(japanese, folders["causal"], limit=3)
    with pytest.raises(KotokuraError, match="already uses that name"):
        load(japanese, masked, "m-layer2", layer=2)
    kotokura.load_pairs(japanese, file("word,answer\n歩く,歩かない\n読む,読まない\n"))
    with pytest.raises(KotokuraError, match="other input"):
        load(japanese, masked, limit=3)
    load(japanese, masked, limit=3, layer=1, replace=True)
    assert japanese.rows("SELECT model, vocabulary FROM models") == [("m", 4)]
    kotokura.load_corpus(japanese, file("猫が歩く。", "b.txt"), replace=True)
    for table in ("models", "vectors", "encoders", "word_readings"):
        assert not japanese.rows(f"FROM {table}")


def test_a_layer_that_the_model_lacks(japanese, folders):
    with pytest.raises(KotokuraError, match=r"no layer 4\. Give --layer a number from 0 to 3"):
        load(japanese, folders["masked"], layer=4)


def test_a_model_that_merges_pieces_is_refused(japanese, folders):
    with pytest.raises(KotokuraError, match="one state for each piece"):
        load(japanese, folders["pooling"])


def test_retrieval_says_that_a_study_came_later_and_that_few_words_flatter(japanese, file, folders):
    def caveats():
        said = str(kotokura.run_retrieval(japanese))
        [caveat] = japanese.column("SELECT caveat FROM retrieval_scores")
        assert caveat in said
        return caveat

    options = {"layer": 1, "limit": 2, "replace": True}
    load(japanese, folders["causal"], **options)
    answers = file("stimulus,target,weight\n猫,本,3\n猫,火星,2\n")
    kotokura.load_recollection(japanese, answers, study="s", relation="r", out_of=5)
    assert "load it again" in caveats()
    load(japanese, folders["causal"], **options)
    assert "not comparable" in caveats()


def test_layers_serve_every_command_and_are_no_seeds(lab, demo_file, folders):
    lab.path.write_bytes(demo_file.read_bytes())
    lab(f"load vectors {folders['causal']} --name m --in-context --limit 50 --sentences 1")
    lab("run analogies --model m --pair-set negation")
    lab("run retrieval --retriever m")
    layers = [(f"m-layer{n}",) for n in range(4)]
    for view in ("analogy_scores", "diagnoses"):
        assert (
            lab.rows(f"SELECT DISTINCT model FROM {view} WHERE model ^@ 'm-' ORDER BY 1") == layers
        )
    retrievers = (
        "SELECT DISTINCT retriever FROM retrieval_scores WHERE retriever ^@ 'm-' ORDER BY 1"
    )
    assert lab.rows(retrievers) == layers
    assert "m-layer2" in lab("explain 得る --model m-layer2")
    assert "m-layer2 stands for m" in lab("explain 得る 書く --model m")
    for view in ("seed_spreads", "pair_seed_spreads"):
        assert not lab.rows(f"FROM {view} WHERE family = 'm'")
