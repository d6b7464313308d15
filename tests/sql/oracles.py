"""The intervals over pairs, by brute force.

A matrix has a row per pair asked and a column per example, and NaN where there is no question.
"""

import numpy as np
from scipy import stats

Z = stats.norm.ppf(0.975)


def variance_of_mean(matrix):
    """The jackknife's, less the questions' own noise, which it counts twice."""
    n = len(matrix)
    means = [np.nanmean(np.delete(np.delete(matrix, at, 0), at, 1)) for at in range(n)]
    jackknife = (n - 1) * np.var(means)
    return max(jackknife - np.nanvar(matrix) / np.isfinite(matrix).sum(), jackknife / 2)


def difference_ends(own, other):
    """The mean difference over the questions that both have, and the ends of its interval."""
    gaps = own - other
    asked = np.isfinite(gaps).any(axis=1).sum()
    level = np.nanmean(own + other) / 2
    variance = variance_of_mean(gaps) + ((level - 0.5) / asked) ** 2
    mean, margin = np.nanmean(gaps), stats.t.ppf(0.975, asked - 1) * np.sqrt(variance)
    return mean, max(mean - margin, -1), min(mean + margin, 1)
