"""LIME's account of a score on SHAP's footing: each feature's contribution against the baseline."""

import numpy as np

from bot.arrays import Floats, Row
from bot.attribution.results import LimeWeights
from bot.attribution.spread import Spread, baseline_spreads
from bot.product.product import Product

_STEPS_BEYOND = 6


def lime_contributions(product: Product, row: Row, lime: LimeWeights) -> dict[str, float]:
    """A line is evidence only where it was fitted, so beyond its window the model's outputs are read."""
    contributions = dict.fromkeys(product.schema.names, 0.0)
    for name, line in lime.lines.items():
        contributions[name] = lime.weights.get(name, 0.0) * line.distance + line.remainder
    probes = [
        (spread.column, value, share)
        for spread in baseline_spreads(product)
        if (window := lime.lines[spread.feature.name].window)
        for value, share in _beyond(spread, *window)
    ]
    if probes:
        columns, values, shares = map(np.array, zip(*probes, strict=True))
        rows = np.tile(row, (len(probes), 1))
        rows[np.arange(len(probes)), columns] = values
        gains = np.bincount(columns, shares * product.model.output(rows), len(row))
        for name, gain in zip(product.schema.names, gains.tolist(), strict=True):
            contributions[name] += gain
    return contributions


def _beyond(baseline: Spread, low: float, high: float) -> list[tuple[float, float]]:
    """Values and signed shares whose outputs add up to the gain from the baseline to the window's edges."""
    quantities = baseline.quantities
    each = baseline.quantity_share / max(1, len(quantities))
    below = quantities[: quantities.searchsorted(low)]
    above = quantities[quantities.searchsorted(high, side="right") :]
    probes = []
    for edge, outside in ((low, below), (high, above)):
        if len(outside):
            probes.append((edge, each * len(outside)))
            probes += [(float(part.mean()), -each * len(part)) for part in _in_parts(outside)]
    return probes


def _in_parts(values: Floats) -> list[Floats]:
    return np.array_split(values, min(_STEPS_BEYOND, len(values)))
