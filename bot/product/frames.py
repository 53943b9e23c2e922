"""Many applicants at once, as rows: checked as `Schema.encode` checks one, but a column at a time."""

from typing import Any

import numpy as np

from bot.arrays import Floats, Rows
from bot.errors import KyunError
from bot.product.features import Feature
from bot.product.schema import Schema
from bot.product.values import encode_value, is_quantity


def encode_frame(schema: Schema, table: Any) -> Rows:
    """`table` is a DataFrame or anything that makes one. Other columns are ignored."""
    import pandas as pd

    frame = pd.DataFrame(table).rename(columns=str)
    if absent := [feature.name for feature in schema.inputs if feature.name not in frame]:
        raise KyunError(f"The table has no column {', '.join(map(repr, absent))}.")
    rows = np.empty((len(frame), len(schema)))
    for feature in schema.inputs:
        positions, distinct = frame[feature.name].factorize(use_na_sentinel=False)
        rows[:, schema.index(feature.name)] = _encoded(feature, distinct.to_numpy())[positions]
    return schema.derive(rows)


def _encoded(feature: Feature, distinct: Any) -> Floats:
    if feature.is_category or distinct.dtype.kind not in "fiu":
        return np.array([encode_value(feature, value) for value in distinct], dtype=np.float64)
    numbers = distinct.astype(np.float64)
    quantity = is_quantity(feature, numbers)
    # If the smallest and the largest quantity are allowed, so is every one between.
    extremes = [numbers[quantity].min(), numbers[quantity].max()] if quantity.any() else []
    for number in (*extremes, *numbers[~quantity]):
        encode_value(feature, number)
    return numbers
