"""Logistic regression, over the lender's features."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Rows
from bot.models.base import CHUNK_CELLS, Model, Scale
from bot.models.encoding import Encoding


@dataclass(frozen=True, eq=False)
class Linear(Model):
    """The log-odds are `intercept` plus one `term` for each feature."""

    encoding: Encoding
    weights: Floats  # One for each encoded column.
    intercept: float
    refuses_missing: tuple[int, ...] = ()

    @property
    def scale(self) -> Scale:
        return "log_odds"

    @cached_property
    def used(self) -> tuple[int, ...]:
        return tuple(sorted(set(self.encoding.source[self.weights != 0].tolist())))

    @cached_property
    def _terms(self) -> Encoding:
        return self.encoding.weighted(self.weights)

    def term(self, feature: int, values: Floats) -> Floats:
        """What a feature adds to the log-odds at each of its `values`."""
        return self._terms.column(feature, values)

    def terms(self, rows: Rows) -> Floats:
        """Every feature's term, rows by features."""
        return self._terms.transform(rows)

    def output(self, rows: Rows) -> Floats:
        return self._in_chunks(self._score, rows, CHUNK_CELLS // len(self._terms))

    def _score(self, rows: Rows) -> Floats:
        # A matrix product would round differently with the number of rows. A sum along each row does not.
        return np.ascontiguousarray(self.terms(rows)).sum(axis=1) + self.intercept

    def rescaled(self, factor: float, shift: float) -> "Linear":
        return replace(self, weights=self.weights * factor, intercept=self.intercept * factor + shift)
