"""What the engine may ask of any model."""

from abc import ABC, abstractmethod
from typing import Literal

import numpy as np

from bot.arrays import Floats, Rows

Scale = Literal["log_odds", "probability"]


class Model(ABC):
    """Scores applicants. Higher is always nearer the good outcome."""

    @property
    @abstractmethod
    def scale(self) -> Scale:
        """The scale of `output`, on which SHAP values add up."""

    @property
    @abstractmethod
    def used(self) -> tuple[int, ...]:
        """The columns that can affect the output."""

    @abstractmethod
    def output(self, rows: Rows) -> Floats:
        """The score of each row, on `scale`."""

    def probability(self, rows: Rows) -> Floats:
        """The probability of the good outcome for each row."""
        output = self.output(rows)
        return sigmoid(output) if self.scale == "log_odds" else output

    def output_at(self, probability: float) -> float:
        """A probability, such as the cut-off, on `scale`."""
        return float(logit(np.array(probability))) if self.scale == "log_odds" else probability


def sigmoid(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return 1.0 / (1.0 + np.exp(-log_odds))


def logit(probability: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probability / (1.0 - probability))
