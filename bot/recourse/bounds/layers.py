"""Bounds for a linear model or a network: ranges carried through the layers."""

from collections.abc import Sequence

import numpy as np

from bot.arrays import Floats
from bot.models.linear import Linear
from bot.models.network import ACTIVATIONS, Layer, Network
from bot.recourse.bounds.base import Bound, Region, Side

_ROUNDING = 1e-9
_CHUNK_CELLS = 12_000  # Small enough for the processor's cache.


class LayerBound(Bound):
    """Frozen features fold into the first bias, and a feature's straight encoding into the first weights.

    Layers are held as units by inputs, and values as units by boxes.
    """

    def __init__(self, model: Linear | Network, region: Region, side: Side) -> None:
        if isinstance(model, Linear):
            layers: tuple[Layer, ...] = (Layer(model.weights[:, np.newaxis], np.array([model.intercept])),)
            self._activation = "identity"
        else:
            layers, self._activation = model.layers, model.activation
        encoding, (weights, bias) = model.encoding, layers[0]
        self._encoding, self._side, source = encoding, side, encoding.source
        pieces = encoding.pieces.locate(np.array([region.low, region.high]))[:, : len(encoding.pieces)]
        free = region.free[: len(encoding.pieces)]
        straight = free & (pieces[0] == pieces[1]) & ~np.isnan(region.low[: len(free)])
        self._straight, self._bent = np.flatnonzero(straight), np.flatnonzero(free & ~straight).tolist()
        lines = pieces[0][source] + encoding.starts
        frozen = np.where(free[source], 0.0, encoding.transform(region.row[np.newaxis])[0])
        slopes = (source == self._straight[:, np.newaxis]) * encoding.slopes[lines]
        first = Layer(
            np.vstack([slopes @ weights, *(weights[source == column] for column in self._bent)]),
            bias + np.where(straight[source], encoding.offsets[lines], frozen) @ weights,
        )
        self._layers = [(each.weights.T, each.bias[:, np.newaxis]) for each in (first, *layers[1:])]
        self._chunk = max(64, _CHUNK_CELLS // max(len(each.bias) for each in layers))
        self.work = 0.1 + sum(weights.size for weights, _ in self._layers) / 4000

    def over(self, low: Floats, high: Floats) -> Floats:
        if low is high:
            blocks = [self._encoding.column_block(at, low[at]).T + low[at] * 0.0 for at in self._bent]
            inputs = np.vstack([low[self._straight], *blocks])
            limits = [self._output(inputs[:, part]) for part in self._parts(low)]
        else:
            bent = [self._encoded_range(column, low[column], high[column]) for column in self._bent]
            least = np.vstack([low[self._straight], *(ends[0] for ends in bent)])
            most = np.vstack([high[self._straight], *(ends[1] for ends in bent)])
            centre, radius = (least + most) / 2, (most - least) / 2
            limits = [self._limit(centre[:, part], radius[:, part]) for part in self._parts(low)]
        return np.concatenate(limits) + self._side * _ROUNDING

    def _parts(self, boxes: Floats) -> list[slice]:
        return [slice(start, start + self._chunk) for start in range(0, boxes.shape[1], self._chunk)]

    def _output(self, values: Floats) -> Floats:
        for weights, bias in self._layers[:-1]:
            values = ACTIVATIONS[self._activation].apply(weights @ values + bias)
        weights, bias = self._layers[-1]
        return (weights @ values + bias)[0]

    def _limit(self, centre: Floats, radius: Floats) -> Floats:
        activate, hidden, middle, spread = ACTIVATIONS[self._activation].apply, [], centre, radius
        for weights, bias in self._layers[:-1]:
            middle, spread = weights @ middle + bias, np.abs(weights) @ spread
            least, most = activate(middle - spread), activate(middle + spread)
            hidden.append((most, spread, middle))
            middle, spread = (least + most) / 2, (most - least) / 2
        weights, bias = self._layers[-1]
        limit = self._side * (weights @ middle + bias)[0] + (np.abs(weights) @ spread)[0]
        if hidden and self._activation == "relu":
            limit = np.minimum(limit, self._limit_by_lines(centre, radius, hidden))
        return self._side * limit

    def _limit_by_lines(self, centre: Floats, radius: Floats, hidden: Sequence[tuple[Floats, ...]]) -> Floats:
        """Over its range, a ReLU lies between two parallel lines. Following them back lets units cancel."""
        weights, bias = self._layers[-1]
        factors, limit = self._side * weights.T, self._side * bias[0]
        for (weights, bias), (most, spread, middle) in zip(self._layers[-2::-1], hidden[::-1], strict=True):
            below = np.maximum(spread - middle, 0.0)
            factors = factors * (most / (most + below + 1e-300))
            limit = limit + (np.maximum(factors, 0.0) * below).sum(axis=0) + bias[:, 0] @ factors
            factors = weights.T @ factors
        return limit + (factors * centre + np.abs(factors) * radius).sum(axis=0)

    def _encoded_range(self, column: int, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """An encoding is straight between its cuts, so its extremes lie at the ends or beside a cut."""
        cuts = self._encoding.pieces.cuts[column]
        cuts = cuts[((cuts >= low[:, np.newaxis]) & (cuts < high[:, np.newaxis])).any(axis=0)]
        inside = np.clip(np.append(cuts, np.nextafter(cuts, np.inf))[:, np.newaxis], low, high)
        block = self._encoding.column_block(column, np.vstack([low, high, inside]))
        unknown = low * 0.0
        return block.min(axis=0).T + unknown, block.max(axis=0).T + unknown
