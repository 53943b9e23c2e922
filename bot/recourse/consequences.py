"""What follows from a person's actions: the spec's causal effects, then the derived features."""

from collections.abc import Iterable, Sequence

import numpy as np

from bot.arrays import Floats, Row, Rows
from bot.product.features import Feature
from bot.product.product import Product
from bot.product.schema import Schema
from bot.product.spec import Effect
from bot.recourse.moves import is_movable


def consequences(product: Product, before: Row, moved: Rows, *, assumed: bool = False) -> Rows:
    """Copies of `moved`, with all that follows from how each differs from `before`.

    Assumed effects are applied only on request. Nothing here checks a range.
    """
    schema = product.schema
    rows = np.array(moved, order="F")
    columns, was = schema.columns(rows), schema.columns(before)
    for effect in effects_on(product, before, assumed=assumed):
        if reads_derived(schema, effect):
            schema.derive(rows)
        if (columns[effect.cause] != was[effect.cause]).any():
            values, result = columns[effect.feature], effect.apply(columns, was)
            np.copyto(
                values, tidy(schema[effect.feature], was[effect.feature], result), where=result != values
            )
    return schema.derive(rows)


def effects_on(product: Product, row: Row, *, assumed: bool) -> tuple[Effect, ...]:
    """The effects that can touch this applicant, in order."""
    schema = product.schema
    return tuple(
        effect
        for effect in product.spec.effects
        if (assumed or not effect.assumed)
        and is_movable(schema[effect.feature], row[schema.index(effect.feature)])
    )


def reads_derived(schema: Schema, effect: Effect) -> bool:
    return any(schema[name].is_derived for name in (effect.cause, *effect.formula.names))


def tidy(feature: Feature, present: Floats, values: Floats) -> Floats:
    """A consequence as a clean number. Six months add nothing to an age that is kept in whole years."""
    change = np.round(values - present, 9)
    if feature.whole:
        change = np.trunc(change)
    else:
        change = np.round(change, 2 if feature.high - feature.low >= 10 else 6)
    return np.where(change == 0, present, np.round(present + change, 9))


def reached(schema: Schema, effects: Sequence[Effect], names: Iterable[str]) -> frozenset[str]:
    """These features, and every other that can change when they do."""
    edges = [(effect.cause, effect.feature) for effect in effects]
    edges += [(name, each.name) for each in schema.derived if each.formula for name in each.formula.names]
    found = set(names)
    while more := {result for cause, result in edges if cause in found} - found:
        found |= more
    return frozenset(found)
