"""Runs the whole engine on one applicant."""

from bot.arrays import Row
from bot.attribution.cross_check import cross_check
from bot.attribution.lime import lime_weights
from bot.attribution.shap import shap_values
from bot.explanation.factors import factors, leading, reasons
from bot.explanation.facts import Explanation, Factor, Option
from bot.explanation.repayment import repayment
from bot.product.decision import decide
from bot.product.product import Product
from bot.recourse.advice import advise
from bot.recourse.measures import measure
from bot.recourse.offer import most_today
from bot.recourse.reach import reach
from bot.recourse.results import NO_CONSTRAINTS, Constraints, Method, Plan, Reach
from bot.recourse.search import find_plans
from bot.recourse.way_out import way_out

_ROOM_FEATURES = 3


def explain(
    product: Product,
    row: Row,
    *,
    constraints: Constraints = NO_CONSTRAINTS,
    method: Method = "exact",
    id: str | None = None,
) -> Explanation:
    decision = decide(product, row)
    shap = shap_values(product, row)
    lime = lime_weights(product, row)
    ranked = factors(product, row, shap)
    hurt = leading(ranked, sign=-1, shap=shap)
    values = product.schema.values(row)
    if method == "exact":
        recourse = advise(product, row, constraints)
    else:
        recourse = find_plans(product, row, method=method, constraints=constraints)
    # Another method's miss says nothing about what blocks the way.
    is_stuck = method == "exact" and not (decision.approved or recourse.plans)
    stuck = way_out(product, row, constraints) if is_stuck else None
    return Explanation(
        values=values,
        constraints=constraints,
        decision=decision,
        shap=shap,
        lime=lime,
        cross_check=cross_check(product, row, shap, lime),
        recourse=recourse,
        reasons=reasons(product, decision, ranked, hurt),
        helped=leading(ranked, sign=1, shap=shap),
        hurt=hurt,
        repayment=repayment(product, values),
        options=tuple(option(product, row, plan) for plan in recourse.plans),
        measures=measure(product, row, recourse.plans),
        way_out=stuck,
        way_out_option=option(product, row, stuck.plan) if stuck and stuck.plan else None,
        offer=most_today(product, row, constraints),
        room=_room(product, row, ranked) if decision.approved else (),
        id=id,
    )


def option(product: Product, row: Row, plan: Plan) -> Option:
    """A plan with the derived features and the repayment that follow from it."""
    schema = product.schema
    before, after = schema.values(row), schema.values(schema.with_changes(row, plan.changes))
    derived = {f.name: after[f.name] for f in schema.derived if after[f.name] != before[f.name]}
    return Option(plan, derived, repayment(product, after))


def _room(product: Product, row: Row, ranked: dict[str, Factor]) -> tuple[Reach, ...]:
    """How far the numbers that weigh most could slip; a derived one's weight goes to its inputs."""
    schema = product.schema
    # Only what can get worse or be chosen: nobody needs to hear how much younger they could be.
    slips = (f for f in schema.inputs if (f.better or f.action) and not (f.is_category or f.protected))
    weights = {feature.name: 0.0 for feature in slips}
    for factor in ranked.values():
        sources = schema.sources(factor.feature)
        for source in sources & weights.keys():
            weights[source] += abs(factor.weight) / len(sources)
    heaviest = sorted((name for name in weights if weights[name]), key=lambda name: -weights[name])
    reaches = (reach(product, row, name) for name in heaviest[:_ROOM_FEATURES])
    return tuple(found for found in reaches if found.value is not None)
