"""An explanation as blocks, whole or by section. Each section has a template in templates/narrative/."""

import math
from collections.abc import Callable
from typing import Literal, get_args

from bot.errors import KyunError
from bot.explanation.facts import Explanation, Factor, Option
from bot.narrate import plans
from bot.narrate.blocks import Blocks
from bot.narrate.narrator import Narrator
from bot.narrate.reasons import any_for_good
from bot.narrate.reasons import rule as rule_sentence
from bot.narrate.reasons import sentences as factor_sentences
from bot.narrate.technical import group_label, technical

Depth = Literal["short", "full", "technical"]

_STRENGTHS = 3
_BARS_A_SIDE = 4
# A plan that is nearer the cut-off than this is told as a narrow pass.
_NARROW = 0.02


def story(narrator: Narrator, explanation: Explanation, depth: Depth = "full") -> Blocks:
    if depth not in get_args(Depth):
        raise KyunError(f"There is no depth {depth!r}; choose from {', '.join(get_args(Depth))}.")
    return compose(narrator, explanation, "narrative/story.j2", depth=depth)


def script(narrator: Narrator, explanation: Explanation) -> Blocks:
    """A few sentences for support staff to read out."""
    return compose(narrator, explanation, "narrative/script.j2")


def compose(narrator: Narrator, explanation: Explanation, template: str, /, **context: object) -> Blocks:
    """A template that arranges sections: it is given the explanation, and `section(name)`."""

    def section(name: str, **choices: object) -> Blocks:
        if name not in SECTIONS:
            raise KyunError(f"There is no section {name!r}; choose from {', '.join(SECTIONS)}.")
        return SECTIONS[name](narrator, explanation, **choices)

    return narrator.blocks(template, explanation=explanation, section=section, **context)


def standing(narrator: Narrator, _explanation: Explanation | None = None) -> Blocks:
    """Whose model this is. Nothing, where it is the one that decides."""
    return narrator.blocks("narrative/standing.j2")


def decision(narrator: Narrator, explanation: Explanation) -> Blocks:
    return narrator.blocks("narrative/decision.j2", decision=explanation.decision)


def reasons(
    narrator: Narrator, explanation: Explanation, *, most: int | None = None, title: bool = True
) -> Blocks:
    """Why it was denied, or what helped. With `most`, one paragraph that tells so many and names the rest."""
    approved = explanation.decision.approved
    factors = explanation.helped[:_STRENGTHS] if approved else explanation.reasons
    told = factors[:most]
    said = [factor_sentences(narrator, factor) for factor in told]
    return narrator.blocks(
        "narrative/reasons.j2",
        approved=approved,
        title=title,
        brief=most is not None,
        factors=said,
        fixed=[number for number, one in enumerate(said, 1) if one.fixed],
        named=[narrator.label(factor.feature) for factor in factors[len(told) :]],
        protected=_protected(narrator, explanation.hurt, told),
    )


def _protected(narrator: Narrator, hurt: tuple[Factor, ...], told: tuple[Factor, ...]) -> list[str]:
    """The protected traits that counted against the person and that nothing else has owned up to."""
    untold = [factor.feature for factor in hurt if all(factor.feature != one.feature for one in told)]
    return [narrator.label(name) for name in untold if narrator.feature(name).protected]


def weights(narrator: Narrator, explanation: Explanation) -> Blocks:
    factors = explanation.hurt[:_BARS_A_SIDE] + explanation.helped[:_BARS_A_SIDE]
    rows = [(narrator.label(f.feature), f.weight, narrator.value(f.feature, f.value)) for f in factors]
    return narrator.blocks("narrative/weights.j2", rows=rows)


def cross_check(narrator: Narrator, explanation: Explanation) -> Blocks:
    check = explanation.cross_check
    disputed = [group_label(narrator, g) for g in check.groups if g.leading and not g.agree]
    fails_rule = bool(explanation.decision.failed_rules)
    return narrator.blocks(
        "narrative/cross_check.j2", verdict=check.verdict, disputed=disputed, fails_rule=fails_rule
    )


def options(narrator: Narrator, explanation: Explanation) -> Blocks:
    """The plans or, for the denied who have none, the way out."""
    several = len(explanation.options) > 1
    cards = (
        option(narrator, explanation, one, at if several else None)
        for at, one in enumerate(explanation.options, 1)
    )
    return sum(cards, ()) or way_out(narrator, explanation)


def first_option(narrator: Narrator, explanation: Explanation, *, costs: bool = False) -> Blocks:
    """The first plan as one paragraph or, for the denied who have none, the way out."""
    if not explanation.options:
        return way_out(narrator, explanation)
    plan = plans.sentences(narrator, explanation, explanation.options[0])
    return narrator.blocks("narrative/first_option.j2", plan=plan, costs=costs)


def option(narrator: Narrator, explanation: Explanation, option: Option, number: int | None = None) -> Blocks:
    plan = plans.sentences(narrator, explanation, option)
    return narrator.blocks("narrative/option.j2", plan=plan, number=number)


def way_out(narrator: Narrator, explanation: Explanation) -> Blocks:
    if explanation.decision.approved or explanation.options:
        return ()
    found, nearest = explanation.way_out, explanation.way_out_option
    rules = [rule for rule in narrator.spec.rules if found and rule.name in found.rules]
    return narrator.blocks(
        "narrative/way_out.j2",
        proved=explanation.recourse.complete,
        # A search that was cut short cannot know what blocks the way, unless it found the way past.
        obstacle=found.obstacle if found and (found.proved or found.plan) else None,
        labels=[narrator.label(name) for name in (found.features if found else ())],
        rules=[(rule.feature, rule_sentence(narrator, rule)) for rule in rules],
        nearest=option(narrator, explanation, nearest) if nearest else (),
    )


def offer(narrator: Narrator, explanation: Explanation) -> Blocks:
    """The most that the person could borrow today."""
    amount, tenure = (narrator.spec.schema.with_role(role) for role in ("loan_amount", "tenure"))
    if amount is None or amount.is_derived or amount.is_category or math.isinf(amount.high):
        return ()
    bound = {*explanation.constraints.locked, *explanation.constraints.limits} - {amount.name}
    return narrator.blocks(
        "narrative/offer.j2",
        offer=explanation.offer,
        values=explanation.values,
        amount=amount.name,
        tenure=tenure.name if tenure and explanation.values[tenure.name] is not None else None,
        limited=bool(bound),
        approved=explanation.decision.approved,
    )


def room(narrator: Narrator, explanation: Explanation) -> Blocks:
    """For the approved: how far each leading figure could slip."""
    reaches = [
        (reach, explanation.values[reach.feature]) for reach in explanation.room if reach.value is not None
    ]
    return narrator.blocks("narrative/room.j2", reaches=reaches) if reaches else ()


def outlook(narrator: Narrator, explanation: Explanation) -> Blocks:
    """The margin, that nothing is promised, and when to apply again."""
    margins = [one.plan.probability - explanation.decision.threshold for one in explanation.options]
    return narrator.blocks(
        "narrative/outlook.j2",
        approved=explanation.decision.approved,
        plans=len(margins),
        steps=bool(explanation.options or explanation.way_out_option),
        for_good=any_for_good(narrator, explanation.reasons),
        narrow=any(margin < _NARROW for margin in margins),
    )


SECTIONS: dict[str, Callable[..., Blocks]] = {
    section.__name__: section
    for section in (
        standing, decision, reasons, weights, cross_check, options, first_option, way_out, offer, room,
        outlook, technical,
    )
}  # fmt: skip
