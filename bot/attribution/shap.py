"""Interventional SHAP values against the product's baseline applicants, over the lender's features."""

import numpy as np

from bot.arrays import Floats, Row, Rows
from bot.attribution.coalition_shap import CoalitionShap
from bot.attribution.explainer import Explainer, LinearShap
from bot.attribution.results import ShapValues
from bot.attribution.tree_shap import TreeShap
from bot.models.linear import Linear
from bot.models.network import Network
from bot.models.trees import Trees
from bot.product.population import baseline_rows
from bot.product.product import Product, per_product

# Below this a value is rounding error, and must not read as a feature that helped or hurt.
_ROUNDING = 1e-13


def shap_values(product: Product, row: Row) -> ShapValues:
    values, errors = explainer(product).one(row)
    names = product.schema.names
    return ShapValues(
        values=dict(zip(names, _cleaned(values).tolist(), strict=True)),
        baseline=_baseline_output(product),
        scale=product.model.scale,
        exact=errors is None,
        standard_errors=None if errors is None else dict(zip(names, errors.tolist(), strict=True)),
    )


def shap_table(product: Product, rows: Rows) -> Floats:
    """The same values for many applicants, as rows by features."""
    return _cleaned(explainer(product).many(rows))


@per_product
def explainer(product: Product) -> Explainer:
    model, baseline = product.model, baseline_rows(product)
    if isinstance(model, Linear):
        return LinearShap(model, baseline)
    if isinstance(model, Trees):
        return TreeShap(model.leaves, baseline)
    if isinstance(model, Network):
        return CoalitionShap(model, baseline, exact_budget=1 << 18, sample_budget=1 << 16)
    return CoalitionShap(model, baseline, exact_budget=1 << 17, sample_budget=1 << 14)


@per_product
def _baseline_output(product: Product) -> float:
    return float(product.model.output(baseline_rows(product)).mean())


def _cleaned(values: Floats) -> Floats:
    return np.where(np.abs(values) < _ROUNDING, 0.0, values)
