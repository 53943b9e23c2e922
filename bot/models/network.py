"""A multi-layer perceptron, over the lender's features."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.arrays import Floats, Rows
from bot.models.base import CHUNK_CELLS, Model, Scale, sigmoid
from bot.models.encoding import Encoding

# BLAS picks its kernel, and so its rounding, by the shape of a product. So each has this many rows.
_BLOCK = 48


class Layer(NamedTuple):
    weights: Floats  # Inputs by units.
    bias: Floats


class Activation(NamedTuple):
    apply: Callable[[Floats], Floats]
    derivative: Callable[[Floats], Floats]  # In terms of the activation's own output.


ACTIVATIONS = {
    "identity": Activation(lambda x: x, np.ones_like),
    "logistic": Activation(sigmoid, lambda y: y * (1.0 - y)),
    "relu": Activation(lambda x: np.maximum(x, 0.0), np.sign),
    "tanh": Activation(np.tanh, lambda y: 1.0 - y * y),
}


@dataclass(frozen=True, eq=False)
class Network(Model):
    encoding: Encoding
    layers: tuple[Layer, ...]  # The last has one unit and no activation: the log-odds.
    activation: str
    refuses_missing: tuple[int, ...] = ()

    @property
    def scale(self) -> Scale:
        return "log_odds"

    @cached_property
    def used(self) -> tuple[int, ...]:
        return tuple(sorted(set(self.encoding.source[self.layers[0].weights.any(axis=1)].tolist())))

    def output(self, rows: Rows) -> Floats:
        widest = max(len(layer.weights) for layer in self.layers)
        size = _BLOCK * max(1, CHUNK_CELLS // (_BLOCK * widest))
        return self._in_chunks(lambda chunk: self.forward(self.encoding.transform(chunk)), rows, size)

    def forward(self, encoded: Floats) -> Floats:
        """The log-odds of rows that are already encoded."""
        padded = np.zeros((len(encoded) + -len(encoded) % _BLOCK, len(self.encoding)))
        padded[: len(encoded)] = encoded
        hidden = self._activations(padded.reshape(-1, _BLOCK, len(self.encoding)))[-1]
        weights, bias = self.layers[-1]
        return (hidden * weights[:, 0]).sum(axis=-1).ravel()[: len(encoded)] + bias[0]

    def gradient(self, encoded: Floats) -> Floats:
        """How the log-odds move with each encoded column, in the shape of `encoded`."""
        derivative = ACTIVATIONS[self.activation].derivative
        activations = self._activations(encoded)
        gradient = np.broadcast_to(self.layers[-1].weights[:, 0], activations[-1].shape)
        for layer, activation in zip(self.layers[-2::-1], activations[:0:-1], strict=True):
            gradient = (gradient * derivative(activation)) @ layer.weights.T
        return gradient

    def _activations(self, encoded: Floats) -> list[Floats]:
        activations = [encoded]
        for weights, bias in self.layers[:-1]:
            activations.append(ACTIVATIONS[self.activation].apply(activations[-1] @ weights + bias))
        return activations

    def rescaled(self, factor: float, shift: float) -> "Network":
        weights, bias = self.layers[-1]
        return replace(self, layers=(*self.layers[:-1], Layer(weights * factor, bias * factor + shift)))
