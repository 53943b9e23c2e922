"""What XGBoost's and LightGBM's models have in common. Neither is imported unless a model needs it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bot.compiler.columns import Column
from bot.compiler.trace import Tracer
from bot.compiler.transformers import looked_up
from bot.errors import KyunError


def as_classifier(model: Any) -> Any:
    """A bare booster as a classifier with `predict_proba`; anything else as it is."""
    kind = f"{type(model).__module__}.{type(model).__name__}"
    if kind == "xgboost.core.Booster":
        import xgboost

        classifier = xgboost.XGBClassifier(enable_categorical=True)
        try:
            classifier.load_model(model.save_raw())
        except TypeError as error:
            raise not_binary("XGBoost", "one for regression or ranking") from error
        return classifier
    return LightGBMBooster(model) if kind == "lightgbm.basic.Booster" else model


class LightGBMBooster:
    """A bare LightGBM booster, with the attributes of the library's own classifier."""

    classes_ = (0, 1)

    def __init__(self, booster: Any) -> None:
        self.booster_ = booster
        self.feature_names_in_ = booster.feature_name()
        self.n_features_in_ = booster.num_feature()

    def predict_proba(self, table: Any) -> Any:
        probability = self.booster_.predict(table)
        return np.column_stack([1.0 - probability, probability])


def not_binary(library: str, objective: str) -> KyunError:
    return KyunError(
        f"The {library} model must give the probability of one of two classes; its objective is {objective}."
    )


def as_codes(column: Column, categories: Sequence[Any], tracer: Tracer) -> Column:
    """A pandas categorical column as a booster reads it: by position, with any other value missing."""
    tracer.knows(column, categories, "category")
    codes = np.append(np.arange(len(categories)), np.nan)
    return next(looked_up(column, categories, codes[:, np.newaxis]))


def as_whole_numbers(column: Column, largest: int, *, lowest: float) -> Column:
    """Categories given as numbers: fractions are dropped, and anything under `lowest` is no category."""
    cut = column.cut_at([lowest, *range(1, largest + 2)], closed=False)
    levels = cut.levels().astype(float)
    return replace(cut.with_levels(np.where(levels < lowest, -1.0, np.trunc(levels))), is_raw=column.is_raw)
