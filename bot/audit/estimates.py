"""Shares and means with their intervals, and whether two of them really differ."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeVar

import numpy as np

from bot.arrays import Floats

Key = TypeVar("Key", bound=Hashable)

SEED = 0
_Z = NormalDist().inv_cdf(0.975)
_RESAMPLES = 1000
# The chance that a page reports any gap at all between groups that do not differ.
_FALSE_ALARMS = 0.01


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float
    total: int  # How many people it rests on.


@dataclass(frozen=True)
class Share(Estimate):
    count: int


def share(count: int, total: int) -> Share:
    """With Wilson's interval. A share of nobody could be anything."""
    if not total:
        return Share(0.0, 0.0, 1.0, 0, 0)
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    half = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    low, high = centre - half if count else 0.0, centre + half if count < total else 1.0
    return Share(count / total, low, high, total, count)


def tally(keys: Iterable[Key], total: int) -> dict[Key, Share]:
    """Each key's share of `total`, commonest first."""
    return {key: share(count, total) for key, count in Counter(keys).most_common()}


def mean(values: Floats) -> Estimate:
    """With a percentile bootstrap's interval."""
    random = np.random.default_rng(SEED)
    means = [values[random.integers(len(values), size=len(values))].mean() for _ in range(_RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975]).tolist()
    return Estimate(float(values.mean()), low, high, len(values))


def is_beyond_chance(lower: Estimate, higher: Estimate, *, comparisons: int) -> bool:
    """Newcombe's interval for the difference, widened for the number of comparisons by Bonferroni's rule."""
    widening = NormalDist().inv_cdf(1 - _FALSE_ALARMS / (2 * comparisons)) / _Z
    margin = math.hypot(lower.high - lower.value, higher.value - higher.low)
    return higher.value - lower.value > widening * margin
