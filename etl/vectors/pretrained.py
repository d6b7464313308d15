"""What sentence models and models in context share: the extra, the hub, and their record."""

import atexit
import gc
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import pyarrow as pa

from kotokura.warehouse import KotokuraError, Warehouse

# The first releases that refuse a folder's own code, and code in a file of weights. They are
# checked here too, because users often have these libraries without having installed the extra.
OLDEST = {"sentence-transformers": (6, 0), "transformers": (5, 5), "torch": (2, 10)}
_INSTALL = "Run in kotokura's folder: pip install '.[sentence]'"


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
    """Hides the libraries' reports of unused weights, and gives their failures one message."""
    # The command skips Python's last search for garbage. Torch's GPU compiler would then print
    # thirty lines about leaks.
    atexit.unregister(gc.freeze)
    logger = logging.getLogger("transformers")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    except KotokuraError:
        raise
    except Exception as error:  # Each library and file format has errors of its own.
        raise KotokuraError(f"Cannot load the model {source}: {_reason(error)}") from error
    finally:
        logger.setLevel(level)


def _reason(error: Exception) -> str:
    """The libraries advise options that would run the code, and kotokura has no such option."""
    message = str(error).strip()
    if "trust_remote_code" in message or "weights_only" in message:
        return "it may need to run code of its own, and kotokura never allows that."
    return message.partition("\n")[0] or type(error).__name__


def record(warehouse: Warehouse, step_id: int, source: str, encoder: Encoder, network: Any) -> None:
    hub_name = None if Path(source).is_dir() else source
    weights = next(network.parameters())
    libraries = ["torch", "transformers", "tokenizers"]
    if type(network).__module__.startswith("sentence_transformers"):
        libraries.append("sentence-transformers")
    row = asdict(encoder) | {
        "hub_name": hub_name,
        "revision": _revision(hub_name) if hub_name else None,
        "precision": str(weights.dtype).removeprefix("torch."),
        "device": weights.device.type,
        "versions": json.dumps({name: metadata.version(name) for name in libraries}),
    }
    warehouse.insert("encoders", step_id, pa.Table.from_pylist([row]))


def _revision(hub_name: str) -> str | None:
    """The hub's cache keeps the files that were just loaded in a folder named after the commit."""
    from huggingface_hub import try_to_load_from_cache

    for name in ("modules.json", "config.json"):
        if isinstance(path := try_to_load_from_cache(hub_name, name), str):
            return Path(path).parent.name
    return None
