"""The Python interface: applicants as dictionaries in, results out."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from bot.arrays import Floats
from bot.attribution import lime, shap
from bot.attribution.results import LimeWeights, ShapValues
from bot.errors import KyunError
from bot.explanation import build
from bot.languages import DEFAULT_LANGUAGE
from bot.narrate.report import Report
from bot.narrate.story import Depth
from bot.product import decision
from bot.product.features import Applicant
from bot.product.frames import encode_frame
from bot.product.product import Product
from bot.product.store import load, save
from bot.recourse import search
from bot.recourse.measures import MeasuredRecourse
from bot.recourse.results import Constraints, Limit, Method
from bot.tables.headings import id_column

if TYPE_CHECKING:
    from bot.making.layout import GivenSpec

__all__ = ["KyunError", "load", "save"]  # Those made elsewhere; the rest are below.


def from_estimator(
    estimator: Any, reference_frame: Any, spec: "GivenSpec | None" = None, good: Any = None
) -> Product:
    """A product from a fitted model and past applicants. `good` is the class that means approval."""
    # scikit-learn is slow to import, and only making a product needs it.
    from bot.making import from_estimator as making

    return making.from_estimator(estimator, reference_frame, spec=spec, good=good)


def decide(product: Product, applicant: Applicant) -> decision.Decision:
    """Whether the applicant is approved, their probability, the cut-off and any rules that they fail."""
    return decision.decide(product, product.schema.encode(applicant))


def shap_values(product: Product, applicant: Applicant) -> ShapValues:
    """Each feature's share of the gap between the applicant's score and the baseline's."""
    return shap.shap_values(product, product.schema.encode(applicant))


def shap_table(product: Product, frame: Any) -> Floats:
    """SHAP values for many applicants: rows by features, in the order of `product.schema.names`."""
    return shap.shap_table(product, encode_frame(product.schema, frame))


def lime_weights(product: Product, applicant: Applicant, seed: int = 0) -> LimeWeights:
    """How the score moves with each feature near the applicant, from the model's outputs alone."""
    return lime.lime_weights(product, product.schema.encode(applicant), seed=seed)


def find_plans(
    product: Product,
    applicant: Applicant,
    count: int = 3,
    method: Method = "exact",
    *,
    locked: Iterable[str] | None = None,
    limits: Mapping[str, Limit] | None = None,
) -> MeasuredRecourse:
    """Up to `count` really different plans that are approved, the cheapest first."""
    row, constraints = product.schema.encode(applicant), _constraints(locked, limits)
    found = search.find_plans(product, row, count=count, method=method, constraints=constraints)
    return MeasuredRecourse(found, product, row)


def explain(
    product: Product,
    applicant: Applicant,
    language: str = DEFAULT_LANGUAGE,
    *,
    depth: Depth = "full",
    method: Method = "exact",
    locked: Iterable[str] | None = None,
    limits: Mapping[str, Limit] | None = None,
) -> Report:
    """The decision, the reasons and the plans, as `.text` and as `.to_dict()`."""
    row, constraints = product.schema.encode(applicant), _constraints(locked, limits)
    explanation = build.explain(
        product, row, constraints=constraints, method=method, id=_id(product, applicant)
    )
    return Report(product, explanation, language, depth)


def _constraints(locked: Iterable[str] | None, limits: Mapping[str, Limit] | None) -> Constraints:
    return Constraints(frozenset([locked] if isinstance(locked, str) else locked or ()), dict(limits or {}))


def _id(product: Product, applicant: Applicant) -> str | None:
    key = id_column([str(key) for key in dict(applicant) if key not in product.schema.names])
    return None if key is None or applicant[key] is None else str(applicant[key])
