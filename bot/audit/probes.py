"""Counterfactuals that no spec limits: one feature is changed, whether or not a person could change it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bot.arrays import Floats, Ints, Mask, Rows
from bot.product.decision import approves
from bot.product.features import Feature
from bot.product.product import Product
from bot.product.schema import Schema
from bot.product.values import is_quantity
from bot.recourse.space import space

# In standard deviations of the feature.
_MOVES = (0.02, 0.05, *(np.arange(1, 11) / 10), 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 6)


@dataclass(frozen=True)
class Wins:
    """Those who are approved once one number moves one way, each by the least move that was tried."""

    feature: Feature
    direction: int
    who: Ints
    after: Rows
    size: Floats  # In standard deviations.


def with_value(schema: Schema, rows: Rows, name: str, values: Floats | float) -> Rows:
    """Copies with one feature set, even a derived one, and the other derived features following."""
    changed = rows.copy()
    columns = schema.columns(changed)
    columns[name][...] = values
    for feature in schema.derived:
        if feature.formula and feature.name != name:
            columns[feature.name][...] = feature.formula.evaluate(columns)
    return changed


def is_approved(product: Product, rows: Rows) -> Mask:
    """A change can leave a ratio undefined, and what the model cannot score it does not approve."""
    approved = np.asarray(~np.isnan(rows[:, list(product.model.refuses_missing)]).any(axis=1))
    if approved.any():
        approved[approved] = approves(product, rows[approved])
    return approved


def wins(product: Product, denied: Rows) -> list[Wins]:
    """Only for those whom the score denies: where a rule alone turns, the model is not at fault."""
    scored_low = np.flatnonzero(product.model.probability(denied) < product.spec.threshold)
    found = (
        _least_wins(product, denied, scored_low, feature, direction, spread)
        for feature, spread in _numbers(product)
        for direction in (-1, 1)
    )
    return [each for each in found if len(each.who)]


def _numbers(product: Product) -> Iterator[tuple[Feature, float]]:
    """The unprotected inputs that reach the model as quantities, with their spreads."""
    schema, axes = product.schema, space(product)
    read = {name for column in product.model.used for name in schema.sources(schema.names[column])}
    for column, spread in zip(axes.source[~axes.is_flag], axes.spread[~axes.is_flag].tolist(), strict=True):
        if schema.names[column] in read:
            yield schema.features[column], spread


def _least_wins(
    product: Product, rows: Rows, who: Ints, feature: Feature, direction: int, spread: float
) -> Wins:
    column = product.schema.index(feature.name)
    present = rows[:, column]
    pending, after = who[is_quantity(feature, present[who])], rows.copy()
    moves = np.array(_MOVES) * spread
    for move in np.unique(np.ceil(moves)) if feature.whole else moves:
        values = np.clip(present[pending] + direction * move, feature.low, feature.high)
        can_move = (direction * (values - present[pending]) > 0) & is_quantity(feature, values)
        trying = pending[can_move]
        moved = with_value(product.schema, rows[trying], feature.name, values[can_move])
        won = is_approved(product, moved)
        after[trying[won]] = moved[won]
        pending = np.setdiff1d(pending, trying[won])
    size = np.abs(after[:, column] - present) / spread
    winners = np.flatnonzero(size > 0)
    return Wins(feature, direction, winners, after[winners], size[winners])
