"""Realism as a small variational autoencoder's error in rebuilding an applicant."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bot.arrays import Floats, Mask, Row, Rows
from bot.models.network import Layer
from bot.product.product import Product, per_product
from bot.recourse.nearest import neighbours
from bot.recourse.space import space

_HIDDEN = 32
_MOST_LATENT = 6
_STEPS = 400
_BATCH = 64
_RATE = 0.01
_NOISE = 0.1  # Twice the variance that the decoder allows on each axis.
_ORDINARY = 3.0  # Spreads from the centre.
_SHARE_ADMITTED = 0.98

Half = tuple[Layer, Layer]  # An encoder or a decoder: one tanh layer, then a straight one.


@dataclass(frozen=True)
class Autoencoder:
    encoder: Half  # Gives the code's means, then its log-variances.
    decoder: Half

    @property
    def parameters(self) -> list[Floats]:
        return [array for layer in (*self.encoder, *self.decoder) for array in layer]

    def error(self, points: Floats) -> Floats:
        """The squared distance from each point to what is rebuilt from its mean code."""
        mean, _ = np.hsplit(_forward(self.encoder, points)[1], 2)
        return np.square(_forward(self.decoder, mean)[1] - points).sum(axis=1)

    def error_gradient(self, points: Floats) -> Floats:
        encoding, code = _forward(self.encoder, points)
        mean, _ = np.hsplit(code, 2)
        decoding, rebuilt = _forward(self.decoder, mean)
        by_rebuilt = 2 * (rebuilt - points)
        by_mean, _ = _backward(self.decoder, mean, decoding, by_rebuilt)
        by_code = np.hstack([by_mean, np.zeros_like(by_mean)])
        return _backward(self.encoder, points, encoding, by_code)[0] - by_rebuilt

    def loss(self, points: Floats, noise: Floats) -> tuple[float, list[Floats]]:
        """The negative evidence lower bound for one draw of the codes, and its gradient in `parameters`."""
        encoding, code = _forward(self.encoder, points)
        mean, log_variance = np.hsplit(code, 2)
        variance = np.exp(log_variance)
        scatter = noise * np.sqrt(variance)
        decoding, rebuilt = _forward(self.decoder, mean + scatter)
        divergence = (np.square(mean) + variance - log_variance - 1).sum() / 2
        by_drawn, of_decoder = _backward(
            self.decoder, mean + scatter, decoding, 2 * (rebuilt - points) / _NOISE
        )
        by_code = np.hstack([by_drawn + mean, (by_drawn * scatter + variance - 1) / 2])
        _, of_encoder = _backward(self.encoder, points, encoding, by_code)
        return float(np.square(rebuilt - points).sum() / _NOISE + divergence), of_encoder + of_decoder


def _forward(half: Half, inputs: Floats) -> tuple[Floats, Floats]:
    hidden = np.tanh(inputs @ half[0].weights + half[0].bias)
    return hidden, hidden @ half[1].weights + half[1].bias


def _backward(half: Half, inputs: Floats, hidden: Floats, by_output: Floats) -> tuple[Floats, list[Floats]]:
    """The gradient in the inputs, and in each parameter."""
    by_sum = (by_output @ half[1].weights.T) * (1 - np.square(hidden))
    of_parameters = [inputs.T @ by_sum, by_sum.sum(axis=0), hidden.T @ by_output, by_output.sum(axis=0)]
    return by_sum @ half[0].weights.T, of_parameters


def fit(points: Floats) -> Autoencoder:
    """A fixed number of seeded Adam steps, so the same points always give the same network."""
    random, width = np.random.default_rng(0), points.shape[1]
    latent = min(max(width // 3, 1), _MOST_LATENT)

    def half(*sizes: int) -> Half:
        first, second = (
            Layer(random.normal(0, (inputs + units) ** -0.5, (inputs, units)), np.zeros(units))
            for inputs, units in pairwise(sizes)
        )
        return first, second

    network = Autoencoder(half(width, _HIDDEN, 2 * latent), half(latent, _HIDDEN, width))
    moments = [(array, np.zeros_like(array), np.zeros_like(array)) for array in network.parameters]
    for step in range(1, _STEPS + 1):
        batch = points[random.integers(len(points), size=_BATCH)]
        _, gradients = network.loss(batch, random.standard_normal((_BATCH, latent)))
        rate = _RATE * min(1, 2 - 2 * step / _STEPS) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for (array, mean, square), gradient in zip(moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (np.square(gradient) - square)
            array -= rate * mean / (np.sqrt(square) + 1e-8)
    return network


@dataclass(frozen=True)
class Trained:
    network: Autoencoder
    # The errors of real approved applicants: the median, and the one that 98% stay within.
    typical: float
    most: float


@per_product
def trained(product: Product) -> Trained:
    points = neighbours(product).approved.clip(-_ORDINARY, _ORDINARY)
    network = fit(points)
    return Trained(network, *np.quantile(network.error(points), [0.5, _SHARE_ADMITTED]).tolist())


def is_rebuilt(product: Product, before: Row, after: Rows) -> Mask:
    """Where the error is one that real approved applicants have.

    Someone who is already unusual is judged only on the error that the changes add.
    """
    fitted = trained(product)
    points = space(product).place(np.vstack([before, after]))
    # A far-off value counts in full only where it is further off than the applicant's own.
    own = points.clip(np.minimum(points[0], -_ORDINARY), np.maximum(points[0], _ORDINARY))
    errors = fitted.network.error(points.clip(-_ORDINARY, _ORDINARY) + points - own)
    return errors[1:] <= fitted.most + max(errors[0] - fitted.typical, 0.0)
