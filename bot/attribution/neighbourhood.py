"""LIME's neighbours of one applicant, scored in one call and weighted by their nearness.

They lie in two rings. In the inner one a single feature moves, in even steps, which measures its slope
with almost no noise. In the outer one all move at once, which shows how they act together. Chance
enters only there, so that ring counts for less, and the ranking holds from one seed to the next.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from random import Random

import numpy as np

from bot.arrays import Floats, Row, Rows
from bot.attribution.axes import Axis
from bot.attribution.lattice import lattice
from bot.product.product import Product

# How many neighbours are fitted, and how many held out.
_OUTER = (641, 127)
_INNER = (20, 6)  # For each feature.
_WIDE = 400  # Features. The ring's cells grow with their square, so past this it has fewer steps.
_FEWEST_INNER = (2, 1)
_OUTER_WEIGHT = 0.1  # Against 1 for each feature's inner neighbours.


@dataclass(frozen=True)
class Neighbours:
    terms: Floats  # As (terms, neighbours), after a constant.
    outputs: Floats
    weights: Floats

    def __getitem__(self, chosen: slice) -> "Neighbours":
        return Neighbours(self.terms[:, chosen], self.outputs[chosen], self.weights[chosen])

    @property
    def is_flat(self) -> bool:
        return not self.outputs.size or bool(np.ptp(self.outputs) < 1e-12)


def neighbours(product: Product, row: Row, axes: list[Axis], random: Random) -> tuple[Neighbours, Neighbours]:
    """Those to fit, and those to hold out."""
    inputs = [axis for axis in axes if not axis.spread.feature.is_derived]
    rows, weights, fitted = _drawn(row, inputs, random)
    product.schema.derive(rows)
    # A formula can give nothing, as on dividing by zero, and some models do not take that.
    derived = {axis.spread.column for axis in axes[len(inputs) :]}
    if at_risk := sorted(derived.intersection(product.model.refuses_missing)):
        refused = np.isnan(rows[:, at_risk]).any(axis=1)
        rows[refused], weights[refused] = row, 0
    terms, remoteness = np.ones((1 + sum(axis.term_count for axis in axes), len(rows))), np.zeros(len(rows))
    for axis, own in zip(axes, term_slices(axes), strict=True):
        distances = axis.describe(rows[:, axis.spread.column], terms[own])
        if not axis.spread.feature.is_derived:
            remoteness += distances
    # The kernel widens with the number of features, so that the effective sample does not shrink with it.
    weights *= np.exp(remoteness / -max(1, len(inputs)))
    scored = Neighbours(terms, product.model.output(np.ascontiguousarray(rows)), weights)
    return scored[:fitted], scored[fitted:]


def term_slices(axes: list[Axis]) -> list[slice]:
    ends = accumulate((axis.term_count for axis in axes), initial=1)
    return [slice(start, end) for start, end in pairwise(ends)]


def _inner_counts(features: int) -> list[int]:
    share = (_WIDE / max(features, _WIDE)) ** 2
    return [max(fewest, round(share * usual)) for fewest, usual in zip(_FEWEST_INNER, _INNER, strict=True)]


def _drawn(row: Row, axes: list[Axis], random: Random) -> tuple[Rows, Floats, int]:
    """The rows, their weights before the kernel, and how many of the first are to be fitted.

    The order is: each axis's steps and levels, the outer ring, the outer ring held out, the steps held out.
    """
    steps, held_steps = _inner_counts(len(axes))
    shifts = np.array([random.random() for _ in axes]).reshape(-1, 1)
    uniform = np.hstack(
        [
            np.tile((np.arange(steps) + 0.5) / steps, (len(axes), 1)),
            *(lattice(count, len(axes), random) for count in _OUTER),
            (np.arange(held_steps) + shifts) / held_steps,
        ]
    )
    inner = sum(steps + len(axis.levels) for axis in axes)
    outer = slice(inner, inner + sum(_OUTER))
    weights = np.repeat(
        [1 / steps, *(_OUTER_WEIGHT / count for count in _OUTER), 1 / held_steps],
        [inner, *_OUTER, held_steps * len(axes)],
    )
    columns = np.repeat(row[:, np.newaxis], len(weights), axis=1)
    start, held = 0, outer.stop
    for axis, numbers in zip(axes, uniform, strict=True):
        column, values = columns[axis.spread.column], axis.draw(numbers)
        end = start + steps + len(axis.levels)
        column[start:end] = np.concatenate([values[:steps], axis.levels])
        column[outer] = values[steps:-held_steps]
        column[held : held + held_steps] = values[-held_steps:]
        start, held = end, held + held_steps
    return columns.T, weights, inner + _OUTER[0]
