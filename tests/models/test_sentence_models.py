import json

import pytest
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

import kotokura
from kotokura import KotokuraError
from tests.models import oracle

WORDS = ["go", "not go", "work", "did not work at home"]


@pytest.fixture
def asking(warehouse, file):
    kotokura.load_pairs(warehouse, file("word,answer\n{},{}\n{},{}\n".format(*WORDS)))
    return warehouse


@pytest.fixture(scope="module")
def first_piece_model(folders, tmp_path_factory):
    """It pools by [CLS], and has a prompt of its own."""
    folder = tmp_path_factory.mktemp("sentence")
    modules = [Transformer(str(folders["masked"])), Pooling(16, "cls")]
    model = SentenceTransformer(modules=modules, prompts={"q": "we "}, default_prompt_name="q")
    model.save(str(folder), create_model_card=False)
    return folder


def alone(folder, prompt=""):
    """The last layer's states for each word, with no padding."""
    model, tokenizer = oracle.opened(folder)
    return {word: oracle.states(model, tokenizer(prompt + word).input_ids)[-1] for word in WORDS}


@pytest.mark.parametrize(("given", "read"), [(None, "we "), ("cats ", "cats "), ("", "")])
def test_the_models_pooling_and_a_prompt(asking, folders, first_piece_model, given, read):
    kotokura.load_vectors(asking, first_piece_model, name="m", prompt=given)
    expected = {word: states[0] for word, states in alone(folders["masked"], read).items()}
    oracle.assert_stored(asking, "m", expected)
    [(*record, versions)] = asking.rows(
        "SELECT last_layer, pooling, prompt, versions FROM encoders"
    )
    assert record == [3, "cls", read or None]
    assert "sentence-transformers" in json.loads(versions)


@pytest.mark.parametrize(
    ("kind", "pooling"), [("masked", "mean"), ("causal", "mean"), ("llama", "lasttoken")]
)
def test_a_plain_model_with_or_without_a_piece_for_padding(asking, folders, kind, pooling):
    kotokura.load_vectors(asking, folders[kind], name="m")
    assert asking.value("SELECT pooling FROM encoders") == pooling
    expected = {
        word: states.mean(axis=0) if pooling == "mean" else states[-1]
        for word, states in alone(folders[kind]).items()
    }
    oracle.assert_stored(asking, "m", expected)


def test_another_prompt_is_another_model(asking, folders):
    kotokura.load_vectors(asking, folders["masked"], name="m", prompt="we ")
    with pytest.raises(KotokuraError, match="with prompt we , not None"):
        kotokura.load_vectors(asking, folders["masked"], name="m")
