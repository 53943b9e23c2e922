"""An estimator as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sklearn.pipeline import Pipeline

from bot.arrays import Rows
from bot.compiler.columns import raw_column
from bot.compiler.estimators import READERS
from bot.compiler.trace import Tracer
from bot.compiler.training import columns_of
from bot.models.base import Model
from bot.models.encoding import Encoding
from bot.models.inputs import Input


@dataclass(frozen=True)
class Compiled:
    model: Model
    family: str
    threshold: float | None = None
    obstacle: str | None = None


def compile_model(estimator: Any, inputs: Sequence[Input], rows: Rows, *, good: Any, names: Sequence[str]) -> Compiled:
    positions = {given.name: position for position, given in enumerate(inputs)}
    columns = [raw_column(positions.get(name, 0), inputs[positions.get(name, 0)]) for name in names]
    *steps, last = [step for _, step in estimator.steps] if isinstance(estimator, Pipeline) else [estimator]
    tracer, reader = Tracer(), READERS[type(last)]
    model = reader.build(last, reader.prepare(last, tracer.through_each(steps, columns), tracer), len(inputs))
    if good != last.classes_[1]:
        model = model.rescaled(-1.0, 1.0 if model.scale == "probability" else 0.0)
    return Compiled(model, reader.family)


def compile_trained(estimator: Any, encoding: Encoding, rows: Rows) -> Model:
    reader = READERS[type(estimator)]
    return reader.build(estimator, reader.prepare(estimator, columns_of(encoding), Tracer()), rows.shape[1])
