"""Generates one relation of a study: pairs, a panel of judges, and their judgments.

A judge accepts a pair if a sum of effects passes a cut. The pair, its stimulus and the judge each
add an effect. Stimuli and judges also differ in how far they follow the recollection weight.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import optimize

WRITERS = 100


@dataclass(frozen=True)
class Design:
    """Who judges what.

    Each of the `lists` has its own `judges`. With `is_uneven`, judges do between a tenth of their
    list and all of it. With `is_counts`, each pair has new judges, and only counts are loaded.
    `shares_judges` says whether the same people judge both relations of a contrast.
    """

    stimuli: int
    judges: int
    lists: int = 1
    is_uneven: bool = False
    is_counts: bool = False
    shares_judges: bool = False

    def __str__(self):
        parts = [f"{self.stimuli} stimuli", f"{self.judges} judges"]
        if self.lists > 1:
            parts.append(f"{self.lists} lists")
        if self.is_uneven:
            parts.append("uneven work")
        if self.is_counts:
            parts.append("counts only")
        if self.shares_judges:
            parts.append("one panel")
        return ", ".join(parts)


@dataclass(frozen=True)
class Relation:
    """The truth about a relation. `acceptance` is the mean share who accept a pair.

    `pearson` is the correlation of the two weights over endless stimuli, averaged over panels. If
    it is None, all pairs have the same `recollection`: 1, or 0 for controls.
    `leniency` is the standard deviation of the judges' effects. That of the noise is 1.
    """

    name: str
    acceptance: float
    pearson: float | None = None
    recollection: int = 1
    leniency: float = 0.5
    pairs_per_stimulus: float = 4


@dataclass(frozen=True)
class Judged:
    """`stimulus` and `recollection` have a row per pair. The others add a column per judge."""

    stimulus: np.ndarray
    recollection: np.ndarray
    judge: np.ndarray
    accepts: np.ndarray
    is_asked: np.ndarray


def traits(random, count):
    """Two traits of each judge or stimulus, with variance 1. The first is skewed to the right."""
    return np.stack([(random.gamma(8, size=count) - 8) / 8**0.5, random.normal(size=count)])


def generate(random, design, relation, stimuli, judges):
    """One replicate, for stimuli and judges with the given `traits`."""
    usual = (relation.pairs_per_stimulus - 1) * random.gamma(2, 0.5, design.stimuli)
    stimulus = np.repeat(np.arange(design.stimuli), 1 + random.poisson(usual))
    judge, is_asked = _assigned(random, design, len(stimulus))
    recollection, strength, rest = _effects(
        random, design, relation, stimuli[:, stimulus], judges[:, judge]
    )
    slope, cut = _slope_and_cut(design.judges, design.is_uneven, design.is_counts, relation)
    return Judged(stimulus, recollection, judge, slope * strength + rest > cut, is_asked)


def _assigned(random, design, pairs):
    judge = random.integers(design.lists, size=(pairs, 1)) * design.judges + range(design.judges)
    if not design.is_uneven:
        return judge, np.ones(judge.shape, bool)
    return judge, random.random(judge.shape) < np.geomspace(1, 0.1, design.judges)


def _effects(random, design, relation, stimuli, judges):
    """Each pair's recollection and strength, and the sum of all other effects on each judgment."""
    _, pairs, panel = judges.shape
    if design.is_counts:
        judges = traits(random, (pairs, panel))
    if relation.pearson is None:
        recollection, strength = np.full(pairs, relation.recollection), np.zeros(pairs)
    else:
        # Most pairs are written by one or two subjects, and a few by most of them.
        strength = random.normal(size=pairs)
        recollection = np.ceil(np.exp(0.4 + 1.2 * strength)).clip(1, WRITERS)
    of_pair = 0.5 * stimuli[0] + 0.2 * stimuli[1] * strength + 0.7 * random.normal(size=pairs)
    of_judge = relation.leniency * judges[0] + 0.2 * judges[1] * strength[:, None]
    noise = random.standard_normal((pairs, panel), np.float32)
    return recollection, strength[:, None], of_pair[:, None] + of_judge + noise


@cache
def _slope_and_cut(judges, is_uneven, is_counts, relation):
    """What gives the relation its `pearson` and `acceptance`, found on many large panels."""
    panels, pairs = 1500, 4000 // judges + 200
    random = np.random.default_rng(0)
    design = Design(pairs, judges, is_uneven=is_uneven, is_counts=is_counts)
    _, is_asked = _assigned(random, design, panels * pairs)
    panel_traits = traits(random, (panels, judges))
    panel_traits -= panel_traits.mean(axis=(1, 2), keepdims=True)
    recollection, strength, rest = _effects(
        random, design, relation, traits(random, panels * pairs), panel_traits.repeat(pairs, axis=1)
    )
    x = (recollection - recollection.mean()).reshape(panels, pairs)

    def cut(slope):
        return np.quantile((slope * strength + rest).ravel()[::7], 1 - relation.acceptance)

    def excess(slope):
        accepts = (rest > cut(slope) - slope * strength) & is_asked
        y = (accepts.sum(axis=1) / is_asked.sum(axis=1)).reshape(panels, pairs)
        y -= y.mean(axis=1, keepdims=True)
        return ((x * y).mean(axis=1) / y.std(axis=1)).mean() / x.std() - relation.pearson

    slope = 0 if relation.pearson is None else optimize.brentq(excess, -1, 2, xtol=2e-3)
    return slope, cut(slope)
