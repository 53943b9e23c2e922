"""The encoding that `kyun train` fits its own estimators on."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from bot.arrays import Floats, Rows
from bot.compiler import transformers
from bot.compiler.columns import Column, encoding_of, raw_column
from bot.models.encoding import Encoding
from bot.models.inputs import Input
from bot.models.pieces import quantity_pieces

# A few wild values would otherwise set the scale, and the slope, for everyone.
_CLIP_QUANTILES = (0.005, 0.995)


def training_encoding(
    inputs: Sequence[Input], rows: Rows, *, standardise: bool, features: Sequence[int] | None = None
) -> Encoding:
    """One-hot categories, and each special code as a missing value with an indicator of its own.

    With `standardise`, for models that need it, numbers are also clipped, imputed and scaled.
    """
    columns: list[Column] = []
    for feature, given in enumerate(inputs):
        if features is not None and feature not in features:
            continue
        column, values = raw_column(feature, given), rows[:, feature]
        if given.categories:
            columns += transformers.looked_up(
                column, given.categories, np.eye(len(given.categories) + 1)[:, :-1]
            )
        else:
            columns += _number(column, values, given.special, standardise)
        if np.isnan(values).any() and (standardise or given.categories):
            columns.append(transformers.indicator(column, np.nan))
    return encoding_of(columns, len(inputs))


def _number(raw: Column, values: Floats, special: tuple[float, ...], standardise: bool) -> Iterator[Column]:
    column = raw
    for code in special:
        column = column.replacing(code, np.nan)
    quantities = values[~np.isnan(column.value(values))]
    yield _standardised(column, quantities if len(quantities) else np.zeros(1)) if standardise else column
    yield from (transformers.indicator(raw, code) for code in special)


def _standardised(column: Column, quantities: Floats) -> Column:
    low, high = np.quantile(quantities, _CLIP_QUANTILES, method="nearest")
    if low < high:
        column, quantities = transformers.clip(column, low, high), quantities.clip(low, high)
    column = column.replacing(np.nan, np.median(quantities))
    return transformers.standardise(column, quantities.mean(), quantities.std() or 1.0)


def columns_of(encoding: Encoding) -> list[Column]:
    """An encoding's columns, to compile an estimator that was fitted on them."""
    columns = []
    for position, feature in enumerate(encoding.source.tolist()):
        cuts, value = encoding.pieces.cuts[feature], partial(encoding.column, position)
        points = cuts[~quantity_pieces(cuts)[: len(cuts)]]
        trend = partial(_beside_points, encoding, position, points)
        columns.append(Column(feature, value, trend, float(encoding.slope[position]), cuts))
    return columns


def _beside_points(encoding: Encoding, position: int, points: Floats, values: Floats) -> Floats:
    return encoding.column(position, np.where(np.isin(values, points), np.nextafter(values, np.inf), values))
