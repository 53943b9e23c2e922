"""Points that fill the unit cube more evenly than random ones do: randomly shifted rank-1 lattices."""

from functools import cache
from random import Random

import numpy as np

from bot.arrays import Floats, Ints

# Primes, each with a primitive root. One less than each has only small factors, which suits the FFT.
_ROOTS = {257: 3, 641: 3, 1297: 10, 2017: 5, 4001: 3, 8101: 6, 16001: 3}
_INTERACTION_WEIGHT = 0.05


def lattice(at_least: int, dimensions: int, random: Random) -> Floats:
    """Points as (dimensions, count), of the first size that is enough or else of the largest."""
    count = next((prime for prime in _ROOTS if prime >= at_least), max(_ROOTS))
    shifts = np.array([random.random() for _ in range(dimensions)])
    points = _unshifted(count, dimensions) + shifts[:, np.newaxis]
    return points - np.floor(points)


@cache
def _unshifted(count: int, dimensions: int) -> Floats:
    return np.outer(_generator(count, dimensions), np.arange(count)) % count / count


def _generator(count: int, dimensions: int) -> Ints:
    """Choose each step in turn to add the least worst-case error (fast component-by-component search)."""
    powers = np.array([pow(_ROOTS[count], exponent, count) for exponent in range(count - 1)])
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
