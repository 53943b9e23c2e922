"""DiCE: several counterfactuals optimised together, with a term that pushes them apart."""

from functools import partial
from itertools import islice

import numpy as np

from bot.arrays import Floats
from bot.recourse.methods.descent import loss, minimise
from bot.recourse.methods.landing import different
from bot.recourse.methods.merit import Merit
from bot.recourse.methods.relaxed import Box
from bot.recourse.results import Plan

# All the others together push a point this hard, beside a unit of cost. From 1 up it would never stop.
DIVERSITY = 0.8

_POINTS = 9  # Shared among as many independent sets as fit.
_SCATTER = 0.2  # Equal points feel no push, so they start this share of each range apart.


def search(box: Box, merit: Merit, count: int, *, diversity: float = DIVERSITY) -> list[Plan]:
    size = min(count, _POINTS)
    weight = diversity / max(size - 1, 1)
    shape = (_POINTS // size * size, len(box))
    starts = np.random.default_rng(1).uniform(-_SCATTER, _SCATTER, shape) * box.span
    found = minimise(box, merit, starts, np.ones(shape, dtype=bool), partial(repulsion, size, weight))
    return [plan for _, plan in islice(different(box, _spread_out(box, found, weight)), count)]


def repulsion(size: int, weight: float, points: Floats) -> Floats:
    """The gradient of -weight times the L1 distances between all pairs, within each set of `size` points."""
    sets = points.reshape(-1, size, points.shape[1])
    return -weight * np.sign(sets[:, :, np.newaxis] - sets[:, np.newaxis]).sum(axis=2).reshape(points.shape)


def _spread_out(box: Box, points: Floats, weight: float) -> Floats:
    """The points in the order in which each adds least to the joint loss of those before it."""
    added, order = loss(box, points), []
    for _ in points:
        order.append(best := int(added.argmin()))
        added = added - weight * np.abs(points - points[best]).sum(axis=1)
        added[best] = np.inf
    return points[order]
