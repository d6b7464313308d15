"""What sentence models and models in context share: the extra, the hub, and their record."""

import atexit
import gc
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib import metadata
from logging import ERROR
from pathlib import Path
from typing import Any

import pyarrow as pa

from kotokura.warehouse import KotokuraError, Warehouse

# The first releases that refuse a folder's own code, and code in a file of weights. They are
# checked here too, because users often have these libraries without having installed the extra.
OLDEST = {"sentence-transformers": (6, 0), "transformers": (5, 5), "torch": (2, 10)}
# With these, a model's configuration chooses neither its precision nor an attention kernel, which
# would be code from the hub.
LOADING: dict[str, Any] = {"dtype": "float32", "attn_implementation": None}
_INSTALL = "Run in kotokura's folder: pip install '.[sentence]'"
# Weights that no hidden state of the encoder depends on. A checkpoint may lack them.
_UNUSED_WEIGHTS = ("pooler.", "decoder.")


@dataclass(frozen=True)
class Encoder:
    """A row of `encoders`, without what `record` finds out by itself."""

    family: str
    model_type: str | None
    last_layer: int | None
    pooling: str | None
    prompt: str | None = None


def require(source: str, *libraries: str) -> None:
    for library in libraries:
        needs = f"Loading the model {source} needs {library}"
        try:
            installed = metadata.version(library)
        except metadata.PackageNotFoundError:
            raise KotokuraError(f"{needs}. {_INSTALL}") from None
        if tuple(map(int, installed.split(".")[:2])) < OLDEST[library]:
            oldest = ".".join(map(str, OLDEST[library]))
            raise KotokuraError(
                f"{needs} {oldest} or later, since {installed} could run code that comes with a"
                f" model. {_INSTALL}"
            )


def device() -> Any:
    """A GPU if there is one."""
    import torch

    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


@contextmanager
def using_threads(threads: int) -> Iterator[None]:
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def opening(source: str) -> Iterator[None]:
    """Hides the libraries' reports and bars about weights. A download still shows its progress."""
    from transformers.utils import logging

    # The command skips Python's last search for garbage. Torch's GPU compiler would then print
    # thirty lines about leaks.
    atexit.unregister(gc.freeze)
    level = logging.get_verbosity()
    logging.set_verbosity(ERROR)
    hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        with explaining(f"Cannot load the model {source}"):
            yield
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(level)


@contextmanager
def explaining(failure: str) -> Iterator[None]:
    try:
        yield
    except KotokuraError:
        raise
    except Exception as error:  # Each library and file format has errors of its own.
        raise KotokuraError(f"{failure}: {_reason(error)}") from error


def _reason(error: Exception) -> str:
    """The libraries advise options that would run the code, and kotokura has no such option."""
    message = str(error).strip()
    if "trust_remote_code" in message or "weights_only" in message:
        return "it may need to run code of its own, and kotokura never allows that."
    return message.partition("\n")[0] or type(error).__name__


def check_complete(source: str, network: Any, tokenizer: Any) -> None:
    """transformers makes up what a folder lacks: random weights, and a tokenizer with no pieces."""
    were_read = {
        name: getattr(weights, "_is_hf_initialized", False)
        for name, weights in network.named_parameters()
        if not name.startswith(_UNUSED_WEIGHTS)
    }
    lacking = [name for name, was_read in were_read.items() if not was_read]
    # The flag is private. If no weight has it, it tells nothing.
    if 0 < len(lacking) < len(were_read):
        raise KotokuraError(
            f"The model {source} lacks weights, such as {lacking[0]}. Its vectors would be random."
        )
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise KotokuraError(f"The model {source} has no tokenizer. Save one in its folder.")


def record(warehouse: Warehouse, step_id: int, source: str, encoder: Encoder, network: Any) -> None:
    hub_name = None if Path(source).is_dir() else source
    weights = next(network.parameters())
    libraries = ["torch", "transformers", "tokenizers"]
    cache = None
    if type(network).__module__.startswith("sentence_transformers"):
        libraries.append("sentence-transformers")
        cache = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    row = asdict(encoder) | {
        "hub_name": hub_name,
        "revision": _revision(hub_name, cache) if hub_name else None,
        "precision": str(weights.dtype).removeprefix("torch."),
        "device": weights.device.type,
        "versions": json.dumps({name: metadata.version(name) for name in libraries}),
    }
    warehouse.insert("encoders", step_id, pa.Table.from_pylist([row]))


def _revision(hub_name: str, cache: str | None) -> str | None:
    """The hub's cache keeps the files that were just loaded in a folder named after the commit."""
    from huggingface_hub import try_to_load_from_cache

    for name in ("modules.json", "config.json"):
        if isinstance(path := try_to_load_from_cache(hub_name, name, cache), str):
            return Path(path).parent.name
    return None
