"""Runs a masked or causal model, and averages the hidden states of each word's pieces."""

from collections.abc import Iterator, Sequence
from itertools import batched, groupby
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from kotokura.etl.running.progress import Progress
from kotokura.etl.vectors import pretrained
from kotokura.etl.vectors.pieces import Ids, Inputs, Located
from kotokura.etl.vectors.storing import Floats
from kotokura.warehouse import KotokuraError

_PIECES_PER_BATCH = 1024
_PIECES_PER_GPU_BATCH = 8192
# Weights that no hidden state depends on. A checkpoint may lack them.
_UNUSED_WEIGHTS = ("pooler.", "decoder.")

Batch = Sequence[tuple[Ids, list[Located]]]


class Reader:
    """A model without its head, and its tokenizer. Of an encoder-decoder, only the encoder."""

    def __init__(self, source: str) -> None:
        self.device = pretrained.device()
        with pretrained.opening(source):
            self.network = _network(source).to(self.device)
            self.tokenizer = _tokenizer(source)
            self.most_pieces = _most_pieces(self.network, self.tokenizer)
            # Not every configuration says truly whether a piece sees later ones, so try it.
            one, other = self._states([(5, 6, 7)]), self._states([(5, 6, 8)])
        self.is_causal = torch.equal(one[-1][:, :2], other[-1][:, :2])
        self.last_layer = len(one) - 1
        self._widths = [states.shape[-1] for states in one]

    def means(
        self, inputs: Inputs, words: Sequence[str], layers: Sequence[int], progress: Progress
    ) -> list[Floats]:
        """A matrix per layer, with a row per word. Each reading of a word weighs the same."""
        rows = {word: row for row, word in enumerate(words)}
        sums = [torch.zeros(len(words), self._widths[n], device=self.device) for n in layers]
        counts = torch.zeros(len(words), 1, device=self.device)
        batches = list(self._batches(inputs))
        done, total = 0, sum(map(_pieces_in, batches))
        progress("Reading sentences", done, total)
        for batch in batches:
            pieces = [
                (number, place, rows[located.reading.word], len(located.places))
                for number, (_, readings) in enumerate(batch)
                for located in readings
                for place in located.places
            ]
            numbers, places, owners, sizes = torch.tensor(pieces, device=self.device).T
            weights = 1 / sizes[:, None]
            states = self._states([ids for ids, _ in batch])
            for layer, summed in zip(layers, sums, strict=True):
                summed.index_add_(0, owners, states[layer][numbers, places] * weights)
            counts.index_add_(0, owners, weights)
            done += _pieces_in(batch)
            progress("Reading sentences", done, total)
        return [summed.div_(counts).cpu().numpy() for summed in sums]

    def _batches(self, inputs: Inputs) -> Iterator[Batch]:
        """The inputs of a batch have the same length, so nothing is padded."""
        needed: Inputs = {}
        for ids, readings in inputs.items():
            if places := [place for located in readings for place in located.places]:
                end = max(places) + 1 if self.is_causal else len(ids)
                needed.setdefault(ids[:end], []).extend(readings)
        room = _PIECES_PER_BATCH if self.device.type == "cpu" else _PIECES_PER_GPU_BATCH
        for length, group in groupby(sorted(needed, key=len, reverse=True), key=len):
            for batch in batched(group, max(1, room // length), strict=False):
                yield [(ids, needed[ids]) for ids in batch]

    def _states(self, batch: Sequence[Ids]) -> Sequence[torch.Tensor]:
        ids = torch.tensor(batch, device=self.device)
        with torch.no_grad():
            output = self.network(
                input_ids=ids, attention_mask=torch.ones_like(ids), output_hidden_states=True
            )
        return list(output.hidden_states)


def _pieces_in(batch: Batch) -> int:
    return sum(len(ids) for ids, _ in batch)


def _network(source: str) -> Any:
    network, report = AutoModel.from_pretrained(
        source,
        trust_remote_code=False,
        weights_only=True,
        dtype=torch.float32,
        output_loading_info=True,
    )
    if lacking := sorted(n for n in report["missing_keys"] if not n.startswith(_UNUSED_WEIGHTS)):
        raise KotokuraError(
            f"The model {source} lacks weights, such as {lacking[0]}. Its vectors would be random."
        )
    if network.main_input_name != "input_ids":
        raise KotokuraError(f"The model {source} does not read text.")
    if hasattr(network, "decoder"):
        network = network.get_encoder()
    network.config.use_cache = False
    return network.eval()


def _tokenizer(source: str) -> Any:
    tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    if not getattr(tokenizer, "is_fast", False):
        raise KotokuraError(
            f"The tokenizer of {source} does not say where its pieces stand in the text, so a"
            " word's pieces cannot be found. Choose a model that has a tokenizer.json."
        )
    # Without its files, a tokenizer is still made, and knows only marks such as [CLS].
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise KotokuraError(f"The model {source} has no tokenizer. Save one in its folder.")
    return tokenizer


def _most_pieces(network: Any, tokenizer: Any) -> int:
    limits = [tokenizer.model_max_length]
    if (positions := getattr(network.config, "max_position_embeddings", None) or 0) > 0:
        # RoBERTa's positions start after that of its padding.
        padding = getattr(getattr(network, "embeddings", None), "padding_idx", -1)
        limits.append(positions - padding - 1)
    return int(min(limits))
