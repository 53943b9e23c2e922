"""The allowed moves as a box of real numbers, in which a method can take steps of any size."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.arrays import Floats, Ints, Mask, Rows
from bot.product.values import is_quantity
from bot.recourse.problem import Problem

_LEAST_COST = 1e-3  # A free move still needs a length.


class Axis(NamedTuple):
    """A number's change, or the one-hot weight of one move of a category. Both are in units of cost."""

    column: int
    low: float
    high: float
    step: float
    unit: float  # How much of the feature one unit of cost buys.
    code: float  # The category moved to; NaN for a number.


@dataclass(frozen=True, eq=False)
class Box:
    """Points are anything by axes, and the applicant is the origin."""

    problem: Problem
    column: Ints
    low: Floats
    high: Floats
    step: Floats
    unit: Floats
    code: Floats

    def __len__(self) -> int:
        return len(self.column)

    def only(self, axes: Ints) -> "Box":
        arrays = (self.column, self.low, self.high, self.step, self.unit, self.code)
        return Box(self.problem, *(array[axes] for array in arrays))  # type: ignore[arg-type]

    @cached_property
    def is_category(self) -> Mask:
        return ~np.isnan(self.code)

    @cached_property
    def is_forced(self) -> Mask:
        """Axes on which staying put breaks one of the person's limits."""
        return (self.low > 0) | (self.high < 0)

    @cached_property
    def span(self) -> Floats:
        return np.maximum(self.high - self.low, self.step)

    @cached_property
    def excludes(self) -> Mask:
        """Pairs of axes that one plan cannot both use. Each axis excludes itself."""
        same_feature = np.equal.outer(self.column, self.column)
        return same_feature | self.problem.clashes[np.ix_(self.column, self.column)]

    def clip(self, points: Floats) -> Floats:
        return np.minimum(np.maximum(points, self.low), self.high)

    def values(self, points: Floats) -> Floats:
        """Each axis as its feature's value. A category moves once its weight passes a half."""
        present = self.problem.row[self.column]
        rounded = np.where(points > self.high / 2, self.code, present)
        return np.where(self.is_category, rounded, present + points * self.unit)

    def rows(self, points: Floats) -> Rows:
        """The applicant with these actions written in, not yet on allowed values."""
        moved, values = np.tile(self.problem.row, (len(points), 1)), self.values(points)
        point, axis = np.nonzero(points)
        moved[point, self.column[axis]] = values[point, axis]
        return moved

    def points(self, rows: Rows) -> Floats:
        """Where rows lie. A missing value, a special code or a category out of reach is no change."""
        values, features = rows[:, self.column], self.problem.product.schema.features
        measured = [is_quantity(features[column], rows[:, column]) for column in self.column]
        change = np.where(np.transpose(measured), (values - self.problem.row[self.column]) / self.unit, 0.0)
        return np.where(self.is_category, (values == self.code) * self.high, change)

    def snap(self, points: Floats) -> Rows:
        return self.problem.moves.snap(self.rows(points))

    def cost(self, points: Floats) -> Floats:
        return np.abs(points).sum(axis=-1) + self.problem.settings.per_change * (points != 0).sum(axis=-1)

    def best_axes(self, gains: Floats) -> Mask:
        """For each row of gains, the axes that one plan should spend its changes on. None that harms."""
        left = np.where(self.is_forced, np.inf, gains)
        chosen, each = np.zeros(gains.shape, dtype=bool), np.arange(len(gains))
        for _ in range(min(self.problem.settings.max_changes, len(self))):
            best = left.argmax(axis=1)
            chosen[each, best] |= left[each, best] >= 0
            left[self.excludes[best]] = -np.inf
        return chosen


def relax(problem: Problem) -> Box:
    axes = [axis for column in problem.moves.columns for axis in _axes(problem, column)]
    column, *rest = np.array(axes, dtype=np.float64).reshape(-1, len(Axis._fields)).T
    return Box(problem, column.astype(np.intp), *rest)


def _axes(problem: Problem, column: int) -> Iterator[Axis]:
    moves, feature, present = problem.moves, problem.product.schema.features[column], problem.row[column]
    assert feature.action
    runs = np.flatnonzero(moves.column == column)
    nearest = moves.value(runs, 0)
    if feature.is_category:
        cost = max(feature.action.cost, _LEAST_COST)
        yield from (Axis(column, 0.0, cost, cost, 1.0, code) for code in nearest)
        return
    least, most = problem.fences.get(column, (present, present))
    may_stay = [present] if least <= present <= most else []
    ends = np.concatenate([nearest, moves.value(runs, moves.length[runs] - 1), may_stay]) - present
    scale = feature.action.scale
    yield Axis(column, ends.min() / scale, ends.max() / scale, feature.action.step / scale, scale, math.nan)
