"""A model's preprocessing: from the lender's features to the columns that the estimator was fitted on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Ints, Rows
from bot.models.pieces import Pieces


@dataclass(frozen=True, eq=False)
class Encoding:
    """Each encoded column reads one feature, and is a straight line on each of that feature's pieces.

    That covers imputing, scaling, clipping, binning and every kind of category encoding.
    """

    pieces: Pieces
    source: Ints  # The feature that each encoded column reads.
    # The lines, column after column, with one entry for each piece of the column's feature.
    offsets: Floats
    slopes: Floats

    def __len__(self) -> int:
        return len(self.source)

    @cached_property
    def starts(self) -> Ints:
        """Where each column's lines begin."""
        counts = self.pieces.counts[self.source]
        return np.cumsum(counts) - counts

    @cached_property
    def slope(self) -> Floats:
        """How fast each column moves with its feature; 0 for one that only takes steps."""
        return np.maximum.reduceat(self.slopes, self.starts) + np.minimum.reduceat(self.slopes, self.starts)

    def columns_of(self, feature: int) -> Ints:
        return np.flatnonzero(self.source == feature)

    def transform(self, rows: Rows) -> Floats:
        lines = self.pieces.locate(rows).take(self.source, axis=1) + self.starts
        return self._on_lines(lines, rows.take(self.source, axis=1))

    def column_block(self, feature: int, values: Floats) -> Floats:
        """The encoded columns of one feature, in the order of `columns_of`, for each of its `values`."""
        lines = self.pieces.of(feature, values)[..., np.newaxis] + self.starts[self.columns_of(feature)]
        return self._on_lines(lines, values[..., np.newaxis])

    def column(self, position: int, values: Floats) -> Floats:
        """One encoded column, for each of its feature's `values`."""
        return self._on_lines(self.pieces.of(self.source[position], values) + self.starts[position], values)

    def _on_lines(self, lines: Ints, values: Floats) -> Floats:
        return self.offsets.take(lines) + self.slopes.take(lines) * np.where(np.isnan(values), 0.0, values)

    def weighted(self, weights: Floats) -> "Encoding":
        """An encoding with one column for each feature: the weighted sum of that feature's columns."""
        counts = self.pieces.counts[self.source]
        piece = np.arange(counts.sum()) + np.repeat(self.pieces.starts[self.source] - self.starts, counts)
        offsets, slopes = (
            np.bincount(piece, np.repeat(weights, counts) * table, self.pieces.counts.sum()).astype(float)
            for table in (self.offsets, self.slopes)
        )
        return Encoding(self.pieces, np.arange(len(self.pieces)), offsets, slopes)
