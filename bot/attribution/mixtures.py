"""The model's output on rows that take some features from the applicant and the rest from the baseline."""

from collections.abc import Callable

import numpy as np

from bot.arrays import Floats, Ints, Mask, Row, Rows
from bot.models.base import Model
from bot.models.network import Network


class Mixtures:
    """The players are the features that the model reads. A network's rows are encoded before mixing."""

    def __init__(self, model: Model, baseline: Rows) -> None:
        self.players = np.array(model.used, dtype=np.intp)
        self._encode: Callable[[Rows], Floats] = np.asarray
        self._score: Callable[[Floats], Floats] = model.output
        source, cells = np.arange(baseline.shape[1]), 1 << 20
        if isinstance(model, Network):
            self._encode, self._score = model.encoding.transform, model.forward
            source, cells = model.encoding.source, 1 << 14
        self._baseline = self._encode(baseline)
        self._rows_at_once = max(256, cells // len(source))
        # A column that the model ignores may follow any player.
        self._player_of = self.players.searchsorted(source).clip(max=len(self.players) - 1)

    def outputs(self, row: Row, coalitions: Mask, baseline_rows: Ints) -> Floats:
        """As (coalitions, rows), from masks as (coalitions, rows, players) and the rows' positions."""
        own = self._encode(row[np.newaxis])
        positions = np.tile(baseline_rows, len(coalitions))
        joined = coalitions.reshape(len(positions), len(self.players))
        outputs = np.empty(len(positions))
        for start in range(0, len(positions), self._rows_at_once):
            part = slice(start, start + self._rows_at_once)
            from_applicant = joined[part].take(self._player_of, axis=1)
            mixed = np.where(from_applicant, own, self._baseline.take(positions[part], axis=0))
            outputs[part] = self._score(mixed)
        return outputs.reshape(coalitions.shape[:2])
