"""Realism as nearness to real approved applicants."""

from dataclasses import dataclass

import numpy as np

from bot.arrays import Floats, Mask, Row, Rows
from bot.product.population import reference_approved
from bot.product.product import Product, per_product
from bot.recourse.consequences import reached
from bot.recourse.space import space, spread_evenly, squared_distances

_FEWEST_APPROVED = 20
_PROBES = 200
_SHARE_ADMITTED = 0.98
_SMALLEST_RADIUS = 0.5
# However odd one unchanged value is, it counts as two spreads, and so cannot pick the neighbour alone.
_ODDEST = 2.0**2
_CHUNK = 256


@dataclass(frozen=True)
class Neighbours:
    approved: Floats  # Points of the product's space.
    everyone: Floats
    radius: float


@per_product
def neighbours(product: Product) -> Neighbours:
    """The radius is the one that 98% of real approved applicants would meet, had a plan led to them."""
    axes = space(product)
    approved = product.reference[reference_approved(product)]
    everyone = axes.place(spread_evenly(product.reference))
    points = axes.place(spread_evenly(approved)) if len(approved) >= _FEWEST_APPROVED else everyone
    probes = np.arange(0, len(points), -(-len(points) // _PROBES))
    changed = _as_plans_change(product, len(probes))[:, axes.source]
    kept = _apart_on(1 - changed, points[probes], points)
    kept[np.arange(len(probes)), probes] = 1e9  # Nobody is their own neighbour.
    excess = np.sort(_added(kept, _apart_on(changed, points[probes], points)))
    radius = np.sqrt(excess[int(_SHARE_ADMITTED * (len(excess) - 1))])
    return Neighbours(points, everyone, max(float(radius), _SMALLEST_RADIUS))


def _as_plans_change(product: Product, count: int) -> Floats:
    """Rows of flags for the features that a plan of the most changes touches, taking the actions in turn."""
    schema = product.schema
    actions = [feature.name for feature in schema if feature.action]
    flags = np.zeros((max(len(actions), 1), len(schema)))
    for start in range(len(actions)):
        acted = (actions[start:] + actions[:start])[: product.spec.recourse.max_changes]
        flags[start, list(map(schema.index, reached(schema, product.spec.effects, acted)))] = 1
    return flags[np.arange(count) % len(flags)]


def _apart_on(axes: Floats, points: Floats, others: Floats) -> Floats:
    """Squared distances, points by others, over only the axes that are flagged for each point."""
    flagged = points * axes
    apart = np.hstack([axes, -2 * flagged]) @ np.hstack([np.square(others), others]).T
    return apart + np.square(flagged).sum(axis=1, keepdims=True)


def _added(kept: Floats, changed: Floats) -> Floats:
    """How much further the nearest neighbour is once the changed axes count too."""
    return np.maximum((kept + changed).min(axis=1) - kept.min(axis=1), 0.0)


def distance_to_approved(product: Product, rows: Rows) -> Floats:
    """How far each row lies from the nearest real approved applicant, in spreads."""
    return np.sqrt(squared_distances(space(product).place(rows), neighbours(product).approved).min(axis=1))


def is_near(product: Product, before: Row, after: Rows) -> Mask:
    """Where the changed values are like those of an approved applicant who resembles this one.

    Only the distance that the changes add is judged, so nobody is refused for what they leave as it is.
    Someone whose present value is unlike anyone's is allowed that much more when they change it.
    """
    axes, near = space(product), neighbours(product)
    present = axes.place(before[np.newaxis])
    apart = np.minimum(np.square(near.approved - present), _ODDEST).T
    oddness = np.square(near.everyone - present).min(axis=0)
    found = np.empty(len(after), dtype=bool)
    for start in range(0, len(after), _CHUNK):
        rows = after[start : start + _CHUNK]
        same = np.isclose(rows, before, rtol=1e-12, atol=0, equal_nan=True)
        changed = (~same[:, axes.source]).astype(np.float64)
        excess = _added((1 - changed) @ apart, _apart_on(changed, axes.place(rows), near.approved))
        found[start : start + _CHUNK] = excess <= np.square(near.radius + np.sqrt(changed @ oddness))
    return found
