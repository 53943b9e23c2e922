"""What a table's columns hold: their categories, special codes, scale and likely meaning."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bot.arrays import Floats
from bot.errors import KyunError
from bot.making.describe import describe_category, describe_number, without_clashes
from bot.making.recognise import Recognised, protected_trait, recognise
from bot.making.special_codes import special_codes
from bot.models.limits import MOST_CATEGORIES, MOST_FEATURES, check_limit
from bot.product.columns import Column
from bot.product.features import Category


@dataclass(frozen=True, eq=False)
class Observed:
    column: Column
    values: Floats  # As in a row: categories by their codes, and NaN where missing.
    found: Recognised | None = None

    @cached_property
    def quantities(self) -> Floats:
        codes = [code["value"] for code in self.column.inferred.get("special", ())]
        return _without(self.values, codes)


def as_frame(table: Any) -> Any:
    """A DataFrame with rows, and with headings that are distinct text."""
    try:
        frame = pd.DataFrame(table).rename(columns=str)
    except (ValueError, TypeError):
        raise KyunError(f"Expected a table of past applicants, not a {type(table).__name__}.") from None
    if frame.empty:
        raise KyunError("The table of past applicants is empty.")
    if frame.columns.has_duplicates:
        raise KyunError(f"The table has two columns called {frame.columns[frame.columns.duplicated()][0]!r}.")
    return frame


def currency_of(table: Any) -> str | None:
    """The currency that the table's file wrote its amounts in."""
    return table.attrs.get("currency") if isinstance(table, pd.DataFrame) else None


def observe(
    frame: Any,
    names: Iterable[str],
    *,
    declared: Mapping[str, Mapping[str, Any]],
    known: Mapping[str, Sequence[Any]],
) -> list[Observed]:
    """Each named column, in the table's order. `known` has the categories that a model was fitted on."""
    wanted = set(names)
    check_limit(len(wanted), MOST_FEATURES, "features")
    found = [
        _observe(name, frame[name], declared.get(name, {}), known.get(name))
        for name in frame
        if name in wanted
    ]
    columns = without_clashes([each.column for each in found])
    return [replace(each, column=column) for each, column in zip(found, columns, strict=True)]


def holds_numbers(series: Any) -> bool:
    kinds = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
    return pd.api.types.infer_dtype(series, skipna=True) in kinds


def round_number(size: float) -> float:
    """The nearest of 1, 2 or 5 times a power of ten."""
    power = math.floor(math.log10(size))
    return min(
        (float(f"{digit}e{power}") for digit in (1, 2, 5, 10)), key=lambda each: abs(math.log(each / size))
    )


def _observe(name: str, series: Any, declared: Mapping[str, Any], known: Sequence[Any] | None) -> Observed:
    action = declared.get("action")
    declares_categories = "categories" in declared or (isinstance(action, Mapping) and "moves" in action)
    if known is not None or declares_categories or not holds_numbers(series):
        return _category(name, series, known or ())
    values = series.to_numpy(dtype=np.float64, na_value=np.nan)
    if np.isinf(values).any():
        position = np.flatnonzero(np.isinf(values))[0] + 1
        raise KyunError(
            f"{name!r} is infinite in the table's row {position}. Give a number, or leave it empty."
        )
    limits = {key: value for key, value in declared.items() if isinstance(value, int | float)}
    codes = special_codes(values, minimum=limits.get("min"), maximum=limits.get("max"))
    quantities = _without(values, codes)
    found = recognise(name, quantities, ())
    inferred = describe_number(name, found, quantities, codes)
    spread = _spread(quantities)
    step = max(round_number(spread / 10), 1.0 if inferred["whole"] else 0.0)
    return Observed(Column(name, step=step, scale=float(f"{spread:.2g}"), inferred=inferred), values, found)


def _category(name: str, series: Any, known: Sequence[Any]) -> Observed:
    listed = series.cat.categories if isinstance(series.dtype, pd.CategoricalDtype) else ()
    positions, seen = pd.factorize(series)
    check_limit(len(seen), MOST_CATEGORIES, f"categories in {name!r}")
    present = [_as_category(name, value) for value in seen]
    ordered = sorted(present, key=lambda value: (isinstance(value, str), value))
    categories = tuple(
        dict.fromkeys(_as_category(name, each) for each in (*known, *listed, *ordered) if not pd.isna(each))
    )
    if not categories:
        raise KyunError(f"{name!r} is empty in every row.")
    codes = {category: code for code, category in enumerate(categories)}
    values = np.array([*(codes[value] for value in present), np.nan])[positions]
    found = None if protected_trait(name, categories) else recognise(name, values, categories)
    return Observed(
        Column(name, categories, inferred=describe_category(name, found, categories)), values, found
    )


def plain(value: Any) -> Any:
    """A cell as Python's own type, with a whole number as an int."""
    value = value.item() if isinstance(value, np.generic) else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _as_category(name: str, value: Any) -> Category:
    value = plain(value)
    if not isinstance(value, Category):
        raise KyunError(
            f"{name!r} holds a {type(value).__name__}. A feature is a number, text, or true or false."
        )
    return value


def _without(values: Floats, codes: Sequence[float]) -> Floats:
    return values[~np.isnan(values) & ~np.isin(values, codes)]


def _spread(quantities: Floats) -> float:
    """A standard deviation that wild outliers do not move."""
    if not quantities.size:
        return 1.0
    low, high = np.quantile(quantities, [0.16, 0.84])
    return float((high - low) / 2 or quantities.std() or 1.0)
