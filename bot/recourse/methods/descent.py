"""Projected gradient steps on Wachter's loss, for several points at once."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bot.arrays import Floats, Mask
from bot.recourse.methods.landing import land
from bot.recourse.methods.manifold import manifold, manifold_slopes
from bot.recourse.methods.merit import Merit
from bot.recourse.methods.relaxed import Box
from bot.recourse.methods.survey import Survey, overview

REALISM = 0.3  # The weight of the manifold term, beside a unit of cost.

_STEPS = 16
_STRIDE = 0.2  # The longest step, as a share of each axis's range.
_GROWTH = 1.8  # Of the hinge's weight, on each step that is still short.
_RESTARTS = 2

Term = Callable[[Floats], Floats]  # The gradient of a further term of the loss, at the points.


def loss(box: Box, points: Floats) -> Floats:
    """Wachter's loss where the hinge is zero."""
    return box.cost(points) + REALISM * manifold(box.problem, box.problem.apply(box.rows(points)))


def minimise(box: Box, merit: Merit, starts: Floats, free: Mask, term: Term = np.zeros_like) -> Floats:
    """The plans met on the way down. If there are none, it starts again from seeded corners of the box."""
    random = np.random.default_rng(0)
    for _ in range(1 + _RESTARTS):
        found = land(box, descend(box, merit, starts, free, term, random), partial(loss, box))
        if len(found):
            break
        starts = box.clip(random.uniform(box.low - box.span, box.high + box.span, starts.shape))
        free = np.ones_like(free)
    return found


def descend(
    box: Box, merit: Merit, starts: Floats, free: Mask, term: Term, random: np.random.Generator
) -> Floats:
    """Every point visited, step after step. Only `free` axes move.

    Steps are taken on all axes, and each point is then projected onto its `max_changes` most useful ones.
    So a feature that was left out can still take another's place.
    """
    steepest = np.abs(overview(box, merit).slopes * free).max(axis=1, keepdims=True)
    weight = 1 / np.where(steepest > 0, steepest, 1.0)
    points = box.clip(starts * free)
    chosen = box.best_axes(np.abs(points) / box.span)
    visited = []
    for _ in range(_STEPS):
        survey = Survey(box, merit, points, chosen, box.span * random.uniform(0.1, 1.0, points.shape))
        is_short = survey.shortfall[:, np.newaxis] > 0
        weight = np.where(is_short, weight * _GROWTH, weight / _GROWTH**0.5)
        gradient = REALISM * manifold_slopes(box.problem, survey) - weight * survey.slopes
        visited.append(points * chosen)
        points = box.clip(_step(box, points, gradient + term(points * chosen)) * free)
        # The noise breaks ties, which on trees are common.
        chosen = box.best_axes(survey.gains + random.uniform(0, 1e-9, points.shape) * (points != 0))
    return np.vstack([*visited, points * chosen])


def _step(box: Box, points: Floats, gradient: Floats) -> Floats:
    """A step against the gradient, then the L1 term's pull, which stops at no change."""
    stride = _STRIDE * box.span
    pushed = points - stride * gradient
    pulled = np.sign(pushed) * np.maximum(np.abs(pushed) - stride, 0.0)
    return pulled.clip(points - stride, points + stride)
