"""The version of the rules behind each kind of step.

Raise a number whenever the same input and settings would give other rows. Stored steps stay
usable: repeating their command says that older rules made them, and `--replace` runs them again.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from kotokura.warehouse.steps import FIRST_RULES

# Steps that read files or downloads.
_LOADING = {
    "corpus": 3,
    "model": 2,
    "pair-set": 2,
    "lexicon": 2,
    "spellings": 2,
    "recollection": 3,
    "relevancy": 3,
}
# Steps that read only the warehouse.
_COMPUTING = {"model": 2, "pair-set": 2, "analogies": 2, "experiment": 1, "retrieval": 2}


def loading(kind: str) -> str:
    return str(_LOADING[kind])


def computing(kind: str, pair_rule: Mapping[str, Any] | None = None) -> str:
    """A pair set's version also changes with its language's rule for it."""
    if kind != "pair-set":
        return str(_COMPUTING[kind])
    digest = hashlib.sha256(json.dumps(pair_rule, sort_keys=True).encode()).hexdigest()
    return f"{_COMPUTING[kind]}-{digest[:8]}"


def current(kind: str, pair_rule: Mapping[str, Any] | None, *, has_sources: bool) -> str:
    """The version that a stored step would get if it ran now.

    Studies, designs and exclusions are the user's choices, so their version never changes.
    """
    if has_sources and kind in _LOADING:
        return loading(kind)
    return computing(kind, pair_rule) if kind in _COMPUTING else FIRST_RULES
