"""The definition of the cheapest plans, followed to the letter. It shares no code with the search."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np

from bot.product.decision import meets_rules


def exactly(number):
    return Fraction(str(number))


def allowed_values(feature, value):
    """Each value that a feature may move to, with its cost."""
    action, codes = feature.action, [code.value for code in feature.special]
    if action is None or value is None or value in [code.name for code in feature.special] + codes:
        return []
    if feature.is_category:
        return [(target, action.cost) for target in action.moves.get(value, ())]
    step, present = exactly(action.step), exactly(value)
    least = feature.low if feature.minimum is not None else min(feature.low, value)
    most = feature.high if feature.maximum is not None else max(feature.high, value)
    low = max(present - exactly(action.down), exactly(least))
    high = min(present + exactly(action.up), exactly(most))
    values = [step * multiple for multiple in range(int(low / step) - 1, int(high / step) + 2)]
    values = [each for each in values if low <= each <= high and each != present and float(each) not in codes]
    return [(float(each), float(abs(each - present)) / action.scale) for each in values]


def all_plans(lender, applicant, constraints):
    """Every approved plan, as its cost and its actions."""
    schema, settings = lender.schema, lender.spec.recourse
    options = {each.name: allowed_values(each, applicant[each.name]) for each in schema.inputs}
    candidates = [
        (
            sum(cost + settings.per_change for _, cost in moves),
            dict(zip(names, (value for value, _ in moves), strict=True)),
        )
        for size in range(1, settings.max_changes + 1)
        for names in combinations(options, size)
        for moves in product(*(options[name] for name in names))
    ]
    before = schema.encode(applicant)
    rows = np.tile(before, (len(candidates) + 1, 1))
    for row, (_, actions) in zip(rows, candidates, strict=False):
        for name, value in actions.items():
            row[schema.index(name)] = schema[name].codes.get(value, value)
    schema.derive(rows)
    works = lender.model.probability(rows) >= lender.spec.threshold + settings.margin
    works &= meets_rules(lender.spec, rows)
    for at in map(schema.index, constraints.locked):
        works &= np.isclose(rows[:, at], before[at], rtol=0, atol=0, equal_nan=True)
    for name, (low, high) in constraints.limits.items():
        values = rows[:, schema.index(name)]
        works &= ~(values < (-np.inf if low is None else low)) & ~(
            values > (np.inf if high is None else high)
        )
    return [candidate for candidate, is_plan in zip(candidates, works, strict=False) if is_plan]


def assert_cheapest(plans, every_plan, count):
    """Each plan is a real one and the cheapest left to choose, and a short list leaves nothing out."""
    left = every_plan
    for plan in plans:
        costs = [cost for cost, actions in left if actions == plan.actions]
        assert costs, f"{plan} is not allowed, not approved, or includes an earlier plan"
        assert abs(plan.cost - costs[0]) < 1e-9
        assert plan.cost < min(cost for cost, _ in left) + 1e-9
        left = [(cost, actions) for cost, actions in left if not plan.actions.keys() <= actions.keys()]
    assert len(plans) == count or (len(plans) < count and not left)
