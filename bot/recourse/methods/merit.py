"""How near an applicant is to being a plan, as one number that a method can climb."""

from collections.abc import Iterator

import numpy as np

from bot.arrays import Floats, Mask, Rows
from bot.product.decision import breaks
from bot.product.population import reference_probabilities
from bot.product.product import Product, per_product
from bot.recourse.problem import Problem
from bot.recourse.ranges import needed_output
from bot.recourse.realism import holds
from bot.recourse.space import space

_SURPLUS = 0.05  # What a score beyond the target is worth, beside one short of it.
_BREACH = 2.0  # What a broken condition weighs, beside the applicant's whole gap in score.


class Merit:
    """Methods take applicants with the consequences written in."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        product = problem.product
        self._needed = needed_output(product, min(max(problem.target, 1e-9), 1 - 1e-9))
        gap = self._needed - product.model.output(problem.row[np.newaxis])[0]
        self.unit = max(float(gap), _score_spread(product) / 4)

    def __call__(self, after: Rows) -> Floats:
        return self.of(self.score(after), self.breach(after))

    @staticmethod
    def of(score: Floats, breach: Floats) -> Floats:
        return np.minimum(score, _SURPLUS * score) - breach

    def known(self, after: Rows) -> Rows:
        """Rows that the model can score: a formula that a move makes undefined keeps its present value."""
        return np.where(np.isnan(after), self.problem.row, after)

    def score(self, after: Rows) -> Floats:
        """The model's output above the target, in units of the applicant's own gap."""
        return (self.problem.product.model.output(self.known(after)) - self._needed) / self.unit

    def breach(self, after: Rows) -> Floats:
        """How badly rules, locks, limits, ranges and `recourse.require` are broken. 0 where none is."""
        problem, total = self.problem, np.zeros(len(after))
        for column, low, high, broken in self._bounds(after):
            if broken.any():
                values, present = after[:, column], problem.row[column]
                # Mending the applicant's own breach counts in full, however small it is.
                own = max(low - present, present - high)
                unit = own if own > 0 else _spreads(problem.product)[column]
                excess = np.maximum(low - values, values - high) / unit
                total += broken * np.where(excess > 0, excess, 1.0)
        for formula in problem.requirements:
            total += ~holds(problem.product.schema, problem.row, after, [formula])
        return _BREACH * total

    def _bounds(self, after: Rows) -> Iterator[tuple[int, float, float, Mask]]:
        spec = self.problem.product.spec
        for rule in spec.rules:
            broken = breaks(rule, spec.schema, spec.schema.columns(after))
            yield spec.schema.index(rule.feature), *rule.bounds, broken
        for column, (low, high) in (*self.problem.fences.items(), *self.problem.declared_ranges.items()):
            yield column, low, high, (after[:, column] < low) | (after[:, column] > high)


@per_product
def _score_spread(product: Product) -> float:
    quartiles = np.quantile(reference_probabilities(product), [0.25, 0.75]).clip(0.01, 0.99)
    low, high = map(product.model.output_at, quartiles)
    return max(high - low, 0.1)


@per_product
def _spreads(product: Product) -> Floats:
    axes, spreads = space(product), np.ones(len(product.schema))
    spreads[axes.source[~axes.is_flag]] = axes.spread[~axes.is_flag]
    return spreads
