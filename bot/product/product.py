"""One lender's loan product, in memory."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar

from bot.arrays import Rows
from bot.models.base import Model
from bot.product.columns import Source
from bot.product.schema import Schema
from bot.product.spec import Spec

Prepared = TypeVar("Prepared")


@dataclass(frozen=True)
class ModelCard:
    """What is known of how the model was made. Anything that was not measured is None."""

    family: str  # "logistic", "boosting", "forest", "tree", "mlp", "calibrated" or "opaque".
    training_rows: int | None = None
    held_out_rows: int | None = None
    auc: float | None = None
    # Shares of the held-out applicants, at the cut-off `measured_at`.
    wrongly_denied: float | None = None
    wrongly_approved: float | None = None
    measured_at: float | None = None
    left_out: tuple[str, ...] = ()  # Protected traits in the data that the model was not given.


@dataclass(frozen=True, eq=False)
class Product:
    spec: Spec
    model: Model
    reference: Rows
    card: ModelCard
    spec_text: str = ""
    # The lender's own templates, catalogues and contacts, by their path in the product folder.
    overrides: Mapping[str, str] = field(default_factory=dict)
    source: Source | None = None  # What `spec_text` is laid over. A product without one cannot be saved.
    _prepared: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def schema(self) -> Schema:
        return self.spec.schema

    def __getstate__(self) -> dict[str, Any]:
        # A worker process makes its own tables sooner than it could be sent them.
        return {**self.__dict__, "_prepared": {}}


def per_product(prepare: Callable[[Product], Prepared]) -> Callable[[Product], Prepared]:
    """Run a preparation once for each product, and keep the result for as long as the product lives."""

    @wraps(prepare)
    def prepared(product: Product) -> Prepared:
        if prepare not in product._prepared:
            product._prepared[prepare] = prepare(product)
        return product._prepared[prepare]

    return prepared
