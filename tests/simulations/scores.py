"""Generates ranks of analogy questions that are as skewed as real ones.

A question's strength is the sum of normal terms: one for the pair asked, one for the example, and
one of its own. The right answer comes first, second or third if the strength passes a cut. The
spreads imitate word2vec on the negations of Japanese Wikipedia: at a mean of 0.126 points, the
pairs' means have an SD of 0.22 as questions and 0.05 as examples, and a third of the pairs earn
nothing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import optimize, special

MEANS = {"low": 0.025, "middle": 0.5, "high": 0.92}

# The strength needed for ranks 1, 2 and 3, and the points that passing each cut adds.
CUTS = (0, -0.7, -1.1)
ADDED_POINTS = (0.5, 0.25, 0.25)
POINTS_AT_RANK = np.array([np.nan, 1, 0.5, 0.25, 0])

# The correlation between a pair's two terms: an easy pair tends to be a good example.
ROLE_CORRELATION = 0.4


@dataclass(frozen=True)
class Pairs:
    """Standard normal terms, with a row per replicate and a column per pair."""

    as_question: np.ndarray
    as_example: np.ndarray

    @classmethod
    def draw(cls, random, replicates, pairs):
        as_question = random.normal(size=(replicates, pairs))
        return cls(as_question, correlated(random, as_question, ROLE_CORRELATION))

    def redrawn(self, random, correlation):
        """The same pairs in another model, seed or arm."""
        fresh = Pairs.draw(random, *self.as_question.shape)
        rest = np.sqrt(1 - correlation**2)
        return Pairs(
            correlation * self.as_question + rest * fresh.as_question,
            correlation * self.as_example + rest * fresh.as_example,
        )


@dataclass(frozen=True)
class Model:
    """Earns `mean` points per question, on average over all the pairs that could be drawn."""

    mean: float
    question_sd: float = 2.1
    example_sd: float = 0.6
    noise_sd: float = 1.0

    @property
    def sd(self):
        """The SD of strength."""
        return np.linalg.norm([self.question_sd, self.example_sd, self.noise_sd])

    @cached_property
    def ease(self):
        """The mean strength."""
        return optimize.brentq(lambda ease: expected_points(ease, self.sd) - self.mean, -50, 50)

    def ranks(self, random, pairs, asked=None):
        """By replicate, pair asked and example. Only the first `asked` pairs are asked.

        Rank 4 stands for all that earn nothing.
        """
        of_question = self.ease + self.question_sd * pairs.as_question[:, :asked, None]
        of_example = self.example_sd * pairs.as_example[:, None, :]
        strength = of_question.astype(np.float32) + of_example.astype(np.float32)
        strength += self.noise_sd * random.standard_normal(strength.shape, np.float32)
        return 1 + sum((strength < cut).view(np.int8) for cut in CUTS)


def correlated(random, normal, correlation):
    return correlation * normal + np.sqrt(1 - correlation**2) * random.normal(size=normal.shape)


def expected_points(strength, sd):
    """The mean points of questions whose strength is normal, with this mean and SD."""
    return sum(
        points * special.ndtr((strength - cut) / sd)
        for cut, points in zip(CUTS, ADDED_POINTS, strict=True)
    )


def sums(ranks):
    """Each pair's points as the pair asked, by replicate."""
    points = POINTS_AT_RANK[ranks]
    return points.sum(axis=2) - points.diagonal(axis1=1, axis2=2)


def with_spread_ratio(mean, pairs, ratio):
    """A model whose examples matter just so much that `spread_ratio` is `ratio`."""
    example_sd = optimize.brentq(
        lambda sd: spread_ratio(Model(mean, example_sd=sd), pairs) - ratio, 0, Model.question_sd
    )
    return Model(mean, example_sd=example_sd)


def spread_ratio(model, pairs):
    """The root of the expected variance of `as_question` over that of `as_example`.

    Both depend on the number of pairs, since a sum of few questions keeps more of their noise.
    """
    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    weights /= weights.sum()

    def effect(term, own_sd, other_sd):
        sd = np.hypot(other_sd, model.noise_sd)
        return expected_points(model.ease + own_sd * term, sd) - model.mean

    of_question = effect(nodes, model.question_sd, model.example_sd)
    of_example = effect(nodes, model.example_sd, model.question_sd)
    same_pair = ROLE_CORRELATION * nodes[:, None] + np.sqrt(1 - ROLE_CORRELATION**2) * nodes
    of_same_pair = effect(same_pair, model.example_sd, model.question_sd) @ weights
    covariance = weights @ (of_question * of_same_pair)
    by_question, by_example = weights @ of_question**2, weights @ of_example**2
    added_squares = -np.diff(POINTS_AT_RANK[1:] ** 2)
    squares = added_squares @ special.ndtr((model.ease - np.array(CUTS)) / model.sd)
    noise = squares - model.mean**2 - by_question - by_example

    def variance(own, other):
        return (pairs - 1) ** 2 * own + (pairs - 1) * (noise - 2 * covariance) + other

    return np.sqrt(variance(by_question, by_example) / variance(by_example, by_question))
