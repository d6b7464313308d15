"""Generates 11-point precisions, which are skewed: many stimuli score 0, and a few score high."""

from dataclasses import dataclass

import numpy as np
from scipy import stats


@dataclass(frozen=True)
class Retriever:
    """A lexicon on one relation. It finds a gold target for the share `finds` of the stimuli.

    The scores of those stimuli follow a beta distribution, and the mean of all scores is `mean`.
    """

    kind: str
    relation: str
    mean: float
    finds: float


def generate(random, retriever, ease):
    """A score for each stimulus. `ease` is standard normal, and all retrievers share it."""
    luck = stats.norm.cdf(0.6 * ease + 0.8 * random.normal(size=ease.shape))
    among_found = np.maximum(luck - (1 - retriever.finds), 0) / retriever.finds
    mean = retriever.mean / retriever.finds
    return stats.beta.ppf(among_found, 3 * mean, 3 * (1 - mean))
