"""One number swept from its present value to the end of its range, until the decision changes."""

import math
from dataclasses import dataclass

import numpy as np

from bot.arrays import Floats, Mask, Rows
from bot.models.nodes import distinct
from bot.models.trees import Trees
from bot.product.values import is_quantity
from bot.recourse.grid import multiples, power_of_ten_below, round_step
from bot.recourse.problem import Problem
from bot.recourse.verdicts import Verdicts

FURTHEST = 1e15  # Stands for a range without an end.
_STEPS_AT_EACH_SCALE = 100
_ROUNDS = 8
_GAPS_A_ROUND = 24
_FINEST = 1e-3  # Of a round step.


@dataclass(frozen=True)
class Swept:
    changed_at: float | None  # The nearest value found with the other decision, as round as can be.
    last_same: float  # The furthest round value short of it.
    proved: bool  # Every number up to `last_same` keeps the decision.


class Sweep:
    """Round values are tried, and the gaps between them are settled by bounds or else cut finer."""

    def __init__(self, problem: Problem, column: int, *, with_effects: bool) -> None:
        self._problem, self._column = problem, column
        self._feature = feature = problem.product.schema.features[column]
        self._step = round_step(feature)
        self.origin = float(problem.row[column])
        low, high = problem.row.copy(), problem.row.copy()
        low[column], high[column] = min(self.origin, self.end(-1)), max(self.origin, self.end(1))
        self.verdicts = Verdicts(problem, [column], (low, high), with_effects=with_effects)

    def end(self, direction: int) -> float:
        end = self._feature.high if direction > 0 else self._feature.low
        end = end if math.isfinite(end) else direction * FURTHEST
        return end if (end - self.origin) * direction > 0 else self.origin

    def rows(self, values: Floats) -> Rows:
        rows = np.tile(self._problem.row, (len(values), 1))
        rows[:, self._column] = values
        return rows

    def surely(self, ends: Floats, other_ends: Floats, *, approved: bool) -> Mask:
        low, high = (self.verdicts.ranges.blank(len(ends)) for _ in range(2))
        low[self._column], high[self._column] = np.minimum(ends, other_ends), np.maximum(ends, other_ends)
        return self.verdicts.surely(low, high, approved=approved)

    def towards(self, direction: int, *, approved: bool) -> Swept:
        """`approved` is the decision at the present value."""
        end = self.end(direction)
        points = self._outwards(self._round_values(end), direction)
        near, far = points[:-1], points[1:]
        changed_at, unsettled = None, np.empty((2, 0))
        for _ in range(_ROUNDS):
            if not len(near):
                break
            unsure = ~self.surely(near, far, approved=approved)
            near, far = near[unsure], far[unsure]
            first = self.verdicts.first(self.rows(far), approved=not approved) if len(far) else None
            if first is not None:
                changed_at, near, far = float(far[first]), near[: first + 1], far[: first + 1]
            # An approval at a round value is answer enough. Room must be proved all the way.
            is_round_enough = far == changed_at if approved else np.full(len(far), changed_at is not None)
            near, far, left = self._refined(near, far, direction, is_round_enough)
            unsettled = np.hstack([unsettled, left])
        last_same = end if changed_at is None else self._round_short_of(changed_at, direction)
        unsettled = np.hstack([unsettled, [near, far]])
        unsettled = unsettled[:, (last_same - unsettled[0]) * direction > 0]
        return Swept(changed_at, last_same, self._settled_by_cuts(*unsettled, approved=approved))

    def _round_values(self, end: float) -> Floats:
        """Round steps near the present value, and steps ten times as long for each tenfold distance."""
        low, high = sorted((self.origin, end))
        found, step, distance = [np.array([low, high])], self._step, 0.0
        if self._feature.whole and step == 1 and high - low <= 10 * _STEPS_AT_EACH_SCALE:
            return np.append(found, multiples(low, high, 1))
        while distance < high - low:
            distance = step * _STEPS_AT_EACH_SCALE
            found.append(multiples(max(low, self.origin - distance), min(high, self.origin + distance), step))
            step = round(step * 10, 12)
        return np.concatenate(found)

    def _outwards(self, values: Floats, direction: int) -> Floats:
        return distinct(values[is_quantity(self._feature, values)])[::direction]

    def _refined(
        self, near: Floats, far: Floats, direction: int, is_round_enough: Mask
    ) -> tuple[Floats, Floats, Floats]:
        """The parts of the gaps that are worth cutting finer, and the gaps that are left as they are."""
        widths = np.abs(far - near)
        is_empty = self._feature.whole & (widths <= 1)
        chosen = np.flatnonzero(~is_empty & (widths > self._step * np.where(is_round_enough, 1.001, _FINEST)))
        if len(chosen) > _GAPS_A_ROUND:
            chosen = np.append(chosen[: _GAPS_A_ROUND - 1], chosen[-1])
        parts = [np.empty((2, 0))]
        for at in chosen:
            low, high = sorted((near[at], far[at]))
            step = self._finer(widths[at])
            points = self._outwards(np.append([low, high], multiples(low, high, step)), direction)
            parts.append(np.array([points[:-1], points[1:]]))
        finer = np.hstack(parts)
        return finer[0], finer[1], np.delete([near, far], np.append(chosen, np.flatnonzero(is_empty)), axis=1)

    def _finer(self, width: float) -> float:
        if width > self._step * 1.001:
            return round(self._step * max(1.0, power_of_ten_below(width / self._step / 2) / 10), 12)
        return max(power_of_ten_below(width / 2), float(self._feature.whole))

    def _round_short_of(self, value: float, direction: int) -> float:
        around = multiples(value - 2 * self._step, value + 2 * self._step, self._step)
        short = around[((value - around) * direction > 0) & ((around - self.origin) * direction > 0)]
        return float(self._outwards(np.append(short, self.origin), direction)[-1])

    def _settled_by_cuts(self, near: Floats, far: Floats, *, approved: bool) -> bool:
        """A bound across one of an ensemble's cut points is loose, so try each side of it."""
        model = self._problem.product.model
        if not len(near) or not isinstance(model, Trees) or self._column not in model.used:
            return not len(near)
        low, high, cuts = np.minimum(near, far), np.maximum(near, far), model.edges(self._column)
        cuts = cuts[((cuts >= low[:, np.newaxis]) & (cuts < high[:, np.newaxis])).any(axis=0)]
        starts, ends = np.sort(np.append(low, np.nextafter(cuts, np.inf))), np.sort(np.append(high, cuts))
        return bool(self.surely(starts, ends, approved=approved).all())
