"""A product from the lender's own fitted model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bot.compiler.compile import compile_model
from bot.compiler.survey import Survey, survey
from bot.errors import KyunError
from bot.making.draft import draft
from bot.making.layout import (
    GivenSpec,
    Layout,
    declared_features,
    lay_out,
    mentioned,
    spec_text,
    with_settings,
)
from bot.making.observe import Observed, as_frame, currency_of, observe
from bot.making.outcome import good_class
from bot.product.product import ModelCard, Product
from bot.product.read_spec import parse_toml
from bot.product.sections import key_path
from bot.product.spec import Standing


def from_estimator(estimator: Any, frame: Any, *, spec: GivenSpec | None = None, good: Any = None) -> Product:
    """`frame` holds past applicants, as the estimator takes them. Every row is kept, in order."""
    return compiled_product(estimator, frame, None if spec is None else spec_text(spec), good)[0]


def compiled_product(
    estimator: Any,
    frame: Any,
    given: str | None,
    good: Any,
    *,
    threshold: float | None = None,
    standing: Standing | None = None,
) -> tuple[Product, str | None]:
    """The product, and what kept its model from being compiled, if anything. `given` is the spec's text."""
    currency, frame = currency_of(frame), as_frame(frame)
    found = survey(estimator, available=frame.columns)
    good = good_class(found.classes, good)
    text = given or ""
    declared = declared_features(text)
    names = _model_columns(found, list(frame))
    reads = [names[position] for position in found.read]
    observed = observe(
        frame,
        [*reads, *mentioned(text, frame)],
        declared=declared,
        known={names[position]: values for position, values in found.categories.items()},
    )
    layout = lay_out(draft(observed) if given is None else text, observed, reads=reads, headings=list(frame))
    _check_formulas(layout, observed, reads)
    compiled = compile_model(estimator, layout.inputs, layout.rows, good=good, names=names)
    if threshold is None and "threshold" not in parse_toml(text):
        threshold = compiled.threshold
    if given is None:
        text = draft(observed, threshold=threshold or 0.5, currency=currency)
    text = with_settings(text, threshold=threshold, standing=standing)
    product = layout.product(compiled.model, ModelCard(compiled.family), text=text, rows=layout.rows)
    return product, compiled.obstacle


def _check_formulas(layout: Layout, observed: Sequence[Observed], reads: Sequence[str]) -> None:
    """A formula for one of the model's own columns must give what the lender's systems gave."""
    schema = layout.spec.schema
    for each in observed:
        name = each.column.name
        if name in reads and schema[name].is_derived:
            computed = layout.rows[:, schema.index(name)]
            # Tables round what they print, so only a real difference counts.
            differs = np.abs(computed - each.values) > 0.05 * each.column.scale + 0.001 * np.abs(each.values)
            if differs.mean() > 0.01:
                row = int(differs.argmax())
                raise KyunError(
                    f"{key_path('features', name)}.formula gives {computed[row]:.7g} for the table's row "
                    f"{row + 1}, which has {each.values[row]:.7g}. The model would be fed the wrong figures."
                )


def _model_columns(found: Survey, headings: Sequence[str]) -> Sequence[str]:
    if found.names is None and found.count != len(headings):
        raise KyunError(
            f"The model was fitted on {found.count} unnamed columns, and the table has {len(headings)}. "
            "Give a table of just those columns, in the model's order."
        )
    return found.names or headings
