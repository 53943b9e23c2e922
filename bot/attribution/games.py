"""The counting behind Shapley's formula."""

from functools import cache
from math import comb

import numpy as np

from bot.arrays import Floats, Mask


def subsets(count: int) -> Mask:
    """Every subset of `count` players, a row each, in the order of binary counting."""
    return (np.arange(1 << count)[:, np.newaxis] >> np.arange(count) & 1).astype(bool)


@cache
def last_to_join(players: int) -> Floats:
    """At [a, b], the chance that a given one of a players follows the rest of them and precedes b others."""
    sizes = range(players + 1)
    return np.array([[1 / (a * comb(a + b, a)) if a else 0.0 for b in sizes] for a in sizes])


def shapley(worth: Floats) -> Floats:
    """Values as (players, games), from worths as (coalitions, games) in the order of `subsets`."""
    players = len(worth).bit_length() - 1
    inside = subsets(players)
    size = inside.sum(axis=1)
    chances = last_to_join(players)
    gain, loss = chances[size, players - size], chances[players - size, size]
    return np.where(inside.T, gain, -loss) @ worth
