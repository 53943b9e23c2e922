"""The nearest point on the decision boundary: in closed form for a linear score, and iterated for others."""

from itertools import combinations, islice

import numpy as np

from bot.arrays import Floats, Mask
from bot.recourse.methods.landing import different, land
from bot.recourse.methods.merit import Merit
from bot.recourse.methods.relaxed import Box
from bot.recourse.methods.survey import Survey, furthest_gains, overview
from bot.recourse.results import Plan

_SETS = 8  # Of the nearest, and as many again of those that reach furthest.
_MOST_LISTED = 10  # Axes among which every set is tried.
_ROUNDS = 8
_FURTHER = (1.25, 1.5, 2.0, 4.0)  # Along the same line, in case the gate refuses the nearest point.
_PAST = 1e-6  # The boundary itself may round to a denial.


def project(slopes: Floats, gap: Floats, low: Floats, high: Floats) -> Floats:
    """For each row, the shortest move within the bounds that gains `gap`; or the most that can be gained.

    Without bounds it is slopes * gap / |slopes|^2. With them it is a multiple of the slopes, clipped,
    whose gain is a straight line between the multiples at which each axis meets its bound.
    """
    ends = np.where(slopes > 0, high, low) / np.where(slopes == 0, np.inf, slopes)
    knots = np.sort(np.column_stack([np.zeros(len(ends)), ends]), axis=1)
    reached = np.minimum(knots[..., np.newaxis], ends[:, np.newaxis])
    gains = np.einsum("pka,pa->pk", reached, np.square(slopes))
    multiples = np.array([np.interp(*each) for each in zip(gap, gains, knots, strict=True)])
    return (multiples[:, np.newaxis] * slopes).clip(low, high)


def search(box: Box, merit: Merit, count: int) -> list[Plan]:
    """Each round projects onto the boundary as linearised at the last point. A flat one needs one round."""
    chosen = _sets(box, overview(box, merit))
    points, visited = box.clip(np.zeros(chosen.shape)), []
    for number in range(_ROUNDS):
        survey = Survey(box, merit, points, chosen, box.span / (1 + number % 4))
        visited.append(points)
        if not survey.shortfall.any():
            break
        move = project(survey.slopes * chosen, survey.shortfall + _PAST, box.low - points, box.high - points)
        points = points + move
    beyond = [box.clip(points * factor) for factor in _FURTHER]
    found = land(box, np.vstack([*visited, points, *beyond]), _length)
    return [plan for _, plan in islice(different(box, found), count)]


def _length(points: Floats) -> Floats:
    return np.linalg.norm(points, axis=1)


def _sets(box: Box, survey: Survey) -> Mask:
    """Sets of axes that one plan may use, with the rest frozen."""
    slopes = survey.slopes[0]
    reach = furthest_gains(box, slopes)
    most = box.problem.settings.max_changes
    # The steepest axes give the nearest point, and those that reach furthest give one if any do.
    orders = np.column_stack(
        [np.argsort(-each, stable=True) for each in (reach, np.abs(slopes) * (reach > 0))]
    )
    listed = list(dict.fromkeys(orders.ravel().tolist()))[:_MOST_LISTED]
    wanted = [axes for size in range(1, most + 1) for axes in combinations(listed, size)]
    gains = np.full((len(wanted), len(box)), -1.0)
    for row, axes in zip(gains, wanted, strict=True):
        row[list(axes)] = reach[list(axes)]
    sets = np.unique(box.best_axes(np.vstack([reach, gains])), axis=0)
    start, gap = box.clip(np.zeros(len(box))), survey.shortfall.repeat(len(sets))
    moves = project(slopes * sets, gap, box.low - start, box.high - start)
    nearest = np.lexsort((_length(moves), (gap - moves @ slopes).round(9)))
    return sets[np.union1d(nearest[:_SETS], np.argsort(-(sets @ reach), stable=True)[:_SETS])]
