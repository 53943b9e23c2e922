"""Follows the lender's features through a pipeline's preprocessing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectorMixin
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import check_array

from bot.compiler.columns import Column, UncompilableError, is_missing
from bot.compiler.transformers import TRANSFORMERS, Columns
from bot.models.inputs import Input, Label
from bot.models.opaque import Dtype


class Tracer:
    """One pass through a model, noting what it expects of each feature on the way."""

    def __init__(self, inputs: Sequence[Input] = ()) -> None:
        self.inputs = inputs  # Empty in a survey, which comes before they are known.
        self.read: set[int] = set()
        self.strict: set[int] = set()  # The features whose encoder refuses a value that it does not know.
        self.unfilled: set[int] = set()  # Those whose missing value reaches a sum, which cannot take it.
        self.adds_in_float32 = False
        self.categories: dict[int, dict[Label, None]] = {}
        self.dtypes: dict[int, Dtype] = {}
        self.missing_as_none: set[int] = set()
        self._fills: set[tuple[int, Any]] = set()

    def through(self, step: Any, columns: Columns) -> Columns:
        """The columns that come out of a fitted transformer."""
        if step is None or isinstance(step, str) or _changes_nothing(step):
            return [] if step == "drop" else columns
        if type(step) is FrozenEstimator:
            return self.through(step.estimator, columns)
        if isinstance(step, Pipeline):
            return self.through_each([inner for _, inner in step.steps], columns)
        if type(step) is ColumnTransformer:
            indices = step._transformer_to_input_indices
            parts = [
                (name, inner, [columns[j] for j in indices[name]]) for name, inner, _ in step.transformers_
            ]
            return [replace(c, is_sparse=step.sparse_output_) for c in self._side_by_side(step, parts)]
        if type(step) is FeatureUnion:
            joined = self._side_by_side(
                step, [(name, inner, columns) for name, inner in step.transformer_list]
            )
            is_sparse = any(column.is_sparse for column in joined)
            return [replace(column, is_sparse=is_sparse) for column in joined]
        self.reads(columns)
        if isinstance(step, SelectorMixin):
            return [columns[j] for j in step.get_support(indices=True)]
        if type(step) not in TRANSFORMERS:
            raise UncompilableError(type(step).__name__)
        self._note(step, columns)
        return list(TRANSFORMERS[type(step)](step, columns))

    def through_each(self, steps: Iterable[Any], columns: Columns) -> Columns:
        for step in steps:
            columns = self.through(step, columns)
        return columns

    def _side_by_side(self, union: Any, parts: list[tuple[str, Any, Columns]]) -> Columns:
        joined, obstacles = [], []
        for name, step, columns in parts:
            # The other branches are still followed after one fails, for their categories.
            try:
                made = self.through(step, columns) if columns else []
            except UncompilableError as obstacle:
                obstacles.append(obstacle)
            else:
                weight = (union.transformer_weights or {}).get(name)
                joined += made if weight is None else [_weighted(column, weight) for column in made]
        if obstacles:
            self.reads(joined)
            raise obstacles[0]
        return joined

    def reads(self, columns: Columns) -> None:
        self.read.update(column.feature for column in columns)

    def sums(self, columns: Columns) -> None:
        blank = np.array([np.nan])
        self.unfilled.update(column.feature for column in columns if is_missing(column.value(blank)[0]))

    def knows(self, column: Column, categories: Sequence[Any], dtype: Dtype) -> None:
        """Note the categories that some part of the model was fitted on."""
        if not column.is_raw:
            return
        self.dtypes.setdefault(column.feature, dtype)
        known = self.categories.setdefault(column.feature, {})
        for category in categories:
            if category is None:
                self.missing_as_none.add(column.feature)
            elif not is_missing(category) and (column.feature, category) not in self._fills:
                known[category.item() if isinstance(category, np.generic) else category] = None

    def _note(self, step: Any, columns: Columns) -> None:
        for column, known in zip(columns, getattr(step, "categories_", ()), strict=False):
            self.knows(column, known, "object" if known.dtype.kind in "OU" else "float")
            if column.slope and getattr(step, "handle_unknown", None) == "error":
                self.strict.add(column.feature)
        for column, fill in zip(columns, getattr(step, "statistics_", ()), strict=False):
            if step.missing_values is None:
                self.missing_as_none.add(column.feature)
            if step.statistics_.dtype == object:
                self.dtypes.setdefault(column.feature, "object")
            # A constant such as "missing" reaches the encoder, but is not a category that a person has.
            if step.strategy == "constant":
                self._fills.add((column.feature, fill))


def _changes_nothing(step: Any) -> bool:
    if type(step) is not FunctionTransformer:
        return False
    # Histogram boosting passes its numbers through a partial of `check_array`.
    return step.func is None or getattr(step.func, "func", None) is check_array


def _weighted(column: Column, weight: float) -> Column:
    if weight <= 0:
        raise UncompilableError("a transformer weight that is not positive")
    return column.then(lambda cells: cells * weight, factor=weight)
