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
_SHARE_ADMITTED = 0.99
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
    """The radius is the one that 99% of real approved applicants would meet, were their values a plan."""
    schema, axes = product.schema, space(product)
    approved = product.reference[reference_approved(product)]
    everyone = axes.place(spread_evenly(product.reference))
    points = axes.place(spread_evenly(approved)) if len(approved) >= _FEWEST_APPROVED else everyone
    movable = reached(schema, product.spec.effects, [feature.name for feature in schema if feature.action])
    moves = np.array([schema.names[column] in movable for column in axes.source], dtype=bool)
    probes = np.arange(0, len(points), -(-len(points) // _PROBES))
    kept = squared_distances(points[probes][:, ~moves], points[:, ~moves])
    kept[np.arange(len(probes)), probes] = np.inf
    whole = kept + squared_distances(points[probes][:, moves], points[:, moves])
    with np.errstate(invalid="ignore"):
        excess = np.sort(whole.min(axis=1) - kept.min(axis=1))
    radius = np.sqrt(excess[int(_SHARE_ADMITTED * (len(excess) - 1))])
    return Neighbours(points, everyone, float(np.fmax(radius, _SMALLEST_RADIUS)))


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
        changed = 1.0 - np.isclose(rows, before, rtol=1e-12, atol=0, equal_nan=True)[:, axes.source]
        points = axes.place(rows) * changed
        kept = (1 - changed) @ apart
        whole = kept + changed @ np.square(near.approved).T - 2 * points @ near.approved.T
        excess = whole.min(axis=1) + np.square(points).sum(axis=1) - kept.min(axis=1)
        found[start : start + _CHUNK] = excess <= np.square(near.radius + np.sqrt(changed @ oddness))
    return found
