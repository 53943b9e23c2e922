"""Unwraps a fitted classifier down to the estimators that score, and puts the compiled parts together."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn import calibration
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline

from bot.compiler import lightgbm_trees, xgboost_trees
from bot.compiler.columns import UncompilableError, raw_column
from bot.compiler.estimators import READERS, Plain, Reader
from bot.compiler.trace import Tracer
from bot.compiler.transformers import Columns
from bot.models.base import Scale, sigmoid
from bot.models.calibrated import Calibrated, Member
from bot.models.inputs import Input
from bot.models.trees import Trees

_THRESHOLD_WRAPPERS = FixedThresholdClassifier, TunedThresholdClassifierCV
# Newer versions calibrate `predict_proba`, where older ones preferred `decision_function`.
_CALIBRATES_PROBABILITIES = hasattr(calibration, "_ensure_logits")


@dataclass(frozen=True)
class Traced:
    """A classifier whose every part is known. Building its arrays is slow, so that waits until asked."""

    family: str
    build: Callable[[int], Plain | Calibrated]  # From the number of features; it scores the second class.


def trace_model(estimator: Any, inputs: Sequence[tuple[int, Input]], tracer: Tracer) -> Traced:
    """Follow the estimator's columns, given in its own order, each with the feature that it stands for."""
    return trace_columns(estimator, [raw_column(feature, given) for feature, given in inputs], tracer)


def trace_columns(estimator: Any, columns: Columns, tracer: Tracer) -> Traced:
    if (inner := wrapped(estimator)) is not None:
        steps = [step for _, step in estimator.steps[:-1]] if isinstance(estimator, Pipeline) else []
        return trace_columns(inner, tracer.through_each(steps, columns), tracer)
    if type(estimator) is calibration.CalibratedClassifierCV:
        return _calibrated(estimator.calibrated_classifiers_, columns, tracer)
    if type(estimator) in (VotingClassifier, StackingClassifier):
        _follow_members(estimator, columns, tracer)
        raise UncompilableError(type(estimator).__name__)
    tracer.reads(columns)
    reader = _reader(estimator)
    if reader.family in ("logistic", "mlp"):
        tracer.sums(columns)
    prepared = reader.prepare(estimator, columns, tracer)
    return Traced(reader.family, lambda features: reader.build(estimator, prepared, features))


def _follow_members(ensemble: Any, columns: Columns, tracer: Tracer) -> None:
    """Each member may have its own preprocessing, which knows categories and drops columns."""
    for member in ensemble.estimators_:
        with suppress(UncompilableError):
            trace_columns(member, columns, tracer)
    if getattr(ensemble, "passthrough", False):
        tracer.reads(columns)


def wrapped(estimator: Any) -> Any:
    """The classifier inside one that only hands on its probabilities; None for any other."""
    if isinstance(estimator, Pipeline):
        return estimator.steps[-1][1]
    if isinstance(estimator, BaseSearchCV):
        return estimator.best_estimator_
    if type(estimator) in (FrozenEstimator, *_THRESHOLD_WRAPPERS):
        return vars(estimator).get("estimator_", estimator.estimator)
    return None


def _reader(estimator: Any) -> Reader:
    kind = type(estimator)
    by_name = {**xgboost_trees.READERS, **lightgbm_trees.READERS}
    reader = READERS.get(kind) or by_name.get(f"{kind.__module__}.{kind.__name__}")
    if reader is None:
        raise UncompilableError(kind.__name__)
    return reader


def cut_off(estimator: Any) -> float | None:
    """The probability of the second class from which a threshold wrapper predicts it."""
    if type(estimator) not in _THRESHOLD_WRAPPERS:
        return None if (inner := wrapped(estimator)) is None else cut_off(inner)
    threshold = (
        estimator.threshold if type(estimator) is FixedThresholdClassifier else estimator.best_threshold_
    )
    if threshold == "auto":
        return None
    if estimator.response_method == "decision_function":
        threshold = sigmoid(np.array(threshold))
    if type(estimator) is FixedThresholdClassifier:
        positive = estimator.pos_label
    else:
        positive = estimator._curve_scorer._get_pos_label()
    return float(threshold if positive is None or positive == estimator.classes_[1] else 1.0 - threshold)


def _calibrated(folds: list[Any], columns: Columns, tracer: Tracer) -> Traced:
    traced = [trace_columns(fold.estimator, columns, tracer) for fold in folds]

    def build(features: int) -> Plain | Calibrated:
        members = [_member(fold, inner.build(features)) for fold, inner in zip(folds, traced, strict=True)]
        return _folded(members[0]) if len(members) == 1 else Calibrated(tuple(members))

    return Traced(traced[0].family, build)


def _member(fold: Any, model: Plain | Calibrated) -> Member:
    if isinstance(model, Calibrated):
        raise UncompilableError("a calibration of a calibration")
    has_decision = hasattr(fold.estimator, "decision_function")
    has_probability = hasattr(fold.estimator, "predict_proba")
    reads_decision = has_decision and not (_CALIBRATES_PROBABILITIES and has_probability)
    curve = fold.calibrators[0]
    if fold.method == "isotonic":
        knots = np.array([curve.X_thresholds_, curve.y_thresholds_], dtype=float)
        return Member(model, "log_odds" if reads_decision else "probability", knots)
    if fold.method == "temperature":
        # The softmax of (-x, x) is the sigmoid of 2x.
        return Member(model, "log_odds", slope=float(curve.beta_) * (2.0 if reads_decision else 1.0))
    reads: Scale = "log_odds" if reads_decision or _CALIBRATES_PROBABILITIES else "probability"
    return Member(model, reads, slope=-float(curve.a_), intercept=-float(curve.b_))


def _folded(member: Member) -> Plain | Calibrated:
    """The sigmoid of a line in a model's own output is again such a model, with exact SHAP values."""
    model = member.model
    if member.knots is not None or member.reads != model.scale:
        return Calibrated((member,))
    assert isinstance(model, Plain)
    folded = model.rescaled(member.slope, member.intercept)
    return replace(folded, leaf_scale="log_odds") if isinstance(folded, Trees) else folded


def opposite(model: Plain | Calibrated) -> Plain | Calibrated:
    """The model that scores the other class."""
    if isinstance(model, Calibrated):
        return Calibrated(tuple(member.opposite() for member in model.members))
    return model.rescaled(-1.0, 0.0 if model.scale == "log_odds" else 1.0)
