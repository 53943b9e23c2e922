"""A product from the lender's own fitted model."""

from collections.abc import Sequence
from typing import Any

from bot.compiler.compile import compile_model
from bot.compiler.survey import Survey, survey

from bot.errors import KyunError, did_you_mean
from bot.making.draft import draft
from bot.making.layout import GivenSpec, declared_features, lay_out, spec_text, with_settings
from bot.making.observe import as_frame, observe
from bot.making.outcome import good_class
from bot.product.product import ModelCard, Product
from bot.product.read_spec import parse_toml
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
    found = survey(estimator)
    good = good_class(found.classes, good)
    frame = as_frame(frame)
    names = _model_columns(found, list(frame))
    reads = [names[position] for position in found.read]
    text = given or ""
    observed = observe(
        frame,
        [*reads, *(name for name in frame if name in text)],
        declared=declared_features(text),
        known={names[position]: values for position, values in found.categories.items()},
    )
    layout = lay_out(draft(observed) if given is None else text, observed, reads=reads, headings=list(frame))
    compiled = compile_model(estimator, layout.inputs, layout.rows, good=good, names=names)
    if threshold is None and "threshold" not in parse_toml(text):
        threshold = compiled.threshold
    if given is None:
        text = draft(observed, threshold=threshold or 0.5)
    text = with_settings(text, threshold=threshold, standing=standing)
    product = layout.product(compiled.model, ModelCard(compiled.family), text=text, rows=layout.rows)
    return product, compiled.obstacle


def _model_columns(found: Survey, headings: Sequence[str]) -> list[str]:
    """The model's columns in its own order, all that it reads being among the headings."""
    if found.names is None:
        if found.count not in (None, len(headings)):
            raise KyunError(
                f"The model was fitted on {found.count} unnamed columns, and the table has {len(headings)}. "
                "Give a table of just those columns, in the model's order."
            )
        return list(headings)
    absent = [found.names[position] for position in found.read if found.names[position] not in headings]
    if absent:
        spare = [heading for heading in headings if heading not in found.names]
        hint = did_you_mean(absent[0], spare)
        raise KyunError(f"The table lacks {', '.join(map(repr, absent))}, which the model reads.{hint}")
    return list(found.names)
