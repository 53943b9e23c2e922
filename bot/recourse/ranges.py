"""Boxes of actions as ranges of applicants, and what can be said of a whole box at once."""

from collections.abc import Iterable, Sequence

import numpy as np

from bot.arrays import Floats, Mask, Row
from bot.product.arithmetic import finite
from bot.product.decision import breaks
from bot.product.formula import Formula
from bot.product.product import Product
from bot.product.spec import Effect, Rule
from bot.recourse.bounds.base import Bound, Region, Side
from bot.recourse.bounds.choose import bound_for
from bot.recourse.consequences import reached, reads_derived, tidy
from bot.recourse.formula_bounds import bound, passes_on_unknowns
from bot.recourse.intervals import Interval, choose, possibly, surely, unequal
from bot.recourse.moves import is_movable


class Ranges:
    """For one applicant, with some columns acted on. Boxes are held as `low` and `high`, columns by boxes."""

    def __init__(self, product: Product, row: Row, columns: Iterable[int], effects: Sequence[Effect]) -> None:
        schema = product.schema
        self.product, self.row = product, row
        self._before = dict(zip(schema.names, row, strict=True))
        varying = set(reached(schema, effects, [schema.names[column] for column in columns]))
        for feature in schema.derived:
            assert feature.formula
            frozen = feature.formula.names - varying
            lacks_input = any(not is_movable(schema[name], self._before[name]) for name in frozen)
            if lacks_input and passes_on_unknowns(feature.formula):
                varying.discard(feature.name)
        self._varying = {name: schema.index(name) for name in varying}
        self._effects = [effect for effect in effects if effect.cause in varying]
        self._derived = [feature for feature in schema.derived if feature.name in varying]
        self.free: Mask = np.array([name in varying for name in schema.names])

    def blank(self, count: int) -> Floats:
        return self.row[:, np.newaxis].repeat(count, axis=1)

    def follow(self, low: Floats, high: Floats) -> None:
        """Write in the ranges of the consequences and the derived features."""
        schema = self.product.schema
        for effect in self._effects:
            if reads_derived(schema, effect):
                self._derive(low, high)
            cause, column = schema.index(effect.cause), schema.index(effect.feature)
            caused = unequal((low[cause], high[cause]), (self.row[cause], self.row[cause]))
            if possibly(caused).any():
                ends = self.of(effect.formula, low, high)
                least, most = (tidy(schema[effect.feature], self.row[column], end) for end in ends)
                self._write(low, high, column, choose(caused, (least, most), (low[column], high[column])))
        self._derive(low, high)

    def _derive(self, low: Floats, high: Floats) -> None:
        for feature in self._derived:
            assert feature.formula
            self._write(
                low, high, self.product.schema.index(feature.name), self.of(feature.formula, low, high)
            )

    def _write(self, low: Floats, high: Floats, column: int, ends: Interval) -> None:
        with np.errstate(invalid="ignore"):
            unknown = finite(ends[0] + ends[1]) * 0.0
        if low is high:
            low[column] = np.where(ends[0] == ends[1], ends[0] + unknown, np.nan)
        else:
            low[column], high[column] = ends[0] + unknown, ends[1] + unknown

    def of(self, formula: Formula, low: Floats, high: Floats) -> Interval:
        ranges = {}
        for name in formula.names & self._varying.keys():
            least = low[self._varying[name]]
            ranges[name] = (least, least if low is high else high[self._varying[name]])
        return bound(formula, self.product.schema, ranges, self._before)

    def whole(self, low: Row, high: Row) -> tuple[Floats, Floats]:
        """The one box that holds all the actions between these two rows, and all that follows from them."""
        least, most = low[:, np.newaxis].copy(), high[:, np.newaxis].copy()
        self.follow(least, most)
        return least, most

    def bound(self, whole: tuple[Floats, Floats], side: Side) -> Bound:
        """A limit on the model's output, for any box inside the `whole` one."""
        region = Region(self.row, self.free, whole[0][:, 0], whole[1][:, 0])
        return bound_for(self.product, self.product.model, region, side)

    def rules(self, low: Floats, high: Floats) -> tuple[Mask, Mask]:
        """Where everyone in a box breaks some rule, and where everyone meets them all."""
        broken, met = np.zeros(low.shape[1], dtype=bool), np.ones(low.shape[1], dtype=bool)
        for rule in self.product.spec.rules:
            fails, passes = self.rule(rule, low, high)
            broken |= fails
            met &= passes
        return broken, met

    def rule(self, rule: Rule, low: Floats, high: Floats) -> tuple[Mask, Mask]:
        schema = self.product.schema
        column = schema.index(rule.feature)
        if self._varying.keys().isdisjoint({rule.feature, *(rule.when.names if rule.when else ())}):
            fails = breaks(rule, schema, schema.columns(self.row))
            return fails, ~fails
        if self.free[column] and not schema[rule.feature].is_category:
            least, most = rule.bounds
            fails = (high[column] < least) | (low[column] > most)
            passes = (low[column] >= least) & (high[column] <= most)
        else:
            always = Rule(rule.name, rule.feature, rule.minimum, rule.maximum, rule.allowed)
            fails = breaks(always, schema, {rule.feature: low[column]})
            is_one_value = ~(low[column] < high[column])
            fails, passes = fails & is_one_value, ~fails & is_one_value
        if rule.when is None:
            return fails, passes
        applies = self.of(rule.when, low, high)
        return fails & surely(applies), passes | ~possibly(applies)


def needed_output(product: Product, probability: float) -> float:
    """The model's output at a probability, erring low."""
    return product.model.output_at(min(max(probability - 1e-12, 0.0), 1.0))
