"""Where a model comes from, and which folders are refused."""

import json
import re
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import ByT5Tokenizer

from tests.conftest import run_command
from tests.models.texts import JAPANESE

BOTH_WAYS = pytest.mark.parametrize("way", ["", "--in-context"])


@pytest.fixture
def folder(lab, file, folders, tmp_path):
    """A copy of the masked model, beside a warehouse with a corpus."""
    file("\n".join(JAPANESE), "a.txt")
    lab("load corpus a.txt")
    return shutil.copytree(folders["masked"], tmp_path / "model")


@pytest.fixture
def trace(folder, tmp_path):
    """The file that the folder's own code would write."""
    path = tmp_path / "ran"
    (folder / "own.py").write_text(f"open({str(path)!r}, 'w').close()\nclass Own: pass\n")
    return path


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """It must come before `lab`, which hides later changes from other processes."""
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub"


@BOTH_WAYS
def test_a_hub_models_commit_is_recorded(hub, lab, folder, tmp_path, way):
    """The model stands in a cache of the hub's layout, and the tests are offline."""
    commit, cached = "0123456789" * 4, hub / "models--lab--tiny"
    shutil.copytree(folder, cached / "snapshots" / commit)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(commit)
    done = run_command(tmp_path, "load", "vectors", "lab/tiny", "--name", "m", *way.split())
    assert lab.rows("SELECT hub_name, revision FROM encoders") == [("lab/tiny", commit)]
    assert not re.search("leaked|UNEXPECTED|Loading weights", done.stderr)


@BOTH_WAYS
def test_a_model_that_cannot_be_fetched(lab, folder, way):
    assert "Cannot load the model lab/none" in lab(f"load vectors lab/none --name m {way}", True)


@BOTH_WAYS
def test_an_architecture_of_its_own_is_not_run(lab, folder, trace, way):
    own = {"AutoConfig": "own.Own", "AutoModel": "own.Own"}
    edit(folder / "config.json", model_type="own", auto_map=own)
    assert "never allows that" in lab(f"load vectors model --name m {way}", fails=True)
    assert not trace.exists()


@BOTH_WAYS
def test_an_attention_kernel_that_the_model_names_is_not_fetched(lab, folder, way):
    edit(folder / "config.json", attn_implementation="lab/kernel")
    lab(f"load vectors model --name m {way}")


def test_a_sentence_module_of_its_own_is_not_run(lab, folder, trace):
    modules = [{"idx": 0, "name": "0", "path": "", "type": "own.Own"}]
    (folder / "modules.json").write_text(json.dumps(modules))
    assert "never allows that" in lab("load vectors model --name m", fails=True)
    assert not trace.exists()


@BOTH_WAYS
def test_pickled_weights_are_read_only_if_they_are_just_numbers(lab, folder, trace, way):
    class Writing:
        def __reduce__(self):
            return open, (str(trace), "w")

    weights = load_file(folder / "model.safetensors")
    (folder / "model.safetensors").rename(folder.parent / "unused")
    torch.save(weights | {"extra": Writing()}, folder / "pytorch_model.bin")
    assert "never allows that" in lab(f"load vectors model --name m {way}", fails=True)
    assert not trace.exists()
    torch.save(weights, folder / "pytorch_model.bin")
    lab(f"load vectors model --name m {way}")


@BOTH_WAYS
def test_damaged_weights(lab, folder, way):
    (folder / "model.safetensors").write_bytes(b"version https://git-lfs")
    assert "Cannot load the model" in lab(f"load vectors model --name m {way}", fails=True)


@BOTH_WAYS
def test_missing_weights_are_not_made_up(lab, folder, way):
    weights = load_file(folder / "model.safetensors")
    kept = {name: each.clone() for name, each in weights.items() if ".layer.2." not in name}
    save_file(kept, folder / "model.safetensors")
    assert "lacks weights" in lab(f"load vectors model --name m {way}", fails=True)


@BOTH_WAYS
def test_a_folder_without_a_tokenizer(lab, folder, way):
    for path in folder.glob("tokenizer*"):
        path.unlink()
    assert "has no tokenizer" in lab(f"load vectors model --name m {way}", fails=True)


def test_a_tokenizer_without_offsets(lab, folder):
    for path in folder.glob("tokenizer*"):
        path.unlink()
    ByT5Tokenizer().save_pretrained(folder)
    assert "where its pieces stand" in lab("load vectors model --name m --in-context", fails=True)
