"""The moves that one applicant is allowed, with what each costs and how long it takes."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.arrays import Floats, Ints, Mask, Row, Rows
from bot.product.features import Action, Feature
from bot.product.schema import Schema
from bot.recourse.grid import as_ratio, at_or_above, at_or_below
from bot.recourse.results import Constraints, Limit


class Run(NamedTuple):
    """Consecutive allowed values of one feature, nearest first. A category's move is a run of one."""

    column: int
    first: int  # Which multiple of `step` it starts at.
    direction: int
    length: int
    step: float
    cost: float  # A move costs `cost` plus `cost_per_unit` times its size, and its time likewise.
    cost_per_unit: float
    months: float  # NaN where the spec does not say.
    months_per_unit: float

    @property
    def works_today(self) -> bool:
        return self.months == 0 and self.months_per_unit == 0


class Moves:
    """A move is a run and a position along it. Values are computed, so a grid may be of any size.

    Methods that take `moved` take the applicant's row with actions written in, and no consequences.
    """

    def __init__(self, row: Row, runs: Sequence[Run]) -> None:
        self.row = row
        self.runs = tuple(runs)
        table = np.array(self.runs, dtype=np.float64).reshape(-1, len(Run._fields)).T
        self.column: Ints = table[0].astype(np.intp)
        self.length: Ints = table[3].astype(np.intp)
        self._first, self._direction, _, self._step = table[1:5]
        self._cost, self._cost_per_unit, self._months, self._months_per_unit = table[5:]
        self._numerator, self._denominator = np.reshape([as_ratio(run.step) for run in runs], (-1, 2)).T
        self._nearest_size = np.abs(self.value(np.arange(len(runs)), 0) - row[self.column])
        self._nearest_cost = self._cost + self._nearest_size * self._cost_per_unit
        self.step_cost: Floats = self._step * self._cost_per_unit

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """The features that can move."""
        return tuple(sorted({run.column for run in self.runs}))

    @cached_property
    def extent(self) -> tuple[Row, Row]:
        """Each column's lowest and highest allowed value, the present one included."""
        low, high = self.row.copy(), self.row.copy()
        furthest = self.value(np.arange(len(self.runs)), self.length - 1)
        np.minimum.at(low, self.column, furthest)
        np.maximum.at(high, self.column, furthest)
        return low, high

    def value(self, run: Ints, position: Ints | int) -> Floats:
        multiple = self._first[run] + self._direction[run] * position
        return multiple * self._numerator[run] / self._denominator[run]

    def cost(self, run: Ints, position: Ints) -> Floats:
        """The cost of each move, `per_change` included."""
        return self._nearest_cost[run] + self.step_cost[run] * position

    def months(self, run: Ints, position: Ints) -> Floats:
        """The time of each move, rounded up to whole months."""
        size = self._nearest_size[run] + self._step[run] * position
        return np.ceil(np.round(self._months[run] + self._months_per_unit[run] * size, 9))

    def nearest(self, column: int, values: Floats) -> tuple[Ints, Ints]:
        """The run and position of the move that lands nearest each value, for a column that can move."""
        runs = np.flatnonzero(self.column == column)[:, np.newaxis]
        along = (values / self._step[runs] - self._first[runs]) * self._direction[runs]
        positions = np.clip(np.round(along), 0, self.length[runs] - 1).astype(np.intp)
        best = np.abs(self.value(runs, positions) - values).argmin(axis=0)
        return runs[best, 0], positions[best, np.arange(len(values))]

    def snap(self, rows: Rows) -> Rows:
        """Each row with every column at its nearest allowed value, of which the present one is one."""
        moved = np.tile(self.row, (len(rows), 1))
        for column in self.columns:
            wanted = np.where(np.isnan(rows[:, column]), self.row[column], rows[:, column])
            allowed = self.value(*self.nearest(column, wanted))
            stays = np.abs(wanted - self.row[column]) < np.abs(wanted - allowed)
            moved[~stays, column] = allowed[~stays]
        return moved

    def price(self, moved: Rows) -> tuple[Floats, Floats]:
        """The cost of each row's actions, and the months of the slowest: NaN if the spec does not say."""
        cost, months = np.zeros(len(moved)), np.zeros(len(moved))
        acted = differs(moved, self.row)
        for column in np.flatnonzero(acted.any(axis=0)).tolist():
            where = acted[:, column]
            move = self.nearest(column, moved[where, column])
            cost[where] += self.cost(*move)
            months[where] = np.maximum(months[where], self.months(*move))
        return cost, months


def differs(rows: Rows, row: Row) -> Mask:
    """Where values are not the applicant's. A value that stays missing does not differ."""
    return (rows != row) & ~(np.isnan(rows) & np.isnan(row))


def allowed_moves(
    schema: Schema, row: Row, constraints: Constraints, *, per_change: float, stretch: float = 1.0
) -> Moves:
    """The spec's actions for this applicant. `stretch` multiplies how far each may go."""
    runs: list[Run] = []
    for column, (feature, present) in enumerate(zip(schema, row.tolist(), strict=True)):
        action = feature.action
        if not action or feature.name in constraints.locked or not is_movable(feature, present):
            continue
        unsaid = action.months is None and not action.months_per_unit
        months = math.nan if unsaid else action.months or 0.0
        if feature.is_category:
            codes = _category_moves(feature, action, present)
            cost = per_change + action.cost
            runs += [Run(column, code, 1, 1, 1.0, cost, 0.0, months, 0.0) for code in codes]
        else:
            limit = constraints.limits.get(feature.name, (None, None))
            terms = (action.step, per_change, 1 / action.scale, months, action.months_per_unit)
            runs += [
                Run(column, *run, *terms) for run in _number_moves(feature, action, present, limit, stretch)
            ]
    return Moves(row, runs)


def is_movable(feature: Feature, value: float) -> bool:
    """A missing value or a special code never moves."""
    return not math.isnan(value) and all(value != code.value for code in feature.special)


def _category_moves(feature: Feature, action: Action, present: float) -> list[int]:
    targets = action.moves.get(feature.categories[int(present)].value, ())
    return sorted({int(feature.codes[target]) for target in targets} - {int(present)})


def _number_moves(
    feature: Feature, action: Action, present: float, limit: Limit, stretch: float
) -> Iterator[tuple[int, int, int]]:
    """The first multiple, direction and length of each run. A special code cuts a run in two."""
    step = action.step
    # Someone beyond a range that was only inferred may move towards it.
    least = min(feature.low, present) if feature.minimum is None else feature.low
    most = max(feature.high, present) if feature.maximum is None else feature.high
    low = max(least, present - action.down * stretch, -math.inf if limit[0] is None else limit[0])
    high = min(most, present + action.up * stretch, math.inf if limit[1] is None else limit[1])
    start, end = at_or_above(low, step), at_or_below(high, step)
    skipped = [present, *(float(code.value) for code in feature.special)]
    for value in [*sorted(skipped), math.inf]:
        last = end if value == math.inf else min(end, at_or_above(value, step) - 1)
        if start <= last:
            yield (last, -1, last - start + 1) if value <= present else (start, 1, last - start + 1)
        start = max(start, at_or_below(value, step) + 1)
