"""Whether SHAP, which reads the model's insides, and LIME, which sees only its outputs, tell one story."""

from typing import Literal

from bot.arrays import Row
from bot.attribution.footing import lime_contributions
from bot.attribution.results import CrossCheck, GroupComparison, LimeWeights, ShapValues
from bot.product.product import Product, per_product

_LEADING = 3
_MATERIAL = 0.25  # A leading reason is at least this share of the strongest.
_NEARLY_AS_STRONG = 1 / 3  # Within this ratio, the order of two reasons is no disagreement.
_FAINT = 0.1  # Under this share of the strongest, a sign means nothing.
_POOR_FIT = 0.3
_NOTHING = 1e-9


@per_product
def feature_groups(product: Product) -> dict[str, tuple[str, ...]]:
    """Each derived feature that the model reads with its inputs, merged on overlap, and the rest alone.

    A group takes the name of the feature that is computed from the most inputs.
    """
    schema = product.schema
    group_of = {name: {name} for name in schema.names}
    for column in product.model.used:
        name = schema.names[column]
        merged = group_of[name].union(*(group_of[source] for source in schema.sources(name)))
        group_of |= dict.fromkeys(merged, merged)
    groups = dict.fromkeys(tuple(sorted(group, key=schema.index)) for group in group_of.values())
    return {max(group, key=lambda name: _breadth(product, name)): group for group in groups}


def _breadth(product: Product, name: str) -> tuple[bool, int]:
    return product.schema[name].is_derived, len(product.schema.sources(name))


def cross_check(product: Product, row: Row, shap: ShapValues, lime: LimeWeights) -> CrossCheck:
    groups = feature_groups(product)
    by_shap = {name: sum(shap.values[member] for member in group) for name, group in groups.items()}
    contributions = lime_contributions(product, row, lime)
    by_lime = {name: sum(contributions[member] for member in group) for name, group in groups.items()}
    leading = {*_leading(by_shap), *_leading(by_lime)}
    opposed = {name for name in leading if _opposed(_relative(by_shap, name), _relative(by_lime, name))}
    outranked = _outranked(by_shap, by_lime) | _outranked(by_lime, by_shap)
    comparisons = tuple(
        GroupComparison(
            name, groups[name], by_shap[name], by_lime[name], name in leading, name not in opposed | outranked
        )
        for name in sorted(groups, key=lambda name: -abs(by_shap[name]))
    )
    verdict: Literal["agree", "signs", "ranks", "poor_fit"] = "agree"
    if lime.fidelity < _POOR_FIT:
        verdict = "poor_fit"
    elif opposed or outranked:
        verdict = "signs" if opposed else "ranks"
    return CrossCheck(verdict == "agree", verdict, comparisons)


def _relative(contributions: dict[str, float], name: str) -> float:
    return contributions[name] / max(_NOTHING, *map(abs, contributions.values()))


def _leading(contributions: dict[str, float]) -> list[str]:
    strongest = sorted(contributions, key=lambda name: -abs(contributions[name]))[:_LEADING]
    return [name for name in strongest if abs(_relative(contributions, name)) >= _MATERIAL]


def _opposed(one: float, other: float) -> bool:
    return one * other < 0 and min(abs(one), abs(other)) >= _FAINT


def _outranked(one: dict[str, float], other: dict[str, float]) -> set[str]:
    """The reasons that lead by one method, and fall well short of the same place by the other."""
    places = sorted(map(abs, other.values()), reverse=True)
    return {
        name
        for name, place in zip(_leading(one), places, strict=False)
        if abs(other[name]) < _NEARLY_AS_STRONG * place or place < _NOTHING
    }
