"""Cheap flips far from the data: small moves that the model rewards, though nobody like that is approved."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.arrays import Floats, Mask, Row, Rows
from bot.audit.estimates import Share, share, tally
from bot.audit.probes import Wins, is_approved
from bot.product.product import Product, per_product
from bot.product.values import is_quantity
from bot.recourse.nearest import neighbours
from bot.recourse.space import space, squared_distances

CHEAP = 1.0  # In standard deviations.
_NEVER_FAR = 0.5
_USUAL = 0.98
_LONELIER = 2.0
_GOES_WITH = 0.5  # A correlation.
_WILDEST = 4.0
_LONGER = (1.0, 1.25, 1.5, 2.0)


@dataclass(frozen=True)
class CheapFlips:
    cheap: Share
    far: Share
    far_by_feature: dict[str, Share]


@dataclass(frozen=True)
class _View:
    """The reference applicants, seen on only some axes of the product's space."""

    axes: Mask
    approved: Floats
    everyone: Floats
    usual_gap: float  # Nearly every approved applicant has another within this distance.

    def is_far(self, before: Floats, after: Floats) -> Mask:
        """Someone who was unlike anybody to begin with must end up further still."""
        own_gap = _gaps(before[:, self.axes], self.everyone)[0]
        apart = np.sqrt(squared_distances(after[:, self.axes], self.approved).min(axis=1))
        return apart > max(self.usual_gap, _LONELIER * own_gap, _NEVER_FAR)


def cheap_flips(product: Product, denied: Rows, found: Sequence[Wins]) -> CheapFlips:
    """Judges each applicant's smallest winning move, if it is cheap."""
    moves = [
        (size, who, wins.feature.name, after)
        for wins in found
        for who, after, size in zip(wins.who.tolist(), wins.after, wins.size.tolist(), strict=True)
        if round(size, 9) <= CHEAP
    ]
    smallest = {who: (name, after) for _, who, name, after in sorted(moves, key=lambda move: -move[0])}
    # Among many features everyone is far from everyone, so the moved one and its kin get a view of their own.
    whole = _view(product, np.ones(len(product.schema), dtype=bool))
    close = {
        name: _view(product, _slopes(product)[product.schema.index(name)] != 0)
        for name in {name for name, _ in smallest.values()}
    }
    far = [
        name
        for who, (name, after) in smallest.items()
        if _is_blind(product, denied[who], name, after, (whole, close[name]))
    ]
    total = len(denied)
    return CheapFlips(share(len(smallest), total), share(len(far), total), tally(far, total))


def _is_blind(product: Product, before: Row, name: str, after: Row, views: Sequence[_View]) -> bool:
    """Moving one of two linked figures always leaves the data. That is a flaw only if staying in it fails."""
    rows = np.vstack([after, _along_the_data(product, before, after, product.schema.index(name))])
    start, ends = space(product).place(before[np.newaxis]), space(product).place(rows)
    is_far = np.any([view.is_far(start, ends) for view in views], axis=0)
    return not is_approved(product, rows[~is_far]).any()


def _view(product: Product, features: Mask) -> _View:
    axes, near = features[space(product).source], neighbours(product)
    approved = near.approved[:, axes]
    return _View(
        axes, approved, near.everyone[:, axes], float(np.quantile(_gaps(approved, approved), _USUAL))
    )


def _gaps(points: Floats, others: Floats) -> Floats:
    """Each point's distance to the second nearest of `others`, since the nearest may be itself."""
    second = min(1, len(others) - 1)
    return np.sqrt(np.partition(squared_distances(points, others), second)[:, second])


def _along_the_data(product: Product, before: Row, after: Row, moved: int) -> Rows:
    """The same move and somewhat longer ones, with the figures that go with it following."""
    rows = np.tile(before, (len(_LONGER), 1))
    moves = np.array(_LONGER) * (after[moved] - before[moved])
    for column in np.flatnonzero(slopes := _slopes(product)[moved]):
        feature = product.schema.features[column]
        if is_quantity(feature, before[[column]])[0]:
            rows[:, column] = np.clip(before[column] + slopes[column] * moves, feature.low, feature.high)
    return product.schema.derive(rows)


@per_product
def _slopes(product: Product) -> Floats:
    """Features by features: how far the second goes with a unit of the first, if well correlated."""
    axes = space(product)
    numbers = ~axes.is_flag
    points = np.clip(neighbours(product).everyone[:, numbers], -_WILDEST, _WILDEST)
    points -= points.mean(axis=0)
    points /= np.maximum(np.linalg.norm(points, axis=0), 1e-12)
    correlation, spread, columns = points.T @ points, axes.spread[numbers], axes.source[numbers]
    slopes = np.zeros((len(product.schema), len(product.schema)))
    linked = np.where(np.abs(correlation) >= _GOES_WITH, correlation, 0.0)
    slopes[np.ix_(columns, columns)] = linked * spread / spread[:, np.newaxis]
    np.fill_diagonal(slopes, 1.0)
    return slopes
