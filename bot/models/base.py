"""What the engine may ask of any model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal

import numpy as np

from bot.arrays import Floats, Rows
from bot.errors import KyunError

Scale = Literal["log_odds", "probability"]

# How many numbers a working array may hold: few enough to stay in the processor's cache.
CHUNK_CELLS = 2**16


class Model(ABC):
    """Scores applicants. Higher is always nearer the good outcome."""

    # The columns in which the lender's model cannot take a missing value.
    refuses_missing: tuple[int, ...] = ()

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

    def _in_chunks(self, score: Callable[[Rows], Floats], rows: Rows, size: int) -> Floats:
        """Score `size` rows at a time, which bounds the memory, and never where the original would not."""
        if self.refuses_missing and np.isnan(rows).any():
            for column in self.refuses_missing:
                if np.isnan(rows[:, column]).any():
                    raise KyunError(f"The model cannot score a missing value in feature {column + 1}.")
        output = np.empty(len(rows))
        for start in range(0, len(rows), size):
            output[start : start + size] = score(rows[start : start + size])
        return output


def sigmoid(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return 1.0 / (1.0 + np.exp(-log_odds))


def logit(probability: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probability / (1.0 - probability))
