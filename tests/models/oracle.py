"""The plain way: one sentence at a time, through the whole model."""

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer


def opened(folder):
    model = AutoModel.from_pretrained(folder)
    encoder = model.encoder if model.config.is_encoder_decoder else model
    return encoder, AutoTokenizer.from_pretrained(folder)


def states(model, ids):
    """By layer and piece."""
    with torch.no_grad():
        output = model(input_ids=torch.tensor([ids]), output_hidden_states=True)
    return torch.cat(output.hidden_states).numpy()


def in_context(folder, barred_sentences):
    """Each word's vectors by layer, over all its sentences. No sentence has a word twice.

    A word of which the tokenizer never knows a piece is left out.
    """
    model, tokenizer = opened(folder)
    found, known = {}, set()
    for barred in barred_sentences:
        encoded = tokenizer(barred.replace("|", ""), return_offsets_mapping=True)
        of_sentence = states(model, encoded.input_ids)
        end = 0
        for written in barred.split("|"):
            end += len(written)
            characters = set(range(end - len(written.strip()), end))
            own = [bool(characters & set(range(*span))) for span in encoded.offset_mapping]
            word = written.strip().lower().replace("n't", "not")
            found.setdefault(word, []).append(of_sentence[:, own].mean(axis=1))
            if set(np.array(encoded.input_ids)[own].tolist()) - {tokenizer.unk_token_id}:
                known.add(word)
    return {word: np.mean(found[word], axis=0) for word in known}


def assert_stored(warehouse, model, expected):
    stored = dict(warehouse.rows("SELECT word, vector FROM vectors WHERE model = ?", [model]))
    assert stored.keys() == expected.keys()
    for word, vector in expected.items():
        np.testing.assert_allclose(stored[word], vector, rtol=1e-4, atol=1e-4, err_msg=word)
