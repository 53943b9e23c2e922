"""Whether a real person could be like this: the validity rules, and the gate that a plan must pass."""

from collections.abc import Iterable

import numpy as np

from bot.arrays import Floats, Mask, Row, Rows
from bot.product.formula import Formula
from bot.product.product import Product
from bot.product.schema import Schema
from bot.product.spec import Realism
from bot.product.values import is_quantity
from bot.recourse.autoencoder import is_rebuilt
from bot.recourse.moves import differs
from bot.recourse.nearest import is_near


def is_realistic(product: Product, before: Row, after: Rows, measure: Realism) -> Mask:
    """The gate. Every measure includes the validity rules."""
    valid = broken_validity_rules(product, before, after) == 0
    if measure == "nearest":
        return valid & is_near(product, before, after)
    if measure == "autoencoder":
        return valid & is_rebuilt(product, before, after)
    return valid


def broken_validity_rules(product: Product, before: Row, after: Rows) -> Floats:
    """How many ranges, levels and `recourse.valid` relations each row breaks that `before` did not."""
    schema = product.schema
    broken = np.zeros(len(after))
    changed = differs(after, before)
    for column in np.flatnonzero(changed.any(axis=0)):
        feature, values = schema.features[column], after[:, column]
        if feature.is_category:
            valid = np.isin(values, np.arange(len(feature.categories)))
        else:
            low, high = feature.declared_range
            valid = is_quantity(feature, values) & (values >= low) & (values <= high)
        broken += changed[:, column] & ~valid
    for relation in product.spec.recourse.valid.values():
        kept = holds(schema, before, np.vstack([before, after]), [relation])
        broken += kept[0] & ~kept[1:]
    return broken


def holds(schema: Schema, before: Row, after: Rows, formulas: Iterable[Formula]) -> Mask:
    """Where none of the formulas is known to be false."""
    true = np.ones(len(after), dtype=bool)
    for formula in formulas:
        true &= formula.holds(schema.columns(after), schema.columns(before))
    return true
