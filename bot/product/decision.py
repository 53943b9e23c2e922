"""The lender's decision: the policy rules, and the model's score against the cut-off."""

from dataclasses import dataclass

import numpy as np

from bot.arrays import Mask, Row, Rows
from bot.product.formula import Columns
from bot.product.product import Product
from bot.product.schema import Schema
from bot.product.spec import Rule, Spec
from bot.product.values import is_quantity


@dataclass(frozen=True)
class Decision:
    approved: bool
    probability: float
    threshold: float
    failed_rules: list[str]

    @property
    def score_passes(self) -> bool:
        return self.probability >= self.threshold


def decide(product: Product, row: Row) -> Decision:
    spec = product.spec
    probability = float(product.model.probability(row[np.newaxis])[0])
    columns = spec.schema.columns(row[np.newaxis])
    failed = [rule.name for rule in spec.rules if breaks(rule, spec.schema, columns)[0]]
    return Decision(probability >= spec.threshold and not failed, probability, spec.threshold, failed)


def approves(product: Product, rows: Rows) -> Mask:
    return (product.model.probability(rows) >= product.spec.threshold) & meets_rules(product.spec, rows)


def meets_rules(spec: Spec, rows: Rows) -> Mask:
    met = np.ones(len(rows), dtype=bool)
    columns = spec.schema.columns(rows)
    for rule in spec.rules:
        met &= ~breaks(rule, spec.schema, columns)
    return met


def breaks(rule: Rule, schema: Schema, columns: Columns) -> Mask:
    """Where the rule fails, over columns that broadcast together."""
    feature, values = schema[rule.feature], columns[rule.feature]
    if feature.is_category:
        broken = ~np.isin(values, [feature.codes[category] for category in rule.allowed])
    else:
        low, high = rule.bounds
        broken = np.isnan(values) | (is_quantity(feature, values) & ((values < low) | (values > high)))
    return broken & rule.when.holds(columns) if rule.when else broken
