"""What helped and what hurt, and which of those are the reasons for a denial."""

from dataclasses import replace

import numpy as np

from bot.arrays import Floats, Row
from bot.attribution.results import ShapValues
from bot.explanation.facts import Factor
from bot.product.decision import Decision
from bot.product.features import Feature, Value
from bot.product.population import reference_approved
from bot.product.product import Product, per_product
from bot.product.values import decode_value, is_quantity
from bot.recourse.consequences import reached

MOST_REASONS = 4
# A median of fewer people would come close to showing somebody's own figure.
FEWEST_TO_COMPARE = 5
# Below this share of the largest effect, a feature is noise and not something to tell a person.
_NEGLIGIBLE_SHARE = 0.03
_NEGLIGIBLE_WEIGHT = 1e-9


@per_product
def typical(product: Product) -> dict[str, Value]:
    """For each feature, the approved applicants' median or commonest category."""
    approved = product.reference[reference_approved(product)]
    return {
        feature.name: _middle(feature, column)
        for feature, column in zip(product.schema, approved.T, strict=True)
    }


def _middle(feature: Feature, column: Floats) -> Value:
    known = column[is_quantity(feature, column)]
    if len(known) < FEWEST_TO_COMPARE:
        return None
    if feature.is_category:
        return decode_value(feature, float(np.bincount(known.astype(np.intp)).argmax()))
    # The lower median is a value that people really have: no one has 1.5 late payments.
    middle = (len(known) - 1) // 2
    return decode_value(feature, float(np.partition(known, middle)[middle]))


@per_product
def changeable(product: Product) -> frozenset[str]:
    """The features that an action reaches: directly, as a consequence, or through a formula."""
    actions = (feature.name for feature in product.schema if feature.action)
    return reached(product.schema, product.spec.effects, actions)


def factors(product: Product, row: Row, shap: ShapValues) -> dict[str, Factor]:
    """Every feature as a factor, the largest effect first."""
    values, middles, can_change = product.schema.values(row), typical(product), changeable(product)
    found = [
        Factor(
            feature.name,
            values[feature.name],
            middles[feature.name],
            shap.values[feature.name],
            feature.name in can_change,
            protected=feature.protected,
        )
        for feature in product.schema
    ]
    return {factor.feature: factor for factor in sorted(found, key=lambda factor: -abs(factor.weight))}


def leading(ranked: dict[str, Factor], *, sign: int, shap: ShapValues) -> tuple[Factor, ...]:
    """The factors that really helped (`sign` 1) or hurt (-1), strongest first."""
    errors = shap.standard_errors or {}
    same_way = [
        factor
        for factor in ranked.values()
        # A sampled value within two standard errors of zero could as well point the other way.
        if sign * factor.weight > max(_NEGLIGIBLE_WEIGHT, 2 * errors.get(factor.feature, 0.0))
    ]
    return tuple(
        factor
        for factor in same_way
        if factor.protected or factor.weight / same_way[0].weight >= _NEGLIGIBLE_SHARE
    )


def reasons(
    product: Product, decision: Decision, ranked: dict[str, Factor], hurt: tuple[Factor, ...]
) -> tuple[Factor, ...]:
    """The failed rules, then what hurt the score if it failed too: only stages that were failed."""
    failed = [rule for rule in product.spec.rules if rule.name in decision.failed_rules]
    by_rule = [replace(ranked[rule.feature], rule=rule) for rule in failed]
    named = {rule.feature for rule in failed}
    by_score = [] if decision.score_passes else [factor for factor in hurt if factor.feature not in named]
    # A protected trait that counted against someone is told, however far down it ranks.
    protected = [factor for factor in by_score if factor.protected]
    room = max(MOST_REASONS - len(by_rule) - len(protected), 0 if by_rule else 1)
    kept = protected + [factor for factor in by_score if not factor.protected][:room]
    return (*by_rule, *(factor for factor in by_score if factor in kept))
