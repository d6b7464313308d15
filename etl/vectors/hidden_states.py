"""Runs a masked or causal model, and averages the hidden states of each word's pieces."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import accumulate, batched, groupby
from typing import Any

import torch
from torch.nn.functional import embedding_bag
from transformers import AutoModel, AutoTokenizer

from kotokura.etl.running.progress import Progress
from kotokura.etl.vectors import pretrained
from kotokura.etl.vectors.faster_modules import speed_up
from kotokura.etl.vectors.pieces import Ids, Inputs, Located
from kotokura.etl.vectors.storing import Floats
from kotokura.warehouse import KotokuraError

_PIECES_PER_BATCH = 512
_PIECES_PER_GPU_BATCH = 8192
# Any pieces will do to try a model out. The lowest ids are often marks.
_TRIAL = (5, 6, 7, 8)

Batch = Sequence[tuple[Ids, list[Located]]]


class Reader:
    """A model without its head, and its tokenizer. Of an encoder-decoder, only the encoder."""

    def __init__(self, source: str) -> None:
        self.device = pretrained.device()
        with pretrained.opening(source):
            self.network = _network(source)
            self.tokenizer = _tokenizer(source)
            pretrained.check_complete(source, self.network, self.tokenizer)
            speed_up(self.network.to(self.device))
            self.most_pieces = _most_pieces(self.network, self.tokenizer)
            # Not every configuration says truly whether a piece sees later ones, so try it.
            one, other = self._states([_TRIAL]), self._states([(*_TRIAL[:-1], _TRIAL[0])])
        if any(states.ndim != 3 or states.shape[1] < len(_TRIAL) for states in one):
            raise KotokuraError(f"The model {source} does not keep one state for each piece.")
        self.is_causal = torch.equal(one[-1][:, :-1], other[-1][:, :-1])
        self.last_layer = len(one) - 1
        self._widths = [states.shape[-1] for states in one]

    def means(
        self,
        inputs: Inputs,
        words: Sequence[str],
        layers: Sequence[int],
        threads: int,
        progress: Progress,
    ) -> list[Floats]:
        """A matrix per layer, with a row per word. Each reading of a word weighs the same."""
        rows = {word: row for row, word in enumerate(words)}
        sums = [torch.zeros(len(words), self._widths[layer]) for layer in layers]
        counts = torch.zeros(len(words), 1)
        batches = list(self._batches(inputs))
        done, total = 0, sum(map(_pieces_in, batches))
        progress("Reading sentences", done, total)
        with self._stopping_at(layers), self._workers(threads) as workers:
            pooled = workers.map(partial(self._pooled, layers=layers), batches)
            # The batches are added in order, so the sums do not depend on the number of threads.
            for batch, by_layer in zip(batches, pooled, strict=True):
                owners = torch.tensor([rows[each.reading.word] for _, of in batch for each in of])
                for summed, vectors in zip(sums, by_layer, strict=True):
                    summed.index_add_(0, owners, vectors)
                counts.index_add_(0, owners, torch.ones(len(owners), 1))
                done += _pieces_in(batch)
                progress("Reading sentences", done, total)
        return [summed.div_(counts).numpy() for summed in sums]

    @contextmanager
    def _workers(self, threads: int) -> Iterator[ThreadPoolExecutor]:
        """With a batch each, the cores never wait for each other, as they do within one batch."""
        with pretrained.using_threads(1):
            workers = ThreadPoolExecutor(
                threads if self.device.type == "cpu" else 1,
                initializer=partial(torch.set_num_threads, 1),
            )
            try:
                yield workers
            finally:
                workers.shutdown(cancel_futures=True)

    @contextmanager
    def _stopping_at(self, layers: Sequence[int]) -> Iterator[None]:
        """A single layer is the input of the next block, so the model can stop there.

        It does so only if a trial gives the same states as the whole model.
        """
        with ExitStack() as hooks:
            if len(layers) == 1 and (block := self._block_after(layers[0])) is not None:
                [expected] = self._states([_TRIAL], layers)
                hooks.enter_context(block.register_forward_pre_hook(_stop))
                if not torch.equal(self._states([_TRIAL], layers)[0], expected):
                    hooks.close()
            yield

    def _block_after(self, layer: int) -> torch.nn.Module | None:
        for module in self.network.modules():
            if isinstance(module, torch.nn.ModuleList) and layer < len(module) == self.last_layer:
                return module[layer]
        return None

    def _batches(self, inputs: Inputs) -> Iterator[Batch]:
        """The inputs of a batch have the same length, so nothing is padded."""
        needed: Inputs = {}
        for ids, readings in inputs.items():
            if used := [located for located in readings if located.places]:
                # In a causal model, what follows the last word that is read changes nothing.
                end = max(each.places[-1] for each in used) + 1 if self.is_causal else len(ids)
                needed.setdefault(ids[:end], []).extend(used)
        room = _PIECES_PER_BATCH if self.device.type == "cpu" else _PIECES_PER_GPU_BATCH
        for length, group in groupby(sorted(needed, key=len, reverse=True), key=len):
            for batch in batched(group, max(1, room // length), strict=False):
                yield [(ids, needed[ids]) for ids in batch]

    def _pooled(self, batch: Batch, layers: Sequence[int]) -> list[torch.Tensor]:
        """For each layer, a row per reading: the mean of its pieces."""
        length = len(batch[0][0])
        bags = [
            [number * length + place for place in located.places]
            for number, (_, readings) in enumerate(batch)
            for located in readings
        ]
        places = torch.tensor([place for bag in bags for place in bag], device=self.device)
        starts = torch.tensor([0, *accumulate(map(len, bags[:-1]))], device=self.device)
        return [
            embedding_bag(places, states[:, :length].flatten(0, 1), starts, mode="mean").cpu()
            for states in self._states([ids for ids, _ in batch], layers)
        ]

    def _states(
        self, batch: Sequence[Ids], layers: Sequence[int] | None = None
    ) -> list[torch.Tensor]:
        ids = torch.tensor(batch, device=self.device)
        try:
            with torch.no_grad():
                states = self.network(
                    input_ids=ids, attention_mask=torch.ones_like(ids), output_hidden_states=True
                ).hidden_states
        except _Reached as reached:
            return [reached.states]
        return [states[layer] for layer in layers or range(len(states))]


class _Reached(Exception):
    """Carries the wanted layer's states out of the model."""

    def __init__(self, states: torch.Tensor) -> None:
        self.states = states


def _stop(block: torch.nn.Module, arguments: tuple[Any, ...]) -> None:
    if arguments:
        raise _Reached(arguments[0])


def _pieces_in(batch: Batch) -> int:
    return sum(len(ids) for ids, _ in batch)


def _network(source: str) -> Any:
    network = AutoModel.from_pretrained(
        source, trust_remote_code=False, weights_only=True, **pretrained.LOADING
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
    return tokenizer


def _most_pieces(network: Any, tokenizer: Any) -> int:
    limits = [tokenizer.model_max_length]
    if (positions := getattr(network.config, "max_position_embeddings", None) or 0) > 0:
        # RoBERTa's positions start after that of its padding.
        padding = getattr(getattr(network, "embeddings", None), "padding_idx", -1)
        limits.append(positions - padding - 1)
    return int(min(limits))
