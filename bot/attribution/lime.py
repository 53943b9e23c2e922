"""LIME: a weighted linear fit to the model's outputs on neighbours of the applicant."""

from random import Random

import numpy as np

from bot.arrays import Floats, Row
from bot.attribution.axes import Axis, axis_of
from bot.attribution.neighbourhood import Neighbours, neighbours, term_slices
from bot.attribution.results import LimeWeights, Line
from bot.attribution.spread import baseline_spreads, reference_spreads
from bot.product.product import Product

_WIDTHS = (1.0, 4.0, 64.0)  # In standard deviations. A wider window is tried only where the model is flat.


def lime_weights(product: Product, row: Row, *, seed: int = 0) -> LimeWeights:
    random = Random(str(seed))  # As a number, a seed would lose its sign.
    for width in _WIDTHS:
        axes = [axis_of(spread, row, width) for spread in reference_spreads(product)]
        fitted, held_out = neighbours(product, row, axes, random)
        if not fitted.is_flat:
            break
    inputs = [axis for axis in axes if not axis.spread.feature.is_derived]
    fit = _fit(fitted, inputs)
    fidelity = _r_squared(fit, held_out)
    weights = dict.fromkeys((feature.name for feature in product.schema.inputs), 0.0)
    for axis, own in zip(inputs, term_slices(inputs), strict=True):
        weights[axis.spread.feature.name] = axis.weight(fit[own])
    if len(inputs) < len(axes):
        # A ratio bends too much for a line in its inputs to reach the baseline, so it gets its own term.
        fit = _fit(fitted, axes)
    lines = _lines(product, axes, weights, fit)
    return LimeWeights(weights, product.model.scale, fidelity, len(fitted.outputs), lines)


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
    return np.linalg.solve(moments, weighted @ (fitted.outputs * roots)).astype(np.float64)


def _r_squared(fit: Floats, scored: Neighbours) -> float:
    if scored.is_flat:
        return float(not fit.any())
    outputs, weights = scored.outputs, scored.weights
    missed = weights @ (outputs - fit @ scored.terms[: len(fit)]) ** 2
    spread = weights @ (outputs - weights @ outputs / weights.sum()) ** 2
    return max(0.0, float(1 - missed / spread))


def _lines(product: Product, axes: list[Axis], weights: dict[str, float], fit: Floats) -> dict[str, Line]:
    lines = {}
    for axis, own, baseline in zip(axes, term_slices(axes), baseline_spreads(product), strict=True):
        name, means = axis.spread.feature.name, axis.mean_terms(baseline)
        distance = axis.distance(baseline)
        remainder = float(-fit[own] @ means) - weights.get(name, 0.0) * distance
        lines[name] = Line(distance, remainder, axis.window)
    return lines
