"""LIME: a weighted linear fit to the model's outputs on neighbours of the applicant."""

from dataclasses import dataclass
from random import Random

import numpy as np

from bot.arrays import Floats, Row
from bot.attribution.lattice import lattice
from bot.attribution.neighbourhood import Axis, spreads
from bot.attribution.results import LimeWeights
from bot.product.population import baseline_rows
from bot.product.product import Product

_WIDTHS = (1.0, 4.0, 64.0)  # In deviations. A wider window is tried only where the model is flat.
_SAMPLES = 1297
_SAMPLES_PER_TERM = 8
_HELD_OUT = 257
_EXACT_FIT = 0.9999
_TRUSTED_WINDOWS = 2.0


@dataclass(frozen=True)
class _Neighbours:
    terms: Floats  # As (terms, neighbours), after a constant.
    outputs: Floats
    nearness: Floats


def lime_weights(product: Product, row: Row, *, seed: int = 0) -> LimeWeights:
    random = Random(str(seed))  # As a number, a seed would lose its sign.
    for width in _WIDTHS:
        # Derived features come last, so that a fit can leave them out.
        axes = [Axis(spread, row, width) for spread in spreads(product)]
        axes.sort(key=lambda axis: axis.spread.feature.is_derived)
        count = max(_SAMPLES, _SAMPLES_PER_TERM * sum(axis.term_count for axis in axes))
        fitted = _neighbours(product, row, axes, count, random)
        if not _is_flat(fitted.outputs):
            break
    inputs = [axis for axis in axes if not axis.spread.feature.is_derived]
    line = _fit(fitted, inputs)
    fidelity = _r_squared(line, _neighbours(product, row, axes, _HELD_OUT, random))
    weights = dict.fromkeys((feature.name for feature in product.schema.inputs), 0.0)
    weights |= {axis.spread.feature.name: axis.weight(part) for axis, part in _by_axis(line, inputs)}
    if len(inputs) < len(axes):
        line = _fit(fitted, axes)
    distances, remainders = _footing(product, weights, _by_axis(line, axes), _r_squared(line, fitted))
    return LimeWeights(weights, product.model.scale, fidelity, len(fitted.outputs), distances, remainders)


def _neighbours(product: Product, row: Row, axes: list[Axis], count: int, random: Random) -> _Neighbours:
    inputs = [axis for axis in axes if not axis.spread.feature.is_derived]
    points = lattice(count, len(inputs), random)
    columns = np.repeat(row[:, np.newaxis], points.shape[1], axis=1)
    for axis, uniform in zip(inputs, points, strict=True):
        columns[axis.spread.column] = axis.draw(uniform)
    product.schema.derive(columns.T)
    # A formula can give nothing, as on dividing by zero, which some models do not take.
    refused = np.isnan(columns[list(product.model.refuses_missing)]).any(axis=0)
    if refused.any():
        columns = columns[:, ~refused]
    outputs = product.model.output(np.ascontiguousarray(columns.T))
    terms = [axis.terms(columns[axis.spread.column]) for axis in axes]
    remoteness = sum(map(Axis.remoteness, inputs, terms), np.zeros(len(outputs)))
    # The kernel widens with the number of features, so that the effective sample does not shrink with it.
    nearness = np.exp(-remoteness / max(1, len(inputs)))
    return _Neighbours(np.vstack([np.ones(len(outputs)), *terms]), outputs, nearness)


def _is_flat(outputs: Floats) -> bool:
    return not outputs.size or bool(np.ptp(outputs) < 1e-12)


def _fit(neighbours: _Neighbours, axes: list[Axis]) -> Floats:
    """The constant and the coefficients of the given leading axes, by weighted least squares."""
    terms = neighbours.terms[: 1 + sum(axis.term_count for axis in axes)]
    if _is_flat(neighbours.outputs):
        return np.zeros(len(terms))
    weighted = terms * neighbours.nearness
    moments = weighted @ terms.T
    # A trace of ridge settles terms that never varied or that repeat one another.
    moments[np.diag_indices_from(moments)] += 1e-11 * moments.diagonal() + 1e-200
    return np.linalg.solve(moments, weighted @ neighbours.outputs)


def _r_squared(line: Floats, neighbours: _Neighbours) -> float:
    outputs, nearness = neighbours.outputs, neighbours.nearness
    if _is_flat(outputs):
        return float(not line.any())
    missed = nearness @ (outputs - line @ neighbours.terms[: len(line)]) ** 2
    spread = nearness @ (outputs - np.average(outputs, weights=nearness)) ** 2
    return max(0.0, float(1 - missed / spread))


def _by_axis(line: Floats, axes: list[Axis]) -> list[tuple[Axis, Floats]]:
    ends = 1 + np.cumsum([axis.term_count for axis in axes], dtype=np.intp)
    return [(axis, line[end - axis.term_count : end]) for axis, end in zip(axes, ends, strict=True)]


def _footing(
    product: Product, weights: dict[str, float], line: list[tuple[Axis, Floats]], fit: float
) -> tuple[dict[str, float], dict[str, float]]:
    """The distances and remainders that turn weights into contributions against SHAP's baseline."""
    # Only a line that fits exactly says anything of people far from where it was fitted.
    windows = np.inf if fit >= _EXACT_FIT else _TRUSTED_WINDOWS
    distances, remainders = {}, {}
    for axis, coefficients in line:
        name = axis.spread.feature.name
        means = axis.mean_terms(baseline_rows(product)[:, axis.spread.column], windows)
        distances[name] = axis.distance(means)
        remainders[name] = float(-coefficients @ means) - weights.get(name, 0.0) * distances[name]
    return distances, remainders
