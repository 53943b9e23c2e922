"""Any fitted classifier, asked through its own `predict_proba`."""

import warnings
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from bot.arrays import Floats, Rows
from bot.errors import KyunError
from bot.models.base import Model, Scale
from bot.models.inputs import Label

_CELLS_A_CALL = 2**18

Dtype = Literal["float", "object", "category"]


@dataclass(frozen=True)
class Feed:
    """How to fill one column of the table that the estimator was fitted on."""

    name: str | None  # None where it was fitted on a bare array.
    feature: int | None  # None for a column that it drops unread.
    categories: tuple[Label, ...] = ()
    dtype: Dtype = "float"
    missing_as_none: bool = False  # scikit-learn's encoders and imputers tell None from NaN.

    def values(self, rows: Rows) -> Any:
        values = np.zeros(len(rows)) if self.feature is None else rows[:, self.feature]
        missing = np.isnan(values)
        if self.categories:
            codes = np.where(missing, 0, values).astype(np.intp)
            values = np.array(self.categories, dtype=object)[codes]
        if self.dtype == "float":
            return np.where(missing, np.nan, values).astype(np.float64)
        return np.where(missing, np.array(None if self.missing_as_none else np.nan, dtype=object), values)


@dataclass(frozen=True, eq=False)
class Opaque(Model):
    estimator: Any
    feeds: tuple[Feed, ...]
    good: int  # The good outcome's column in `predict_proba`.
    refuses_missing: tuple[int, ...] = ()

    @property
    def scale(self) -> Scale:
        return "probability"

    @property
    def used(self) -> tuple[int, ...]:
        return tuple(sorted(feed.feature for feed in self.feeds if feed.feature is not None))

    def output(self, rows: Rows) -> Floats:
        return self._in_chunks(self._score, rows, _CELLS_A_CALL // len(self.feeds))

    def _score(self, rows: Rows) -> Floats:
        try:
            # Its warnings, about unknown categories and the like, would be printed over the chat.
            with warnings.catch_warnings(action="ignore"):
                probability = np.asarray(self.estimator.predict_proba(self._table(rows)))[:, self.good]
        except Exception as error:
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise KyunError(f"The model's own predict_proba failed: {cause}") from error
        if not np.all(np.abs(probability - 0.5) <= 0.5 + 1e-6):
            raise KyunError("The model's own predict_proba gave something that is not a probability.")
        return probability.clip(0.0, 1.0)

    def _table(self, rows: Rows) -> Any:
        if self.feeds[0].name is None:
            return np.column_stack([feed.values(rows) for feed in self.feeds])
        import pandas as pd

        def column(feed: Feed) -> Any:
            dtype = pd.CategoricalDtype(feed.categories) if feed.dtype == "category" else feed.dtype
            return feed.values(rows) if dtype == "float" else pd.Series(feed.values(rows), dtype=dtype)

        return pd.DataFrame({feed.name: column(feed) for feed in self.feeds})
