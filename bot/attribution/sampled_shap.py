"""SHAP values estimated from orders in which features join, with their standard errors.

A sample is one baseline row, turned into the applicant a feature at a time, in one order and in its
reverse. Its steps add up to the whole change in output, and so does the estimate.
"""

import numpy as np

from bot.arrays import Floats, Ints, Row, Rows
from bot.attribution.explainer import Explainer, Shares
from bot.attribution.mixtures import Mixtures
from bot.models.base import Model

_FEWEST_SAMPLES = 16
_SAMPLES_PER_CONTROL = 12


class SampledShap(Explainer):
    def __init__(self, model: Model, baseline: Rows, mixtures: Mixtures, budget: int) -> None:
        self._model, self._mixtures = model, mixtures
        players = len(mixtures.players)
        count = max(_FEWEST_SAMPLES, budget // (2 * players))
        outputs = model.output(baseline)
        self._rounds = count // len(baseline)
        if self._rounds:
            self._rows = np.tile(np.arange(len(baseline)), self._rounds)
        else:
            self._rows = np.argsort(outputs, kind="stable")[evenly(count, len(baseline))]
        self._starts = outputs[self._rows]
        self._places = np.random.default_rng(0).random((len(self._rows), players)).argsort(axis=1)
        joined = self._places < np.arange(1, players)[:, np.newaxis, np.newaxis]
        self._coalitions = np.concatenate([joined, ~joined])
        controls = _controls(baseline[:, mixtures.players], outputs, count // _SAMPLES_PER_CONTROL)
        self._design = np.column_stack([np.ones(len(self._rows)), controls[self._rows]])
        self._regression = np.linalg.pinv(self._design, rcond=1e-9)

    def one(self, row: Row) -> Shares:
        steps = self._steps(row)
        values, errors = np.zeros((2, len(row)))
        estimate = self._over_rounds if self._rounds > 1 else self._by_regression
        values[self._mixtures.players], errors[self._mixtures.players] = estimate(steps)
        return Shares(values, errors)

    def _steps(self, row: Row) -> Floats:
        """What each player added on joining, as (samples, players)."""
        forward, backward = np.split(self._mixtures.outputs(row, self._coalitions, self._rows), 2)
        change = self._model.output(row[np.newaxis]) - self._starts
        # The reverse order passes through the complements, from the applicant back to the baseline row.
        path = np.vstack([-change, forward - backward, change])
        return np.take_along_axis(np.diff(path, axis=0).T, self._places, axis=1) / 2

    def _over_rounds(self, steps: Floats) -> tuple[Floats, Floats]:
        """Every baseline row is used equally often, so only the choice of orders adds error."""
        by_row = steps.reshape(self._rounds, -1, steps.shape[1])
        return steps.mean(axis=0), np.sqrt(by_row.var(axis=0, ddof=1).mean(axis=0) / len(steps))

    def _by_regression(self, steps: Floats) -> tuple[Floats, Floats]:
        """Correct for how the sampled rows differ from the whole baseline."""
        fitted = self._regression @ steps
        freedom = max(1, len(steps) - self._design.shape[1])
        variance = ((steps - self._design @ fitted) ** 2).sum(axis=0) / freedom
        return fitted[0], np.sqrt(variance * (self._regression[0] ** 2).sum())


def evenly(count: int, among: int) -> Ints:
    """At most `count` positions, evenly spaced."""
    count = min(count, among)
    return (2 * np.arange(count) + 1) * among // (2 * count)


def _controls(features: Rows, outputs: Floats, most: int) -> Floats:
    """Columns that average zero over the baseline. With the output among them, the estimates add up."""
    columns = outputs[:, np.newaxis]
    if features.shape[1] < most:
        # Ranks, since one wild value would leave a column's mean to chance.
        ranks = [np.sort(column).searchsorted(column) for column in features.T]
        columns = np.column_stack([outputs, *ranks])
    spread = columns.std(axis=0)
    varies = spread > 1e-12
    return (columns - columns.mean(axis=0))[:, varies] / spread[varies]
