"""The sentences that are true of one plan. A template chooses which to say, and in what order."""

import math
from dataclasses import dataclass
from typing import Any

from bot.explanation.facts import Explanation, Option, Repayment
from bot.narrate.narrator import Narrator
from bot.narrate.values import direction, is_amount
from bot.product.features import Feature, Value
from bot.product.spec import Spec
from bot.recourse.results import Plan


@dataclass(frozen=True)
class PlanSentences:
    """Any but the steps may be empty."""

    steps: tuple[str, ...]
    time: str  # To follow the title: "takes about 6 months".
    follows: str  # What the steps are certain to change.
    may_follow: str  # What they may change, though approval does not hang on it.
    condition: str  # What they may change, and must for the plan to work.
    repayment: str
    interest: str  # Beside that of the loan as asked for.
    cautions: tuple[str, ...]


def sentences(narrator: Narrator, explanation: Explanation, option: Option) -> PlanSentences:
    plan, before = option.plan, explanation.values
    after = {**plan.changes, **option.derived}
    following = [
        name
        for name in after
        if name not in plan.actions
        and _worth_saying(narrator.feature(name), before[name], after[name], option)
    ]
    uncertain = _uncertain(narrator.spec, plan)

    def moves(key: str, names: list[str]) -> str:
        told = [_move(narrator, name, before[name], after.get(name, before[name])) for name in names]
        return narrator.say(key, count=len(plan.actions), moves=narrator.join(told)) if told else ""

    chosen = [(narrator.feature(name), before[name], new) for name, new in plan.actions.items()]
    cautions = (narrator.wording(name, "caution") for name in plan.actions)
    return PlanSentences(
        steps=tuple(_step(narrator, *move, open_ended=move[0].name in plan.open_ended) for move in chosen),
        time=_time(narrator, plan.months),
        follows=moves("plan.follows", [name for name in following if name not in uncertain]),
        may_follow=moves(
            "plan.may_follow", [n for n in following if n in uncertain and n not in plan.assumed]
        ),
        condition=moves("plan.condition", list(plan.assumed)),
        repayment=_repayment(narrator, explanation.repayment, option.repayment),
        interest=_interest(narrator, explanation.repayment, option.repayment),
        cautions=tuple(dict.fromkeys(filter(None, cautions))),
    )


def _step(narrator: Narrator, feature: Feature, old: Value, new: Value, *, open_ended: bool) -> str:
    figures = {
        "label": narrator.label(feature),
        "old": narrator.value(feature, old, against=[new]),
        "new": narrator.exact(feature, new),
    }
    if not (is_amount(feature, old) and is_amount(feature, new)):
        own = narrator.wording(feature, "step", **figures, change=figures["new"])
        return own or narrator.say("step.category", **figures)
    rises = direction(old, new) == "higher"
    figures["change"] = narrator.distance(feature, old, new)
    if open_ended and _could_go_further(feature, new, rises=rises):
        figures["new"] = narrator.say("step.at_least" if rises else "step.or_less", figure=figures["new"])
        figures["change"] = narrator.say("step.at_least", figure=figures["change"])
    return narrator.wording(feature, "step", **figures) or narrator.say(
        "step.raise" if rises else "step.lower", **figures
    )


def _could_go_further(feature: Feature, new: Any, *, rises: bool) -> bool:
    """So that no one is told "₹0 or less", or nudged to a longer loan than the one that was priced."""
    if feature.role == "tenure":
        return False
    return new < feature.high if rises else new > feature.low and new != 0


def _move(narrator: Narrator, name: str, old: Value, new: Value) -> str:
    return narrator.say(
        "plan.move",
        label=narrator.label(name),
        old=narrator.value(name, old, against=[new]),
        new=narrator.value(name, new, against=[old]),
    )


def _worth_saying(feature: Feature, old: Any, new: Any, option: Option) -> bool:
    if feature.role == "new_emi":
        return option.repayment is None  # The repayment says it.
    if feature.role == "age" and is_amount(feature, old) and is_amount(feature, new):
        return math.floor(old) != math.floor(new)
    return True


def _uncertain(spec: Spec, plan: Plan) -> set[str]:
    """The features that change by an assumed effect, or by arithmetic on one."""
    found: set[str] = set()

    def touches(name: str, changed: Any) -> bool:
        return name in changed or not spec.schema.sources(name).isdisjoint(changed)

    for effect in spec.effects:
        if effect.feature in plan.changes and touches(
            effect.cause, plan.changes if effect.assumed else found
        ):
            found.add(effect.feature)
    return found | {feature.name for feature in spec.schema.derived if found and touches(feature.name, found)}


def _time(narrator: Narrator, months: float | None) -> str:
    if months is None:
        return ""
    # Rounded up: someone who applies too early is refused again.
    whole = math.ceil(round(months, 6))
    return narrator.say("plan.takes", time=narrator.months(whole)) if months else narrator.say("plan.today")


def _repayment(narrator: Narrator, asked: Repayment | None, planned: Repayment | None) -> str:
    if planned is None:
        return ""
    emi, interest = narrator.money(planned.emi), narrator.money(planned.interest)
    return narrator.say("plan.same_emi" if planned == asked else "plan.emi", emi=emi, interest=interest)


def _interest(narrator: Narrator, asked: Repayment | None, planned: Repayment | None) -> str:
    if asked is None or planned is None or planned.interest <= asked.interest:
        return ""
    return narrator.say("plan.extra_interest", extra=narrator.money(planned.interest - asked.interest))
