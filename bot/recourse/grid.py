"""Multiples of a step, counted in whole numbers so that decimal steps gather no dust."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from bot.arrays import Floats
from bot.product.features import Feature

# Keeps an endless range countable, and sums of positions inside 64 bits.
_FURTHEST = 2.0**48


@lru_cache(maxsize=1024)
def as_ratio(step: float) -> tuple[float, float]:
    """The step as it was written: 0.1 is 1 over 10, so that three steps are exactly 0.3."""
    written = Fraction(repr(float(step)))
    return float(written.numerator), float(written.denominator)


def at_or_below(value: float, step: float) -> int:
    """Which multiple of `step` is the last not to exceed `value`."""
    steps = max(-_FURTHEST, min(_FURTHEST, value / step))
    return math.floor(steps + 1e-9 + abs(steps) * 4e-16)


def at_or_above(value: float, step: float) -> int:
    return -at_or_below(-value, step)


def multiples(low: float, high: float, step: float) -> Floats:
    """Every multiple of `step` from `low` to `high`."""
    numerator, denominator = as_ratio(step)
    return np.arange(at_or_above(low, step), at_or_below(high, step) + 1.0) * numerator / denominator


def round_step(feature: Feature) -> float:
    """What a round number is for a feature: a multiple of its action's step, or of a power of ten."""
    if feature.action and not feature.is_category:
        return feature.action.step
    span = feature.high - feature.low
    step = power_of_ten_below(span / 100) if 0 < span < math.inf else 1.0
    return max(step, 1.0) if feature.whole else step


def power_of_ten_below(value: float) -> float:
    return float(f"1e{math.floor(math.log10(value))}")
