"""Three flaws that one changed feature shows: a protected trait decides, worse wins, or a blind spot is near."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.arrays import Floats, Mask, Row, Rows
from bot.audit.estimates import Share, share, tally
from bot.audit.population import MOST_GROUPS, SMALLEST_GROUP
from bot.audit.probes import Wins, is_approved, with_value
from bot.product.features import Feature, Value
from bot.product.product import Product
from bot.product.values import decode_value, is_quantity
from bot.recourse.nearest import distance_to_approved, is_near, neighbours
from bot.recourse.space import space, squared_distances

CHEAP = 1.0  # In standard deviations.
_USUAL_GAPS = 0.98
_LONELIER = 2.0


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


@dataclass(frozen=True)
class CheapFlips:
    cheap: Share
    far: Share
    far_by_feature: dict[str, Share]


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


def cheap_flips(product: Product, denied: Rows, found: Sequence[Wins]) -> CheapFlips:
    """Judges each applicant's smallest winning move, if it is cheap."""
    moves = [
        (size, who, wins.feature.name, after)
        for wins in found
        for who, after, size in zip(wins.who.tolist(), wins.after, wins.size.tolist(), strict=True)
        if round(size, 9) <= CHEAP
    ]
    smallest = {who: (name, after) for _, who, name, after in sorted(moves, key=lambda move: -move[0])}
    usual = _usual_gap(product)
    far = [
        name for who, (name, after) in sorted(smallest.items()) if _is_far(product, denied[who], after, usual)
    ]
    total = len(denied)
    return CheapFlips(share(len(smallest), total), share(len(far), total), tally(far, total))


def _usual_gap(product: Product) -> float:
    """Nearly every approved applicant has another within this distance."""
    points = neighbours(product).approved
    if len(points) < SMALLEST_GROUP:
        return np.inf
    return float(np.sqrt(np.quantile(np.partition(squared_distances(points, points), 1)[:, 1], _USUAL_GAPS)))


def _is_far(product: Product, before: Row, after: Row, usual: float) -> bool:
    """The changed value is unlike approved applicants', or the whole applicant is though like denied ones."""
    if not is_near(product, before, after[np.newaxis])[0]:
        return True
    apart = squared_distances(space(product).place(before[np.newaxis]), neighbours(product).everyone)[0]
    # The nearest may be the applicant themselves.
    own_gap = np.sqrt(np.sort(apart)[:2].max())
    return bool(distance_to_approved(product, after[np.newaxis])[0] > max(usual, _LONELIER * own_gap))
