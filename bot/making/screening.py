"""Which columns of a table a model must not be trained on, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from bot.arrays import Mask
from bot.making.measure import reference_sample
from bot.making.observe import holds_numbers
from bot.making.recognise import is_identifier, is_usual, protected_trait
from bot.tables.headings import id_column, name_column

_MOST_CATEGORIES = 60
_GIVES_AWAY = 0.97  # The AUC of one column alone.
_SUSPICIOUS = 0.9
_BINS = 50


@dataclass(frozen=True)
class Finding:
    column: str
    reason: str  # Follows the column's name: "is an ID".
    left_out: bool = True
    protected: bool = False


def screen(name: str, series: Any, good: Mask, declared: Mapping[str, Any]) -> Finding | None:
    values = series.dropna().unique()
    is_number = holds_numbers(series)
    trait = protected_trait(name, () if is_number or len(values) > _MOST_CATEGORIES else list(values))
    if declared.get("protected", trait):
        return Finding(name, f"is a protected trait{f' ({trait})' if trait else ''}", protected=True)
    if len(values) + series.hasnans < 2:
        return Finding(name, "is the same in every row")
    if _identifies(name, series, distinct=len(values)):
        return Finding(name, "is an ID or identifies a person")
    if not is_number and len(values) > min(_MOST_CATEGORIES, len(series) / 3):
        return Finding(name, f"is text with {len(values):,} different values, such as {_example(values)}")
    sample = np.concatenate(
        [rows[reference_sample(len(rows))] for rows in map(np.flatnonzero, (good, ~good))]
    )
    alone = _auc_alone(series.iloc[sample], good[sample])
    if alone >= _GIVES_AWAY and not is_usual(name):
        return Finding(name, f"gives away the target (alone, its AUC is {alone:.2f})")
    if alone >= _SUSPICIOUS:
        reason = f"may give away the target (alone, its AUC is {alone:.2f}): is it known before the decision?"
        return Finding(name, reason, left_out=False)
    return None


def _example(values: Any) -> str:
    return repr(str(values[0])[:30])


def _identifies(name: str, series: Any, *, distinct: int) -> bool:
    if distinct <= 2:
        return False  # Whether someone has a phone or a PAN is not the number itself.
    if id_column([name]) is not None or name_column([name]) is not None or is_identifier(name):
        return True
    is_serial = (
        holds_numbers(series) and distinct == len(series) and series.max() - series.min() == distinct - 1
    )
    return bool(is_serial and not is_usual(name))


def _auc_alone(series: Any, good: Mask) -> float:
    """Each half of the rows is scored by the other half's outcomes for the same value."""
    if holds_numbers(series) and series.nunique() > _BINS:
        # Zero is a group of its own, as empty is: nothing is paid out on a denied loan.
        series = np.ceil(series.astype(float).rank(pct=True) * _BINS).mask(series.eq(0).fillna(False), 0)
    groups = pd.factorize(series)[0] + 1
    half = np.random.default_rng(0).permutation(len(good)) % 2 == 0
    scores = np.empty(len(good))
    for side in (half, ~half):
        rows, goods = (
            np.bincount(groups[~side], weights, groups.max() + 1) for weights in (None, good[~side])
        )
        scores[side] = ((goods + good.mean()) / (rows + 1))[groups[side]]
    return float(roc_auc_score(good, scores))
