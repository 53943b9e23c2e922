"""From the points that a method reached to plans: snapped, checked, pared back and really different."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bot.arrays import Floats, Ints, Row
from bot.recourse.methods.relaxed import Box
from bot.recourse.problem import Problem
from bot.recourse.results import Plan

Loss = Callable[[Floats], Floats]  # Of points. Lower is better.

_MOST_PARED = 12
_PARINGS = 8
_SHARES_KEPT = np.array([0.0, 0.02, 0.2, 0.5, 0.7, 0.85, 0.95, 0.99])


def land(box: Box, points: Floats, loss: Loss) -> Floats:
    """Points that are plans, best first, with one for each set of features."""
    outwards = box.clip(points + np.sign(points) * box.step / 2) * (points != 0)
    landed = _passing(box, np.unique(box.points(box.snap(np.vstack([points, outwards]))), axis=0))
    landed = _pared(box, _best_of_each_set(landed, loss)[:_MOST_PARED], loss)
    return _best_of_each_set(landed, loss)


def _passing(box: Box, points: Floats) -> Floats:
    return points[box.problem.passes(box.snap(points))]


def _best_of_each_set(points: Floats, loss: Loss) -> Floats:
    if not len(points):
        return points
    ranked = points[np.argsort(loss(points), stable=True)]
    return ranked[np.sort(np.unique(ranked != 0, axis=0, return_index=True)[1])]


def _pared(box: Box, points: Floats, loss: Loss) -> Floats:
    """Take back, one feature at a time, whatever the last step or the rounding overshot by."""
    points, open_ = points.copy(), np.arange(len(points))
    for _ in range(_PARINGS):
        if not len(open_):
            break
        owner, smaller = _smaller(box, points[open_])
        moved = box.snap(smaller)
        passes = box.problem.passes(moved)
        # Each point stands first among its own trials, so that it wins a tie.
        owner = np.concatenate([np.arange(len(open_)), owner[passes]])
        trials = np.vstack([points[open_], box.points(moved[passes])])
        order = np.lexsort((loss(trials).round(9), owner))
        best = order[np.unique(owner[order], return_index=True)[1]]
        points[open_] = trials[best]
        open_ = open_[best >= len(open_)]
    return points


def _smaller(box: Box, points: Floats) -> tuple[Ints, Floats]:
    """Copies of the points with one move cut by a share or by a step, and the point that each came from."""
    owner, axis = np.nonzero(points)
    size = points[owner, axis]
    step_back = np.sign(size) * np.maximum(np.abs(size) - box.step[axis], 0.0)
    sizes = np.column_stack([np.outer(size, _SHARES_KEPT), step_back])
    owner, axis = owner.repeat(sizes.shape[1]), axis.repeat(sizes.shape[1])
    smaller = points[owner]
    smaller[np.arange(len(owner)), axis] = sizes.ravel()
    return owner, smaller


def different(box: Box, points: Floats) -> Iterator[tuple[int, Plan]]:
    """Each point's position and plan, but for one that would only add to another plan, or undercut it so."""
    taken: list[Plan] = []
    for position, moved in enumerate(box.snap(points)):
        plan = _plan(box.problem, moved)
        if plan and not any(_is_within(plan, other) or _is_within(other, plan) for other in taken):
            taken.append(plan)
            yield position, plan


def _is_within(plan: Plan, other: Plan) -> bool:
    return plan.cost <= other.cost and plan.actions.keys() <= other.actions.keys()


def _plan(problem: Problem, moved: Row) -> Plan | None:
    """A plan counts on an assumed effect only if it must."""
    if problem.assumed and (certain := replace(problem, assumed=False)).passes(moved[np.newaxis])[0]:
        return certain.plan(moved)
    return problem.plan(moved)
