"""Encodes each word by itself with a sentence-transformers model."""

from collections.abc import Iterator, Sequence
from typing import Any

from kotokura.etl.vectors import pretrained
from kotokura.etl.vectors.storing import Rows
from kotokura.warehouse import KotokuraError, Warehouse

TRAINER = "sentence-transformers"
_WORDS_PER_ENCODING = 4096


def encode(
    warehouse: Warehouse,
    step_id: int,
    source: str,
    family: str,
    words: Sequence[str],
    prompt: str | None,
) -> Iterator[Rows]:
    """Without a `prompt`, the model's own default is used, if it has one."""
    if not words:
        raise KotokuraError(
            "A sentence model encodes the warehouse's words, and it has none yet. Load a corpus,"
            " pairs or a study first."
        )
    pretrained.require(source, "torch", "transformers", "sentence-transformers")
    from sentence_transformers import SentenceTransformer

    with pretrained.opening(source):
        model = SentenceTransformer(
            source,
            device="cpu",
            trust_remote_code=False,
            model_kwargs=dict(pretrained.LOADING),
        )
        if model.transformers_model is not None:
            pretrained.check_complete(source, model.transformers_model, model.tokenizer)
            _allow_padding(model.tokenizer)
        model.to(pretrained.device())
        if prompt is None:
            prompt = model.prompts.get(model.default_prompt_name or "")
        model.encode(words[0], prompt=prompt, show_progress_bar=False)  # Fails early, and clearly.
    pretrained.record(warehouse, step_id, source, _described(model, family, prompt), model)
    with pretrained.using_threads(warehouse.threads):
        for first in range(0, len(words), _WORDS_PER_ENCODING):
            block = list(words[first : first + _WORDS_PER_ENCODING])
            yield block, model.encode(block, prompt=prompt, batch_size=256, show_progress_bar=False)


def _allow_padding(tokenizer: Any) -> None:
    """GPT-2 has no piece for padding. Any will do after the word, since padding is masked."""
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token or tokenizer.convert_ids_to_tokens(0)
        tokenizer.padding_side = "right"


def _described(model: Any, family: str, prompt: str | None) -> pretrained.Encoder:
    config = getattr(model.transformers_model, "config", None)
    modes = next((each.pooling_mode for each in model if hasattr(each, "pooling_mode")), None)
    return pretrained.Encoder(
        family,
        model_type=getattr(config, "model_type", None),
        last_layer=getattr(config, "num_hidden_layers", None),
        pooling=", ".join(modes) if isinstance(modes, tuple) else modes,
        prompt=prompt or None,
    )
