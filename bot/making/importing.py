"""What `kyun import` adds to `from_estimator`: a file for the table, its size, and the model's accuracy."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bot.compiler.survey import survey
from bot.errors import KyunError
from bot.making.from_estimator import compiled_product
from bot.making.layout import spec_text
from bot.making.measure import measured, reference_sample
from bot.making.outcome import good_class, outcomes
from bot.making.reading import heading, read_table
from bot.product.product import Product
from bot.product.spec import Standing
from bot.tables.cells import fold
from bot.tables.table import open_table


@dataclass(frozen=True)
class Imported:
    product: Product
    table_rows: int
    obstacle: str | None  # Why the model could not be compiled.


def import_model(
    estimator: Any,
    data: Path,
    *,
    spec: Path | None = None,
    good: str | None = None,
    target: str | None = None,
    threshold: float | None = None,
    standing: Standing | None = None,
) -> Imported:
    """`target` is a column of outcomes that the model was not fitted on, to measure it with."""
    with open_table(data, {}) as table:
        found = survey(estimator, available=table.headings)
    good = good_class(found.classes, good)
    text = None if spec is None else spec_text(spec)
    used = {fold(name) for name in (target or "", *(found.names[at] for at in found.read if found.names))}
    frame = read_table(data, text or "", found, is_used=lambda name: not found.names or fold(name) in used)
    if target is not None:
        target = heading(target, frame)
        has_outcome, is_good = outcomes(frame, target, good)
        if is_good[has_outcome].all():
            raise KyunError(f"Every outcome in {target!r} is good, so there is no accuracy to measure.")
        frame = frame.drop(columns=target)
    product, obstacle = compiled_product(estimator, frame, text, good, threshold=threshold, standing=standing)
    if target is not None:
        probabilities = product.model.probability(product.reference[has_outcome])
        product = replace(
            product, card=measured(product.card, probabilities, is_good[has_outcome], product.spec.threshold)
        )
    return Imported(
        replace(product, reference=product.reference[reference_sample(len(frame))]), len(frame), obstacle
    )
