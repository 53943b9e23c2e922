"""What a fitted classifier expects: its columns, their categories, and its classes."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from bot.compiler.boosters import as_classifier
from bot.compiler.columns import UncompilableError
from bot.compiler.structure import cut_off, trace_model, wrapped
from bot.compiler.trace import Tracer
from bot.errors import KyunError
from bot.models.inputs import Input, Label
from bot.models.limits import MOST_FEATURES, check_limit


@dataclass(frozen=True)
class Survey:
    names: tuple[str, ...] | None  # None where it was fitted on a bare array.
    count: int
    read: tuple[int, ...]  # The positions of the columns that it does not drop unread.
    categories: Mapping[int, tuple[Label, ...]]  # By position, where it knows them.
    classes: tuple[Label, ...]
    threshold: float | None  # A threshold wrapper's cut-off, on the probability of the second class.
    is_whole: bool = False  # Every step was understood, so a column without categories is one of numbers.


def survey(estimator: Any, *, available: Iterable[str] = ()) -> Survey:
    """`available` names the table's columns, for a model that does not record its own exactly."""
    estimator, available = as_classifier(estimator), tuple(available)
    classes = _classes(estimator)
    names = _names(estimator, available)
    count = len(names) if names else _declared(estimator, "n_features_in_") or len(available)
    check_limit(count, MOST_FEATURES, "features")
    tracer, is_whole = Tracer(), False
    with suppress(UncompilableError):
        trace_model(estimator, [(position, Input("")) for position in range(count)], tracer)
        is_whole = True
    categories = {position: tuple(known) for position, known in tracer.categories.items() if known}
    return Survey(names, count, tuple(sorted(tracer.read)), categories, classes, cut_off(estimator), is_whole)


def _classes(estimator: Any) -> tuple[Label, ...]:
    kind = type(estimator).__name__
    if not hasattr(estimator, "predict_proba"):
        raise KyunError(
            f"The model ({kind}) has no predict_proba, so it gives no probability to explain. "
            "Give a fitted classifier; CalibratedClassifierCV adds probabilities to one that has none."
        )
    if (
        isinstance(estimator, BaseEstimator)
        and not hasattr(estimator, "classes_")
        and hasattr(estimator, "fit")
    ):
        try:
            check_is_fitted(estimator)
        except ValueError:
            raise KyunError(f"The model ({kind}) has not been fitted. Call fit, and save it again.") from None
    classes = getattr(estimator, "classes_", (0, 1))
    if len(classes) != 2 or np.ndim(classes[0]):
        raise KyunError(f"The model must tell two classes apart, but its classes are {list(classes)}.")
    return tuple(label.item() if isinstance(label, np.generic) else label for label in classes)


def _declared(estimator: Any, attribute: str) -> Any:
    """An attribute of the estimator or, where a wrapper or a passthrough step hides it, of what is inside."""
    found = getattr(estimator, attribute, None)
    steps = [step for _, step in getattr(estimator, "steps", ()) if not isinstance(step, str | None)]
    inner = steps[0] if steps else wrapped(estimator)
    return _declared(inner, attribute) if found is None and inner is not None else found


def _names(estimator: Any, available: tuple[str, ...]) -> tuple[str, ...] | None:
    recorded = _declared(estimator, "feature_names_in_")
    if recorded is None:
        # An object that records nothing at all is handed the table as it is.
        return None if _declared(estimator, "n_features_in_") else available or None
    # LightGBM invents names for the columns of an array, and writes a space as an underscore.
    if list(recorded) == [f"Column_{position}" for position in range(len(recorded))]:
        return None
    spelled = {str(name).replace(" ", "_"): name for name in available} if _respells(estimator) else {}
    return tuple(str(name) if name in available else spelled.get(name, str(name)) for name in recorded)


def _respells(estimator: Any) -> bool:
    """Whether the names come from a model that ignores them when it scores, as LightGBM does."""
    folds = getattr(estimator, "calibrated_classifiers_", None)
    inner = folds[0].estimator if folds else wrapped(estimator)
    return hasattr(estimator, "booster_") if inner is None else _respells(inner)
