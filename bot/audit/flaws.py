"""Flaws that one changed feature shows: a protected trait decides, or getting worse wins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.arrays import Floats, Mask, Rows
from bot.audit.estimates import Share, share
from bot.audit.population import MOST_GROUPS
from bot.audit.probes import Wins, is_approved, with_value
from bot.product.features import Feature, Value
from bot.product.product import Product
from bot.product.values import decode_value, is_quantity


@dataclass(frozen=True)
class Supposing:
    value: Value
    approved: Share  # Had everyone this value.


@dataclass(frozen=True)
class TraitFlips:
    feature: str
    flipped: Share  # Those for whom some other value changes the decision.
    denied: int  # How many of those are denied as they stand.
    values: list[Supposing]


@dataclass(frozen=True)
class Perverse:
    feature: str
    direction: int
    through: str | None  # The derived feature whose change is enough.
    won: Share


def trait_flips(product: Product, rows: Rows) -> list[TraitFlips]:
    approved = is_approved(product, rows)
    return [_flips(product, rows, approved, feature) for feature in product.schema if feature.protected]


def _flips(product: Product, rows: Rows, approved: Mask, feature: Feature) -> TraitFlips:
    flipped, shown = np.zeros(len(rows), dtype=bool), []
    for value in _other_values(feature, product.reference[:, product.schema.index(feature.name)]).tolist():
        supposed = is_approved(product, with_value(product.schema, rows, feature.name, value))
        flipped |= supposed != approved
        shown.append(Supposing(decode_value(feature, value), share(int(supposed.sum()), len(rows))))
    denied = int((flipped & ~approved).sum())
    return TraitFlips(feature.name, share(int(flipped.sum()), len(rows)), denied, shown)


def _other_values(feature: Feature, reference: Floats) -> Floats:
    if feature.is_category:
        return np.arange(len(feature.categories), dtype=np.float64)
    known = reference[~np.isnan(reference)]
    if len(np.unique(known)) > MOST_GROUPS:
        known = np.quantile(known, np.linspace(0.05, 0.95, 10), method="lower")
    return np.unique(known)


def perverse_directions(
    product: Product, denied: Rows, found: Sequence[Wins]
) -> tuple[Share, list[Perverse]]:
    """Everyone who is approved by getting worse, and each way of doing so, commonest first."""
    anyhow, ways = np.zeros(len(denied), dtype=bool), []
    for wins in found:
        before, feature = denied[wins.who], wins.feature
        column = product.schema.index(feature.name)
        itself_worse = _is_worse(feature, before[:, column], wins.after[:, column])
        counted = np.zeros(len(before), dtype=bool)
        routes: dict[str | None, Mask] = {}
        for derived in reversed(product.schema.derived):
            values = wins.after[:, product.schema.index(derived.name)]
            worse = _is_worse(derived, before[:, product.schema.index(derived.name)], values)
            # An input may rightly help by itself while it worsens a ratio, so the ratio is tried alone.
            alone = is_approved(product, with_value(product.schema, before, derived.name, values))
            routes[derived.name] = alone & (itself_worse | worse) & ~counted
            counted |= routes[derived.name]
        routes[None] = itself_worse & ~counted
        anyhow[wins.who[counted | itself_worse]] = True
        ways += [
            Perverse(feature.name, wins.direction, through, share(int(won.sum()), len(denied)))
            for through, won in routes.items()
            if won.any()
        ]
    return share(int(anyhow.sum()), len(denied)), sorted(ways, key=lambda way: -way.won.count)


def _is_worse(feature: Feature, before: Floats, after: Floats) -> Mask:
    sign = {"higher": 1, "lower": -1, None: 0}[feature.better]
    return (sign * (after - before) < 0) & is_quantity(feature, before) & is_quantity(feature, after)
