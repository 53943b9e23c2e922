"""Each feature's values, cut into the pieces that a model's preprocessing treats differently."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Ints, Mask, Rows


@dataclass(frozen=True, eq=False)
class Pieces:
    """Piece i of a feature is `cuts[i-1] < x <= cuts[i]`, and one last piece holds the missing value.

    A category is a piece, as is a bin. A special code is a piece one float wide.
    """

    cuts: tuple[Floats, ...]

    def __len__(self) -> int:
        return len(self.cuts)

    @cached_property
    def counts(self) -> Ints:
        return np.array([len(cuts) + 2 for cuts in self.cuts], dtype=np.intp)

    @cached_property
    def starts(self) -> Ints:
        """Where each feature begins in a table of all the features' pieces."""
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def ordered(self) -> Mask:
        """Which of all the pieces hold quantities, rather than one code or the missing value."""
        return np.concatenate([quantity_pieces(cuts) for cuts in self.cuts])

    @cached_property
    def _with_cuts(self) -> list[int]:
        return [feature for feature, cuts in enumerate(self.cuts) if len(cuts)]

    @cached_property
    def _every_cut(self) -> tuple[Ints, Floats]:
        return np.repeat(np.arange(len(self)), self.counts - 2), np.concatenate(self.cuts)

    def of(self, feature: int, values: Floats) -> Ints:
        return self.cuts[feature].searchsorted(values) + np.isnan(values)

    def locate(self, rows: Rows) -> Ints:
        """The piece of every value, counted within its own feature."""
        pieces = np.isnan(rows).astype(np.intp, order="C")
        if len(rows) == 1:  # One comparison with every cut is quicker than a search for each feature.
            owner, cuts = self._every_cut
            pieces[0] += np.bincount(owner[~(rows[0].take(owner) <= cuts)], minlength=rows.shape[1])
            return pieces
        for feature in self._with_cuts:
            pieces[:, feature] += self.cuts[feature].searchsorted(rows[:, feature])
        return pieces


def quantity_pieces(cuts: Floats) -> Mask:
    """Which of one feature's pieces hold more than one number."""
    wide = np.ones(len(cuts) + 2, dtype=bool)
    wide[1:-2] = np.nextafter(cuts[:-1], np.inf) < cuts[1:]
    wide[-1] = False
    return wide
