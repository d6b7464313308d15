"""How much each occurrence of a word looks like an occurrence of its partner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kotokura.etl.experiments.occurrences import Occurrences, bigram_keys


def likeness(own: Occurrences, partner: Occurrences) -> NDArray[np.float64]:
    """A sum of three log ratios: for each of the two preceding words, and for both together."""
    ratios: NDArray[np.float64] = (
        _log_ratios(own.before[:, -2], partner.before[:, -2])
        + _log_ratios(own.before[:, -1], partner.before[:, -1])
        + _log_ratios(bigram_keys(own.before), bigram_keys(partner.before))
    )
    return ratios


def _log_ratios(own: NDArray[Any], partner: NDArray[Any]) -> Any:
    """For each occurrence: its context's share of the partner, over its share of the word.

    The word's own share leaves that occurrence out. Otherwise a context that occurs once would
    always look more like the word itself.
    """
    contexts, numbers = np.unique(np.concatenate([own, partner]), return_inverse=True)
    of_own, of_partner = numbers[: len(own)], numbers[len(own) :]
    own_shares = (np.bincount(of_own)[of_own] - 1) / (len(own) - 1)
    partner_shares = np.bincount(of_partner, minlength=len(contexts))[of_own] / len(partner)
    smoothing = 1 / min(len(own), len(partner))
    return np.log((partner_shares + smoothing) / (own_shares + smoothing))
