"""LIME: a weighted linear fit to the model's outputs on neighbours of the applicant."""

from random import Random

import numpy as np

from bot.arrays import Floats, Row
from bot.attribution.axes import Axis, axis_of
from bot.attribution.neighbourhood import Neighbours, neighbours, term_slices
from bot.attribution.results import LimeWeights
from bot.attribution.spread import baseline_spreads, reference_spreads
from bot.product.product import Product

_WIDTHS = (1.0, 4.0, 64.0)  # In standard deviations. A wider window is tried only where the model is flat.
_EXACT_FIT = 0.9999
_TRUSTED_WINDOWS = 2.0


def lime_weights(product: Product, row: Row, *, seed: int = 0) -> LimeWeights:
    random = Random(str(seed))  # As a number, a seed would lose its sign.
    for width in _WIDTHS:
        axes = [axis_of(spread, row, width) for spread in reference_spreads(product)]
        fitted, held_out = neighbours(product, row, axes, random)
        if not fitted.is_flat:
            break
    inputs = [axis for axis in axes if not axis.spread.feature.is_derived]
    line = _fit(fitted, inputs)
    fidelity = _r_squared(line, held_out)
    weights = dict.fromkeys((feature.name for feature in product.schema.inputs), 0.0)
    for axis, own in zip(inputs, term_slices(inputs), strict=True):
        weights[axis.spread.feature.name] = axis.weight(line[own])
    if len(inputs) < len(axes):
        # A ratio bends too much for a line in its inputs to reach the baseline, so it gets its own term.
        line = _fit(fitted, axes)
    distances, remainders = _footing(product, axes, weights, line, _r_squared(line, fitted) >= _EXACT_FIT)
    return LimeWeights(weights, product.model.scale, fidelity, len(fitted.outputs), distances, remainders)


def _fit(fitted: Neighbours, axes: list[Axis]) -> Floats:
    """The constant and the coefficients of some leading axes, by weighted least squares."""
    terms = fitted.terms[: 1 + sum(axis.term_count for axis in axes)]
    if fitted.is_flat:
        return np.zeros(len(terms))
    roots = np.sqrt(fitted.weights)
    weighted = terms * roots
    moments = weighted @ weighted.T
    # A trace of ridge settles terms that never varied or that repeat one another.
    moments[np.diag_indices_from(moments)] += 1e-12 * moments.diagonal() + 1e-200
    return np.linalg.solve(moments, weighted @ (fitted.outputs * roots))


def _r_squared(line: Floats, scored: Neighbours) -> float:
    if scored.is_flat:
        return float(not line.any())
    outputs, weights = scored.outputs, scored.weights
    missed = weights @ (outputs - line @ scored.terms[: len(line)]) ** 2
    spread = weights @ (outputs - weights @ outputs / weights.sum()) ** 2
    return max(0.0, float(1 - missed / spread))


def _footing(
    product: Product, axes: list[Axis], weights: dict[str, float], line: Floats, is_exact: bool
) -> tuple[dict[str, float], dict[str, float]]:
    """The distances and remainders that turn weights into contributions against SHAP's baseline."""
    # Only a line that fits exactly says anything of people far from where it was fitted.
    windows = np.inf if is_exact else _TRUSTED_WINDOWS
    distances, remainders = {}, {}
    for axis, own, baseline in zip(axes, term_slices(axes), baseline_spreads(product), strict=True):
        name, means = axis.spread.feature.name, axis.mean_terms(baseline, windows)
        distances[name] = axis.distance(means)
        remainders[name] = float(-line[own] @ means) - weights.get(name, 0.0) * distances[name]
    return distances, remainders
