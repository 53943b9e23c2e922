"""From a lender's fitted classifier to a model that is known to score as it does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.arrays import Rows
from bot.compiler.boosters import as_classifier
from bot.compiler.columns import UncompilableError, is_number
from bot.compiler.structure import Traced, opposite, trace_columns, trace_model
from bot.compiler.survey import Survey, survey
from bot.compiler.trace import Tracer
from bot.compiler.training import columns_of
from bot.compiler.verify import check_copy, refusals
from bot.errors import KyunError, did_you_mean
from bot.models.base import Model
from bot.models.calibrated import Calibrated
from bot.models.encoding import Encoding
from bot.models.inputs import Input, Label
from bot.models.limits import MOST_CATEGORIES, MOST_FEATURES, check_limit
from bot.models.opaque import Feed, Opaque


@dataclass(frozen=True)
class Compiled:
    model: Model
    family: str
    threshold: float | None  # A threshold wrapper's cut-off, on the probability of the good outcome.
    obstacle: str | None = None  # Why the model stayed opaque.


def compile_model(
    estimator: Any,
    inputs: Sequence[Input],
    reference: Rows,
    *,
    good: Label,
    names: Sequence[str] | None = None,
) -> Compiled:
    """Compile what can be, and leave the rest opaque. A copy that differs is never returned.

    `names` gives the columns, in order, of a model that was fitted on a bare array; by default, `inputs`.
    """
    check_limit(len(inputs), MOST_FEATURES, "features")
    check_limit(max(len(given.categories) for given in inputs), MOST_CATEGORIES, "categories in a feature")
    estimator = as_classifier(estimator)
    names = [given.name for given in inputs] if names is None else names
    found = survey(estimator, available=names)
    if good not in found.classes:
        raise KyunError(
            f"The good outcome {good!r} is not one of the model's classes, {list(found.classes)}."
        )
    is_second = good == found.classes[1]
    threshold = found.threshold if is_second or found.threshold is None else 1.0 - found.threshold
    features = _features(found, inputs, found.names or names)

    tracer = Tracer(inputs)
    traced: Traced | UncompilableError
    try:
        traced = trace_model(
            estimator, [(0, Input("")) if f is None else (f, inputs[f]) for f in features], tracer
        )
    except UncompilableError as obstacle:
        traced = obstacle
    feeds = (
        _feed(name, f, inputs, tracer)
        for name, f in zip(found.names or [None] * found.count, features, strict=True)
    )
    original = Opaque(estimator, tuple(feeds), int(is_second))
    original = replace(original, refuses_missing=refusals(original, inputs, reference, tracer))
    if isinstance(traced, UncompilableError):
        return Compiled(original, "opaque", threshold, str(traced))
    try:
        copy = traced.build(len(inputs))
        copy = replace(copy if is_second else opposite(copy), refuses_missing=original.refuses_missing)
        check_copy(copy, original, inputs, reference, in_float32=tracer.adds_in_float32)
    except UncompilableError as obstacle:
        return Compiled(original, "opaque", threshold, str(obstacle))
    return Compiled(copy, "calibrated" if isinstance(copy, Calibrated) else traced.family, threshold)


def compile_trained(estimator: Any, encoding: Encoding, rows: Rows) -> Model:
    """Compile an estimator that was fitted on `encoding.transform(rows)`, with the good outcome as True."""
    original = Opaque(_Encoded(estimator, encoding), tuple(Feed(None, f) for f in range(rows.shape[1])), 1)
    try:
        copy = trace_columns(estimator, columns_of(encoding), Tracer()).build(rows.shape[1])
        check_copy(copy, original, [Input("")] * rows.shape[1], rows)
    except UncompilableError as obstacle:
        raise KyunError(f"The trained model cannot be compiled because of {obstacle}.") from obstacle
    return copy


@dataclass(frozen=True)
class _Encoded:
    estimator: Any
    encoding: Encoding

    def predict_proba(self, rows: Rows) -> Any:
        return self.estimator.predict_proba(self.encoding.transform(rows))


def _features(found: Survey, inputs: Sequence[Input], names: Sequence[str]) -> list[int | None]:
    """The feature behind each of the model's columns; None for one that it drops unread."""
    if len(names) != found.count:
        raise KyunError(
            f"The model was fitted on {found.count} columns with no names, but there are {len(names)}. "
            "Give exactly its columns, in its order."
        )
    position = {given.name: feature for feature, given in enumerate(inputs)}
    for name in (names[column] for column in found.read):
        if name not in position:
            raise KyunError(
                f"The model reads a column {name!r}, which the data lacks.{did_you_mean(name, position)}"
            )
    read = set(found.read)
    return [position[name] if column in read else None for column, name in enumerate(names)]


def _feed(name: str | None, feature: int | None, inputs: Sequence[Input], tracer: Tracer) -> Feed:
    if feature is None:
        return Feed(name, None)
    categories = inputs[feature].categories
    dtype = tracer.dtypes.get(feature, "float")
    if dtype == "float" and not all(map(is_number, categories)):
        dtype = "object"
    return Feed(name, feature, categories, dtype, feature in tracer.missing_as_none)
