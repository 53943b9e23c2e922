"""Which columns of a table a model must not be trained on, and why."""

import re
from collections.abc import Iterator, Mapping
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
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}([ T].*)?|(\d\d?[- ])?{_MONTH}[- ]\d{{2,4}}", re.IGNORECASE
)
_TEN_DIGITS = 10**9  # A phone or an account number.
_REPEATS = 0.9999  # The correlation of two columns.
_ROWS_FOR_REPEATS = 2000
_VARIED = 10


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
    if not is_number and all(_DATE.fullmatch(str(value)) for value in values):
        return Finding(name, f"holds dates, such as {_example(values)}")
    sample = np.concatenate(
        [rows[reference_sample(len(rows))] for rows in map(np.flatnonzero, (good, ~good))]
    )
    alone = _auc_alone(series.iloc[sample], good[sample])
    # A credit score may truly decide, but an interest rate that only the approved have does not.
    if alone >= _GIVES_AWAY and (not is_usual(name) or _is_blank_for_one(series.iloc[sample], good[sample])):
        return Finding(name, f"gives away the target (alone, its AUC is {alone:.2f})")
    if alone >= _SUSPICIOUS:
        reason = f"may give away the target (alone, its AUC is {alone:.2f}): is it known before the decision?"
        return Finding(name, reason, left_out=False)
    return None


def repeats(frame: Any) -> Iterator[Finding]:
    """Numbers that only restate an earlier column. A plan would move one and leave its twin behind."""
    sample = frame.iloc[reference_sample(len(frame))[:_ROWS_FOR_REPEATS]]
    varied = [name for name in sample if holds_numbers(sample[name]) and sample[name].nunique() >= _VARIED]
    # The column that Kyun has words and moves for is the one to keep.
    numbers = sample[sorted(varied, key=lambda name: not is_usual(name))].astype(float)
    alike = numbers.corr(min_periods=len(sample) // 2).abs() > _REPEATS
    for position, name in enumerate(numbers):
        for earlier in alike.index[:position][alike[name].iloc[:position]]:
            # One wild row can make any two columns correlate.
            if abs(numbers[name].corr(numbers[earlier], method="spearman")) > _REPEATS:
                yield Finding(name, f"repeats {earlier}")
                break


def is_ruled_out(name: str) -> bool:
    """Whether the heading alone says that the column points to a person."""
    return id_column([name]) is not None or name_column([name]) is not None or is_identifier(name)


def _is_blank_for_one(series: Any, good: Mask) -> bool:
    """Whether being empty or zero is enough to tell the outcome."""
    is_blank = series.isna() | series.eq(0).fillna(False)
    return bool(series.nunique() > 2 and _auc_alone(is_blank, good) >= _GIVES_AWAY)


def _example(values: Any) -> str:
    return repr(str(values[0])[:30])


def _identifies(name: str, series: Any, *, distinct: int) -> bool:
    if distinct <= 2:
        return False  # Whether someone has a phone or a PAN is not the number itself.
    if is_ruled_out(name):
        return True
    if not holds_numbers(series) or distinct < series.count() or is_usual(name):
        return False
    is_serial = distinct == len(series) and series.max() - series.min() == distinct - 1
    is_long_number = series.min() >= _TEN_DIGITS and len(str(series.min())) == len(str(series.max()))
    return bool(is_serial or (is_long_number and (series.dropna() % 1 == 0).all()))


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
