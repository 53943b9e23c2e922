"""The model as a whole: which features matter most, and which act together."""

import numpy as np

from bot.arrays import Row, Rows
from bot.attribution.coalition_shap import CoalitionShap
from bot.attribution.mixtures import Mixtures
from bot.attribution.results import Interaction
from bot.attribution.sampled_shap import evenly
from bot.attribution.shap import explainer
from bot.product.population import baseline_rows
from bot.product.product import Product, per_product

_APPLICANTS = 64
_ROUGH_BASELINE_ROWS = 16
_INTERACTION_OUTPUTS = 3072
# A notable interaction is at least these shares of the feature's own effect, and of the largest effect.
_OF_OWN_EFFECT, _OF_LARGEST_EFFECT = 0.2, 0.05


@per_product
def importance(product: Product) -> dict[str, float]:
    """Each feature's mean absolute SHAP value over a sample of the reference, largest first."""
    chosen = explainer(product)
    if not chosen.is_quick:
        few = _spanning(product, baseline_rows(product), _ROUGH_BASELINE_ROWS)
        chosen = CoalitionShap(product.model, few, exact_budget=512, sample_budget=0)
    sizes = np.abs(chosen.many(_spanning(product, product.reference, _APPLICANTS))).mean(axis=0)
    return {
        product.schema.names[column]: float(sizes[column]) for column in np.argsort(-sizes, kind="stable")
    }


def strongest_interaction(product: Product, row: Row, feature: str) -> Interaction | None:
    """The feature on which this one's effect depends most. None where it depends on no other.

    A feature's effect is what the output loses when it alone takes the baseline's values. The interaction
    is how much of that effect goes when another feature takes them too.
    """
    column, used = product.schema.index(feature), product.model.used
    if column not in used:
        return None
    baseline = baseline_rows(product)
    baseline = baseline[evenly(max(8, _INTERACTION_OUTPUTS // (2 * len(used))), len(baseline))]
    own = used.index(column)
    without_one = ~np.eye(len(used), dtype=bool)
    coalitions = np.concatenate([without_one, without_one & without_one[own]])
    coalitions = coalitions[:, np.newaxis].repeat(len(baseline), axis=1)
    outputs = Mixtures(product.model, baseline).outputs(row, coalitions, np.arange(len(baseline)))
    effects, joint_effects = np.split(product.model.output(row[np.newaxis]) - outputs.mean(axis=1), 2)
    sizes = np.where(without_one[own], effects[own] + effects - joint_effects, 0.0)
    other = int(np.abs(sizes).argmax())
    size = float(sizes[other])
    if abs(size) < 1e-9:
        return None
    least = max(_OF_OWN_EFFECT * abs(effects[own]), _OF_LARGEST_EFFECT * np.abs(effects).max())
    return Interaction(product.schema.names[used[other]], size, bool(abs(size) >= least))


def _spanning(product: Product, rows: Rows, count: int) -> Rows:
    """Rows that span the scores evenly, from a bounded number of candidates."""
    rows = rows[evenly(16 * count, len(rows))]
    return rows[np.argsort(product.model.output(rows), kind="stable")[evenly(count, len(rows))]]
