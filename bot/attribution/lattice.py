"""Points that fill the unit cube more evenly than random ones do: randomly shifted rank-1 lattices."""

from functools import cache
from random import Random

import numpy as np

from bot.arrays import Floats, Ints

_PRIMITIVE_ROOT = 3
_INTERACTION_WEIGHT = 0.05


def lattice(count: int, dimensions: int, random: Random) -> Floats:
    """Points as (dimensions, count). The count is a prime of which 3 is a primitive root."""
    shifts = np.array([random.random() for _ in range(dimensions)])
    points = _unshifted(count, dimensions) + shifts[:, np.newaxis]
    return points - np.floor(points)


@cache
def _unshifted(count: int, dimensions: int) -> Floats:
    return np.outer(_generator(count, dimensions), np.arange(count)) % count / count


def _generator(count: int, dimensions: int) -> Ints:
    """Choose each step in turn to add the least worst-case error (fast component-by-component search)."""
    powers = np.array([pow(_PRIMITIVE_ROOT, exponent, count) for exponent in range(count - 1)])
    place = powers / count
    error = 2 * np.pi**2 * (place**2 - place + 1 / 6)
    spectrum = np.fft.rfft(error)
    so_far = np.ones(count - 1)
    exponents = []
    for _ in range(dimensions):
        added = np.fft.irfft(spectrum * np.fft.rfft(so_far / so_far.max()).conj())[: count // 2]
        # Rounded, so that ties break the same way on every machine.
        exponents.append(int(np.argmin(added.round(7))))
        so_far *= 1 + _INTERACTION_WEIGHT * np.roll(error, -exponents[-1])
    return powers[exponents]
