"""XGBoost's trees, from the JSON form of its model."""

import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from bot.compiler.boosters import as_codes, as_whole_numbers, not_binary
from bot.compiler.columns import UncompilableError, as_float32, is_missing, is_number
from bot.compiler.ensembles import Tree, trees_of
from bot.compiler.estimators import Reader
from bot.compiler.trace import Tracer
from bot.compiler.transformers import Columns
from bot.errors import KyunError
from bot.models.base import logit
from bot.models.trees import Trees


def _learner(classifier: Any) -> dict[str, Any]:
    learner = json.loads(classifier.get_booster().save_raw("json"))["learner"]
    if (objective := learner["objective"]["name"]) not in ("binary:logistic", "reg:logistic"):
        if objective.startswith("multi:"):
            raise UncompilableError(f"XGBoost's {objective} objective")
        raise not_binary("XGBoost", objective)
    if learner["gradient_booster"]["name"] == "gblinear":
        raise UncompilableError("XGBoost's linear booster")
    return learner


def _model(learner: dict[str, Any]) -> dict[str, Any]:
    booster = learner["gradient_booster"]
    return booster.get("gbtree", booster)["model"]


def _categories(stored: dict[str, Any]) -> list[Any]:
    if "offsets" not in stored:
        return stored["values"]
    text = np.array(stored["values"], dtype=np.int8).tobytes()
    return [text[start:end].decode(errors="replace") for start, end in pairwise(stored["offsets"])]


def _prepare(classifier: Any, columns: Columns, tracer: Tracer) -> Columns:
    learner = _learner(classifier)
    model = _model(learner)
    stored = model.get("cats", {}).get("enc")
    largest = max((max(tree["categories"], default=0) for tree in model["trees"]), default=0)
    tracer.adds_in_float32 = True
    prepared = []
    for position, column in enumerate(columns):
        is_category = learner["feature_types"][position : position + 1] == ["c"]
        if is_category and stored and (categories := _categories(stored[position])):
            prepared.append(as_codes(column, categories, tracer))
            continue
        if not all(map(is_number, column.levels())):
            raise KyunError(
                f"The XGBoost model does not record the categories of its column {position + 1}. "
                "Fit it with XGBoost 3.1 or later, or give the column as the numbers that it was fitted on."
            )
        # A sparse matrix leaves its zeros out, and XGBoost takes what is left out as missing.
        marker = 0.0 if column.is_sparse else classifier.missing
        column = (column if is_missing(marker) else column.replacing(marker, np.nan)).then(as_float32)
        prepared.append(as_whole_numbers(column, largest, lowest=0.0) if is_category else column)
    return prepared


def _tree(stored: dict[str, Any], weight: float) -> Tree:
    number = np.array(stored["split_conditions"], dtype=np.float32)
    left, right = np.array(stored["left_children"]), np.array(stored["right_children"])
    missing_left = np.array(stored["default_left"], dtype=bool)
    spans = zip(
        stored["categories_nodes"], stored["categories_segments"], stored["categories_sizes"], strict=True
    )
    members = {node: stored["categories"][start : start + size] for node, start, size in spans}
    # Its listed categories go right, where ours go left.
    swapped = np.array(stored["split_type"], dtype=bool)
    left, right = np.where(swapped, right, left), np.where(swapped, left, right)
    # It asks whether a value is below the threshold: the same as at most the float32 before it.
    threshold = np.nextafter(number, np.float32(-np.inf)).astype(float)
    value = number.astype(float) * weight
    return Tree(
        left, right, np.array(stored["split_indices"]), threshold, missing_left ^ swapped, value, members
    )


def _trees(learner: dict[str, Any]) -> Iterator[Tree]:
    model = _model(learner)
    count = len(model["trees"])
    if (best := learner["attributes"].get("best_iteration")) is not None:
        count = (int(best) + 1) * int(model["gbtree_model_param"]["num_parallel_tree"])
    weights = learner["gradient_booster"].get("weight_drop") or model.get("weight_drop") or [1.0] * count
    return map(_tree, model["trees"][:count], weights)


def _build(classifier: Any, columns: Columns, features: int) -> Trees:
    learner = _learner(classifier)
    start = np.float32(learner["learner_model_param"]["base_score"].strip("[]"))
    base = float(logit(np.array(start, dtype=float)))
    return trees_of(list(_trees(learner)), columns, features, base=base, scale="log_odds")


READERS = {
    "xgboost.sklearn.XGBClassifier": Reader("boosting", _build, _prepare),
    "xgboost.sklearn.XGBRFClassifier": Reader("forest", _build, _prepare),
}
