"""SHAP for any model, from its outputs: over every coalition where that is affordable, else sampled."""

from functools import cached_property

import numpy as np

from bot.arrays import Floats, Ints, Mask, Row, Rows
from bot.attribution.explainer import Explainer, Shares
from bot.attribution.games import shapley, subsets
from bot.attribution.mixtures import Mixtures
from bot.attribution.sampled_shap import SampledShap
from bot.models.base import Model

_OUTPUTS_AT_ONCE = 1 << 15


class CoalitionShap(Explainer):
    """The budgets count the model's outputs for one applicant: the most to be exact, and those to sample."""

    def __init__(self, model: Model, baseline: Rows, *, exact_budget: int, sample_budget: int) -> None:
        self._model, self._baseline = model, baseline
        self._exact_budget, self._sample_budget = exact_budget, sample_budget
        self._mixtures = Mixtures(model, baseline)
        played = baseline[:, self._mixtures.players]
        # Equal rows play the same game, so each is played once. Infinity lets missing equal missing.
        self._distinct, self._positions, counts = np.unique(
            np.where(np.isnan(played), np.inf, played), axis=0, return_index=True, return_counts=True
        )
        self._shares = counts / len(baseline)

    @cached_property
    def _sampled(self) -> SampledShap:
        return SampledShap(self._model, self._baseline, self._mixtures, self._sample_budget)

    def one(self, row: Row) -> Shares:
        players = self._mixtures.players
        # A feature on which the applicant equals the baseline row has no part in that row's game.
        differs = self._distinct != np.where(np.isnan(row), np.inf, row)[players]
        sizes = differs.sum(axis=1)
        if np.exp2(sizes.clip(max=64)).sum() > self._exact_budget:
            return self._sampled.one(row)
        values = np.zeros(len(row))
        for size in sorted(set(sizes.tolist()) - {0}):
            games = np.flatnonzero(sizes == size)
            step = max(1, _OUTPUTS_AT_ONCE >> size)
            for start in range(0, len(games), step):
                some = games[start : start + step]
                values[players] += self._played(row, some, differs[some], size)
        return Shares(values)

    def _played(self, row: Row, games: Ints, differs: Mask, size: int) -> Floats:
        """Each player's part from some games, in each of which `size` of them play."""
        playing = np.nonzero(differs)[1].reshape(-1, size)
        coalitions = subsets(size).take(differs.cumsum(axis=1) - 1, axis=1)
        values = shapley(self._mixtures.outputs(row, coalitions, self._positions[games]))
        shares = (values * self._shares[games]).ravel()
        return np.bincount(playing.T.ravel(), shares, differs.shape[1]).astype(float)
