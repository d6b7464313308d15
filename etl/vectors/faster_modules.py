"""Swaps parts of a model for faster ones that compute the same, but for rounding."""

from functools import partial
from typing import Any

import torch
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D


def speed_up(network: Any) -> None:
    # GPT-2 spells out this function in eight passes over its widest matrix. Torch needs one.
    for name, module in list(network.named_modules(remove_duplicate=False)):
        if isinstance(module, NewGELUActivation):
            network.set_submodule(name, torch.nn.GELU(approximate="tanh"))
    if network.device.type == "cpu" and _has_avx512():
        for module in network.modules():
            _multiply_with_onednn(module)


def _has_avx512() -> bool:
    """Torch multiplies through MKL, which is half as fast as oneDNN on AMD's AVX-512 cores."""
    backends: Any = torch.backends
    return bool(backends.mkldnn.is_available() and backends.cpu.get_cpu_capability() == "AVX512")


def _multiply_with_onednn(module: Any) -> None:
    """A subclass may compute something else, so only these two classes are changed."""
    if type(module) is torch.nn.Linear:
        weight = module.weight.detach()
    elif type(module) is Conv1D:  # GPT-2's linear layer, which stores its matrix transposed.
        weight = module.weight.detach().T.contiguous()
        module.weight.data = weight.T
    else:
        return
    module.forward = partial(_linear, weight, module.bias)


def _linear(weight: torch.Tensor, bias: torch.Tensor | None, states: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.linear(states.contiguous().to_mkldnn(), weight, bias).to_dense()
