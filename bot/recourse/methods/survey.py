"""The lie of the land around some points: slopes of the score, of the conditions and of realism."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Mask, Rows
from bot.models.linear import Linear
from bot.models.network import Network
from bot.recourse.methods.merit import Merit
from bot.recourse.methods.relaxed import Box

_MOST_AXES = 24


class Survey:
    """Each point acts on its `chosen` axes only. The others hold the move that it would make there.

    A slope is taken between probes `radius` either side. For trees and opaque models that is the exact
    gradient of the score once it is smoothed over that width. Linear models and networks give their own.
    """

    def __init__(self, box: Box, merit: Merit, points: Floats, chosen: Mask, radius: Floats) -> None:
        self._box, self._merit, self._points, self._chosen = box, merit, points, chosen
        radius = np.where(box.is_category, box.span, np.maximum(radius, box.step))
        below, above = box.clip(points - radius), box.clip(points + radius)
        self._width = np.where(above > below, above - below, np.inf)
        probes = box.values(np.stack([below, above, points * ~chosen], axis=1)).reshape(len(points), -1)
        rows = box.rows(points * chosen)[:, np.newaxis].repeat(1 + probes.shape[1], axis=1)
        rows[:, 1 + np.arange(probes.shape[1]), np.tile(box.column, 3)] = probes
        self._after = box.problem.apply(rows.reshape(-1, rows.shape[-1]))
        self._score, self._breach = merit.score(self._after), merit.breach(self._after)

    def _parts(self, values: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Values at each point, and for each axis: below it, above it, and with that axis switched."""
        by_point = values.reshape(len(self._points), -1, *values.shape[1:])
        size = len(self._box)
        return by_point[:, 0], by_point[:, 1 : size + 1], by_point[:, size + 1 : -size], by_point[:, -size:]

    def estimated(self, function: Callable[[Rows], Floats]) -> Floats:
        """The slopes of any function of an applicant."""
        return self._chords(function(self._after))

    def _chords(self, values: Floats) -> Floats:
        _, below, above, _ = self._parts(values)
        return (above - below) / self._width

    def chained(self, encode: Callable[[Rows], Floats], gradient: Callable[[Floats], Floats]) -> Floats:
        """The slopes of a function whose gradient is known in the columns that `encode` gives.

        A category stands between its one-hot codes, by its weight.
        """
        box, acting = self._box, self._points * self._chosen
        here, below, above, _ = self._parts(encode(self._merit.known(self._after)))
        jacobian = (above - below) / self._width[..., np.newaxis]
        unrounded = box.is_category * (acting - box.high * (acting > box.high / 2))
        relaxed = here + np.einsum("pa,pae->pe", unrounded, jacobian)
        return np.einsum("pae,pe->pa", jacobian, gradient(relaxed))

    @cached_property
    def score_slopes(self) -> Floats:
        match model := self._box.problem.product.model:
            case Linear():
                slopes = self.chained(model.terms, np.ones_like)
            case Network():
                slopes = self.chained(model.encoding.transform, model.gradient)
            case _:
                return self._chords(self._score)
        return slopes / self._merit.unit

    @cached_property
    def shortfall(self) -> Floats:
        """The hinge: how far each point is from the target and the conditions. 0 where it meets them."""
        return self._parts(np.maximum(-self._score, 0.0) + self._breach)[0]

    @cached_property
    def slopes(self) -> Floats:
        """How fast the shortfall falls along each axis."""
        is_short, is_broken = (self._parts(each)[0] > 0 for each in (-self._score, self._breach))
        mending = is_broken[:, np.newaxis] * self._chords(self._breach)
        return is_short[:, np.newaxis] * self.score_slopes - mending

    @cached_property
    def gains(self) -> Floats:
        """What each axis's move adds to the merit, or would add if it were chosen."""
        merits = Merit.of(self._score, self._breach)
        here, _, _, switched = self._parts(merits)
        gains = np.where(self._chosen, 1, -1) * (here[:, np.newaxis] - switched)
        return np.where(self._box.is_category, self._chords(merits) * self._points, gains)


def overview(box: Box, merit: Merit) -> Survey:
    """From where the applicant stands, across the whole range of each axis."""
    return Survey(box, merit, box.clip(np.zeros((1, len(box)))), box.is_forced[np.newaxis], box.span)


def furthest_gains(box: Box, slopes: Floats) -> Floats:
    """What each axis gives at its better end, were the slopes to hold."""
    return np.maximum(slopes * box.low, slopes * box.high)


def narrowed(box: Box, merit: Merit) -> Box:
    """The most promising axes of a wide product, so that the work stays bounded."""
    if len(box) <= _MOST_AXES:
        return box
    gains = np.where(box.is_forced, np.inf, furthest_gains(box, overview(box, merit).slopes[0]))
    return box.only(np.sort(np.argsort(-gains, stable=True)[:_MOST_AXES]))
