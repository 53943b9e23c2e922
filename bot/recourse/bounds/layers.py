"""Bounds for a linear model or a network: ranges carried through the layers."""

import numpy as np

from bot.arrays import Floats
from bot.models.linear import Linear
from bot.models.network import ACTIVATIONS, Layer, Network
from bot.recourse.bounds.base import Bound, Region, Side

_ROUNDING = 1e-9


class LayerBound(Bound):
    """Frozen features fold into the first bias, and a feature's straight encoding into the first weights."""

    def __init__(self, model: Linear | Network, region: Region, side: Side) -> None:
        if isinstance(model, Linear):
            layers: tuple[Layer, ...] = (Layer(model.weights[:, np.newaxis], np.array([model.intercept])),)
        else:
            layers, self._activate = model.layers, ACTIVATIONS[model.activation].apply
        encoding, (weights, bias) = model.encoding, layers[0]
        self._encoding, self._side, self._later = encoding, side, layers[1:]
        source = encoding.source
        ends = encoding.pieces.locate(np.array([region.low, region.high]))
        free = region.free[: ends.shape[1]]
        straight = free & (ends[0] == ends[1]) & ~np.isnan(region.low[: len(free)])
        self._straight, self._bent = np.flatnonzero(straight), np.flatnonzero(free & ~straight).tolist()
        lines = ends[0][source] + encoding.starts
        frozen = np.where(free[source], 0.0, encoding.transform(region.row[np.newaxis])[0])
        self._bias = (bias + np.where(straight[source], encoding.offsets[lines], frozen) @ weights)[
            :, np.newaxis
        ]
        slopes = (source == self._straight[:, np.newaxis]) * encoding.slopes[lines]
        self._weights = np.vstack([slopes @ weights, *(weights[source == column] for column in self._bent)]).T
        self.work = 0.1 + (self._weights.size + sum(layer.weights.size for layer in self._later)) / 10_000
        self.tight_on_boxes = not self._later

    def over(self, low: Floats, high: Floats) -> Floats:
        if low is high:
            blocks = [self._encoding.column_block(column, low[column]).T for column in self._bent]
            values = self._weights @ np.vstack([low[self._straight], *blocks])
            values += self._bias
            for weights, bias in self._later:
                values = weights.T @ self._activate(values)
                values += bias[:, np.newaxis]
            unknown = np.isnan(low[self._bent]).any(axis=0)
            return np.where(unknown, np.nan, values[0] + self._side * _ROUNDING)
        bent = [self._encoded_range(column, low[column], high[column]) for column in self._bent]
        ends = [
            np.vstack([end[self._straight], *(pair[at] for pair in bent)])
            for at, end in enumerate((low, high))
        ]
        least, most = _through(self._weights, self._bias, *ends)
        for weights, bias in self._later:
            least, most = _through(
                weights.T, bias[:, np.newaxis], self._activate(least), self._activate(most)
            )
        return most[0] + _ROUNDING if self._side == 1 else least[0] - _ROUNDING

    def _encoded_range(self, column: int, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """An encoding is straight between its cuts, so its extremes lie at the ends or beside a cut."""
        cuts = self._encoding.pieces.cuts[column]
        cuts = cuts[((cuts >= low[:, np.newaxis]) & (cuts < high[:, np.newaxis])).any(axis=0)]
        inside = np.clip(np.append(cuts, np.nextafter(cuts, np.inf))[:, np.newaxis], low, high)
        block = self._encoding.column_block(column, np.vstack([low, high, inside]))
        unknown = low * 0.0
        return block.min(axis=0).T + unknown, block.max(axis=0).T + unknown


def _through(weights: Floats, bias: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    centre, radius = weights @ ((low + high) / 2) + bias, np.abs(weights) @ ((high - low) / 2)
    return centre - radius, centre + radius
