"""What every way of finding SHAP values offers, and the closed form for a linear model."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from bot.arrays import Floats, Row, Rows
from bot.models.linear import Linear


class Shares(NamedTuple):
    values: Floats  # One for each feature.
    standard_errors: Floats | None = None  # None where the values are exact.


class Explainer(ABC):
    """Interventional Shapley values of one model against one baseline."""

    @property
    def is_quick(self) -> bool:
        """Whether a hundred applicants fit in a turn of the chat."""
        return False

    @abstractmethod
    def one(self, row: Row) -> Shares: ...

    def many(self, rows: Rows) -> Floats:
        return np.array([self.one(row).values for row in rows]).reshape(rows.shape)


class LinearShap(Explainer):
    """A feature's value is its own term, less the baseline's mean of that term."""

    def __init__(self, model: Linear, baseline: Rows) -> None:
        self._model = model
        self._means = {column: model.term(column, baseline[:, column]).mean() for column in model.used}

    @property
    def is_quick(self) -> bool:
        return True

    def one(self, row: Row) -> Shares:
        return Shares(self.many(row[np.newaxis])[0])

    def many(self, rows: Rows) -> Floats:
        values = np.zeros(rows.shape)
        for column, mean in self._means.items():
            values[:, column] = self._model.term(column, rows[:, column]) - mean
        return values
