"""The figures behind a narrative, for staff and the curious."""

from bot.attribution.results import GroupComparison
from bot.explanation.facts import Explanation
from bot.narrate.blocks import Blocks
from bot.narrate.narrator import Narrator

_MOST_ROWS = 12


def technical(narrator: Narrator, explanation: Explanation) -> Blocks:
    shap, lime = explanation.shap.values, explanation.lime.weights
    largest = sorted(shap, key=lambda name: -abs(shap[name]))[:_MOST_ROWS]
    features = [
        (
            narrator.label(name),
            narrator.value(name, explanation.values[name]),
            _signed(shap[name]),
            _signed(lime.get(name)),
        )
        for name in largest
    ]
    groups = [
        (
            group_label(narrator, group),
            _signed(group.shap),
            _signed(group.lime),
            narrator.say("value.yes" if group.agree else "value.no"),
        )
        for group in explanation.cross_check.groups
        if group.leading
    ]
    plans = [
        (number, len(plan.actions), f"{plan.cost:.2f}", f"{plan.probability:.3f}")
        for number, plan in enumerate(explanation.recourse.plans, 1)
    ]
    return narrator.blocks(
        "narrative/technical.j2", explanation=explanation, features=features, groups=groups, plans=plans
    )


def group_label(narrator: Narrator, group: GroupComparison) -> str:
    """A derived feature stands for the inputs that it is compared with."""
    return narrator.label(group.name if group.name in group.features else group.features[0])


def _signed(weight: float | None) -> str:
    return "" if weight is None else f"{weight:+z.3f}"
