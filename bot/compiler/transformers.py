"""What each of scikit-learn's column-wise transformers does to a column."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import impute, preprocessing

from bot.arrays import Floats
from bot.compiler.columns import Cells, Column, as_float32, equals, is_missing

Columns = list[Column]


def _shift(column: Column, by: float) -> Column:
    return column.then(lambda cells: cells + float(by))


def _divide(column: Column, by: float) -> Column:
    if column.is_sparse:
        return _multiply(column, 1 / by)
    return column.then(lambda cells: cells / float(by), factor=1 / float(by))


def _multiply(column: Column, by: float) -> Column:
    return column.then(lambda cells: cells * float(by), factor=float(by))


def clip(column: Column, low: float, high: float) -> Column:
    return column.cut_at([low, high]).then(lambda cells: np.clip(cells.astype(float), low, high))


def standardise(column: Column, centre: float, spread: float) -> Column:
    return _divide(_shift(column, -centre), spread)


def indicator(column: Column, marker: Any) -> Column:
    column = column.isolating([marker])
    return column.with_levels(equals(column.levels(), marker).astype(float))


def _standard(scaler: Any, columns: Columns) -> Iterator[Column]:
    for j, column in enumerate(columns):
        centre = scaler.mean_[j] if scaler.with_mean else 0.0
        yield standardise(column, centre, scaler.scale_[j] if scaler.with_std else 1.0)


def _robust(scaler: Any, columns: Columns) -> Iterator[Column]:
    for j, column in enumerate(columns):
        centre = scaler.center_[j] if scaler.with_centering else 0.0
        yield standardise(column, centre, scaler.scale_[j] if scaler.with_scaling else 1.0)


def _min_max(scaler: Any, columns: Columns) -> Iterator[Column]:
    for column, scale, least in zip(columns, scaler.scale_, scaler.min_, strict=True):
        scaled = _shift(_multiply(column, scale), least)
        yield clip(scaled, *scaler.feature_range) if scaler.clip else scaled


def _max_abs(scaler: Any, columns: Columns) -> Iterator[Column]:
    for column, scale in zip(columns, scaler.scale_, strict=True):
        scaled = _divide(column, scale)
        yield clip(scaled, -1.0, 1.0) if getattr(scaler, "clip", False) else scaled


def _binarizer(binarizer: Any, columns: Columns) -> Iterator[Column]:
    for column in columns:
        cut = column.cut_at([binarizer.threshold])
        yield cut.with_levels((cut.levels() > binarizer.threshold).astype(float))


def _bins(binner: Any, columns: Columns) -> Iterator[Column]:
    for column, edges in zip(columns, binner.bin_edges_, strict=True):
        cut = column.then(as_float32) if binner.dtype == np.float32 else column
        cut = replace(cut.cut_at(edges[1:-1], closed=False), is_sparse=binner.encode == "onehot")
        bins = edges[1:-1].searchsorted(cut.levels().astype(float), side="right")
        table = bins[np.newaxis] if binner.encode == "ordinal" else bins == np.arange(len(edges) - 1)[:, None]
        yield from map(cut.with_levels, table.astype(float))


def _missing_indicator(marker: Any, columns: Columns) -> Iterator[Column]:
    for j in marker.features_:
        yield indicator(columns[j], marker.missing_values)


def _imputer(imputer: Any, columns: Columns) -> Iterator[Column]:
    for column, fill in zip(columns, imputer.statistics_, strict=True):
        # A column that was empty at fitting is dropped.
        if not is_missing(fill):
            yield column.replacing(imputer.missing_values, fill)
    if imputer.add_indicator:
        yield from _missing_indicator(imputer.indicator_, columns)


def _one_hot(encoder: Any, columns: Columns) -> Iterator[Column]:
    infrequent = getattr(encoder, "infrequent_categories_", [None] * len(columns))
    blocks = _known_rows(encoder, encoder._n_features_outs)
    is_sparse = encoder.sparse_output
    for column, known, block, rare in zip(columns, encoder.categories_, blocks, infrequent, strict=True):
        unknown = np.zeros(block.shape[1])
        if rare is not None and encoder.handle_unknown != "ignore":
            unknown = block[positions(rare[:1], known)[0]]
        yield from looked_up(replace(column, is_sparse=is_sparse), known, np.vstack([block, unknown]))


def _ordinal(encoder: Any, columns: Columns) -> Iterator[Column]:
    return _one_number_each(
        encoder, columns, np.nan if encoder.unknown_value is None else encoder.unknown_value
    )


def _target(encoder: Any, columns: Columns) -> Iterator[Column]:
    return _one_number_each(encoder, columns, encoder.target_mean_)


def _one_number_each(encoder: Any, columns: Columns, unknown: float) -> Iterator[Column]:
    blocks = _known_rows(encoder, [1] * len(columns))
    for column, known, block in zip(columns, encoder.categories_, blocks, strict=True):
        yield from looked_up(column, known, np.vstack([block, [unknown]]))


def _known_rows(encoder: Any, widths: list[int]) -> list[Floats]:
    """What the encoder itself makes of each category, so that dropping and grouping need no copy here."""
    import pandas as pd

    height = max(map(len, encoder.categories_))
    names = getattr(encoder, "feature_names_in_", range(len(widths)))
    cycled = [pd.Series(np.resize(known, height), dtype=known.dtype) for known in encoder.categories_]
    with warnings.catch_warnings(action="ignore"):
        encoded = encoder.transform(pd.DataFrame(dict(zip(names, cycled, strict=True))))
    dense = np.asarray(encoded.toarray() if hasattr(encoded, "toarray") else encoded, dtype=float)
    blocks = np.split(dense, np.cumsum(widths)[:-1], axis=1)
    return [block[: len(known)] for block, known in zip(blocks, encoder.categories_, strict=True)]


def looked_up(column: Column, known: Any, table: Floats) -> Iterator[Column]:
    """The columns of `table`, which has a row for each `known` category and a last for any other."""
    column = column.isolating(known)
    return map(column.with_levels, table[positions(column.levels(), known)].T)


def positions(cells: Cells, known: Any) -> list[int]:
    """Where each cell is among `known`, or -1."""
    position = {None if is_missing(category) else category: at for at, category in enumerate(known)}
    return [position.get(None if is_missing(cell) else cell, -1) for cell in cells]


# By exact type: a subclass may do something else.
TRANSFORMERS: dict[type, Callable[[Any, Columns], Iterator[Column]]] = {
    impute.MissingIndicator: _missing_indicator,
    impute.SimpleImputer: _imputer,
    preprocessing.Binarizer: _binarizer,
    preprocessing.KBinsDiscretizer: _bins,
    preprocessing.MaxAbsScaler: _max_abs,
    preprocessing.MinMaxScaler: _min_max,
    preprocessing.OneHotEncoder: _one_hot,
    preprocessing.OrdinalEncoder: _ordinal,
    preprocessing.RobustScaler: _robust,
    preprocessing.StandardScaler: _standard,
    preprocessing.TargetEncoder: _target,
}
