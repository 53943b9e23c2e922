"""Models behind a calibration that is no longer a sum: an isotonic curve, or an average of several."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Rows
from bot.models.base import CHUNK_CELLS, Model, Scale, logit, sigmoid

_EPSILON = np.finfo(np.float64).eps


@dataclass(frozen=True, eq=False)
class Member:
    """A model, and the curve from its score to a calibrated probability."""

    model: Model
    reads: Scale  # The scale of the scores that the curve takes.
    # Straight lines through these knots, flat beyond them; or else, the sigmoid of a line.
    knots: Floats | None = None  # Two rows: scores, probabilities.
    slope: float = 1.0
    intercept: float = 0.0

    def probability(self, rows: Rows) -> Floats:
        return self.calibrate(self.model.output(rows))

    def calibrate(self, output: Floats) -> Floats:
        """The calibrated probability for the model's output. It only rises, or only falls."""
        score = output
        if self.reads != self.model.scale:
            score = (
                sigmoid(output) if self.reads == "probability" else logit(output.clip(_EPSILON, 1 - _EPSILON))
            )
        if self.knots is None:
            return sigmoid(self.slope * score + self.intercept)
        return np.interp(score, self.knots[0], self.knots[1])

    def opposite(self) -> "Member":
        """The member that gives the probability of the other class."""
        if self.knots is None:
            return replace(self, slope=-self.slope, intercept=-self.intercept)
        return replace(self, knots=np.array([self.knots[0], 1.0 - self.knots[1]]))


@dataclass(frozen=True, eq=False)
class Calibrated(Model):
    """The mean of its members' probabilities."""

    members: tuple[Member, ...]
    refuses_missing: tuple[int, ...] = ()

    @property
    def scale(self) -> Scale:
        return "probability"

    @cached_property
    def used(self) -> tuple[int, ...]:
        return tuple(sorted({column for member in self.members for column in member.model.used}))

    def output(self, rows: Rows) -> Floats:
        return self._in_chunks(self._score, rows, CHUNK_CELLS)

    def _score(self, rows: Rows) -> Floats:
        return np.asarray(sum(member.probability(rows) for member in self.members)) / len(self.members)
