"""What an estimator reads."""

from dataclasses import dataclass
from typing import Any

from sklearn.pipeline import Pipeline

from bot.compiler.columns import raw_column
from bot.compiler.trace import Tracer
from bot.models.inputs import Input, Label


@dataclass(frozen=True)
class Survey:
    names: tuple[str, ...] | None
    count: int | None
    read: tuple[int, ...]
    categories: dict[int, tuple[Label, ...]]
    classes: tuple[Label, ...]
    threshold: float | None = None


def survey(estimator: Any) -> Survey:
    names = getattr(estimator, "feature_names_in_", None)
    tracer = Tracer()
    columns = [raw_column(position, Input("")) for position in range(estimator.n_features_in_)]
    steps = [step for _, step in estimator.steps[:-1]] if isinstance(estimator, Pipeline) else []
    tracer.reads(tracer.through_each(steps, columns))
    categories = {position: tuple(known) for position, known in tracer.categories.items()}
    return Survey(None if names is None else tuple(names), len(columns), tuple(sorted(tracer.read)), categories, tuple(estimator.classes_.tolist()))
