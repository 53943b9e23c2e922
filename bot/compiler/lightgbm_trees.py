"""LightGBM's trees, from the text form of its model."""

import re
from typing import Any

import numpy as np

from bot.arrays import Floats
from bot.compiler.boosters import as_codes, as_whole_numbers, not_binary
from bot.compiler.columns import Column, UncompilableError
from bot.compiler.ensembles import Tree, trees_of
from bot.compiler.estimators import Reader, set_bits
from bot.compiler.trace import Tracer
from bot.compiler.transformers import Columns
from bot.models.trees import Trees

Section = dict[str, str]

# The bits of a split's `decision_type`, and the kinds of missing value that the next two bits name.
_CATEGORICAL, _MISSING_LEFT = 1, 2
_NOTHING_MISSING, _ZERO_MISSING = 0, 1


def _sections(classifier: Any) -> tuple[Section, list[Section]]:
    """The header and the trees, up to the best iteration where training stopped early."""
    text = classifier.booster_.model_to_string().partition("\nend of trees")[0]
    header, *trees = (
        dict(line.partition("=")[::2] for line in part.split("\n")) for part in text.split("\nTree=")
    )
    objective = header.get("objective", "a custom one")
    if objective.split()[0] not in ("binary", "cross_entropy"):
        raise not_binary("LightGBM", objective)
    return header, trees


def _numbers(tree: Section, key: str, kind: type = int) -> Any:
    return np.array(tree.get(key, "").split(), dtype=kind)


def _prepare(classifier: Any, columns: Columns, tracer: Tracer) -> Columns:
    header, trees = _sections(classifier)
    listed = re.search(
        r"\[categorical_feature: ([\d,]+)\]", classifier.booster_.model_to_string(num_iteration=1)
    )
    declared = sorted(map(int, listed[1].split(","))) if listed else []
    named = _pandas_columns(classifier.booster_.pandas_categorical or [], declared, columns, tracer)
    zero_missing = {
        position
        for tree in trees
        for position in _numbers(tree, "split_feature")[_numbers(tree, "decision_type") >> 2 == _ZERO_MISSING]
    }
    prepared = []
    for position, (column, info) in enumerate(zip(columns, header["feature_infos"].split(), strict=True)):
        if position in named:
            column = as_codes(column, named[position], tracer)
        elif re.fullmatch(r"[-\d:]+", info):
            known = sorted(code for code in map(int, info.split(":")) if code >= 0)
            tracer.knows(column, known, "float")
            column = as_whole_numbers(column, known[-1], lowest=np.nextafter(-1.0, 0.0))
        prepared.append(column.replacing(0.0, np.nan) if position in zero_missing else column)
    return prepared


def _pandas_columns(
    lists: list[list[Any]], declared: list[int], columns: Columns, tracer: Tracer
) -> dict[int, list[Any]]:
    """Which column each list of pandas categories belongs to. LightGBM keeps only their order."""
    if len(lists) in (0, len(declared)):
        return dict(zip(declared, lists, strict=False))
    if not tracer.inputs:
        return {}
    # An ordered category is not declared as one, so it is known by its values.
    remaining, found = iter(enumerate(columns)), {}
    for categories in lists:
        position = next((at for at, column in remaining if _holds_any(column, categories)), None)
        if position is None:
            raise UncompilableError("LightGBM categories that match no column")
        found[position] = categories
    return found


def _holds_any(column: Column, categories: list[Any]) -> bool:
    return column.is_raw and not column.slope and not set(categories).isdisjoint(column.levels())


def _tree(tree: Section, factor: float) -> Tree:
    if tree.get("is_linear") == "1":
        raise UncompilableError("LightGBM's linear trees")
    kind, threshold = _numbers(tree, "decision_type"), _numbers(tree, "threshold", float)
    leaves: Floats = _numbers(tree, "leaf_value", float) * factor
    # Its leaves are numbered apart from its splits, as -1, -2 and so on.
    left, right = (
        np.append(np.where(child < 0, len(kind) + ~child, child), np.full(len(leaves), -1))
        for child in (_numbers(tree, "left_child"), _numbers(tree, "right_child"))
    )
    is_category = kind & _CATEGORICAL != 0
    missing_left = (
        np.where(kind >> 2 == _NOTHING_MISSING, threshold >= 0, kind & _MISSING_LEFT != 0) & ~is_category
    )
    bounds, words = _numbers(tree, "cat_boundaries"), _numbers(tree, "cat_threshold")
    members = {
        node: set_bits(words[bounds[int(threshold[node])] : bounds[int(threshold[node]) + 1]])
        for node in np.flatnonzero(is_category).tolist()
    }
    splits = (
        np.append(a, np.zeros(len(leaves), a.dtype))
        for a in (_numbers(tree, "split_feature"), threshold, missing_left)
    )
    column, threshold, missing_left = splits
    return Tree(left, right, column, threshold, missing_left, np.append(np.zeros(len(kind)), leaves), members)


def _build(classifier: Any, columns: Columns, features: int) -> Trees:
    header, trees = _sections(classifier)
    factor = float(header["objective"].partition("sigmoid:")[2] or 1.0)
    if "average_output" in header:
        factor /= len(trees)
    return trees_of([_tree(tree, factor) for tree in trees], columns, features, base=0.0, scale="log_odds")


READERS = dict.fromkeys(
    ["lightgbm.sklearn.LGBMClassifier", "bot.compiler.boosters.LightGBMBooster"],
    Reader("boosting", _build, _prepare),
)
