"""The groups of reference applicants that one applicant is measured against."""

import numpy as np

from bot.arrays import Floats, Mask, Rows
from bot.product.decision import meets_rules
from bot.product.product import Product, per_product

JUST_APPROVED_ROWS = 100
_FEWEST_JUST_APPROVED = 20


@per_product
def reference_probabilities(product: Product) -> Floats:
    return product.model.probability(product.reference)


@per_product
def reference_approved(product: Product) -> Mask:
    passes = reference_probabilities(product) >= product.spec.threshold
    return passes & meets_rules(product.spec, product.reference)


@per_product
def baseline_rows(product: Product) -> Rows:
    """The rows that SHAP compares with: all, or the approved ones nearest the cut-off."""
    if product.spec.baseline == "all":
        return product.reference
    approved = np.flatnonzero(reference_approved(product))
    if not approved.size:
        return product.reference
    nearest_first = approved[np.argsort(reference_probabilities(product)[approved], kind="stable")]
    count = min(JUST_APPROVED_ROWS, max(_FEWEST_JUST_APPROVED, len(approved) // 5))
    return product.reference[nearest_first[:count]]
