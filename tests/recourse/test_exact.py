import random

import pytest

from bot.product.decision import decide
from bot.product.features import Action
from bot.product.formula import Formula
from bot.product.spec import Rule
from bot.recourse import exact
from bot.recourse.results import Constraints
from bot.recourse.search import find_plans
from tests.recourse.brute_force import all_plans, assert_cheapest
from tests.recourse.lenders import FAMILIES, denied_rows, edited, lender

STEPS = {"income": (5, 7.5), "loan": (25, 40), "rate": (0.1, 0.07), "years": (1, 2), "score": (1,)}
RULES = (
    Rule("burden", "burden", maximum=6),
    Rule("income", "income", minimum=45, when=Formula("loan > 300")),
    Rule("score", "score", minimum=3),
    Rule("job", "job", allowed=("fixed", "own")),
)
LIMITS = {"loan": (200, None), "burden": (None, 4), "income": (None, 90), "rate": (0.2, 0.8)}


def random_problem(family, seed):
    dice = random.Random(seed)
    features = {"job": {"action": Action(moves={"casual": ("fixed", "own"), "own": ("fixed",)}, cost=1.5)}}
    for name in dice.sample(sorted(STEPS), dice.randint(2, 5)):
        step = dice.choice(STEPS[name])
        up, down = (round(step * dice.choice((0, 2.5, 4, 7)), 6) for _ in range(2))
        features[name] = {"action": Action(step, up, down, scale=step * dice.choice((1, 2, 3.7)))}
    if "income" in features and dice.random() < 0.3:
        features["income"] |= {"low": 50.0, "high": 100.0}  # Leaves some applicants outside the range.
    recourse = {
        "max_changes": dice.choice((1, 2, 3, 3, 4)),
        "per_change": dice.choice((0, 0, 0.4)),
        "margin": dice.choice((0, 0, 0.08)),
    }
    rules = tuple(dice.sample(RULES, dice.choice((0, 0, 1, 2))))
    product = edited(lender(family), features, recourse, threshold=dice.choice((0.3, 0.5, 0.8)), rules=rules)
    locked = frozenset(dice.sample([*STEPS, "job", "burden"], dice.choice((0, 0, 1))))
    limits = {name: LIMITS[name] for name in dice.sample(sorted(LIMITS), dice.choice((0, 0, 1)))}
    return product, dice.choice(denied_rows(product, 8)), Constraints(locked, limits), dice.choice((1, 3, 6))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("work_at_once", [1, exact._WORK_AT_ONCE])
def test_plans_are_those_of_brute_force(family, work_at_once, monkeypatch):
    # Small batches make these small grids go through the cutting and bounding that large ones do.
    monkeypatch.setattr(exact, "_WORK_AT_ONCE", work_at_once)
    monkeypatch.setattr(exact, "_FEWEST_AT_ONCE", 16)
    outcomes = set()
    for seed in range(work_at_once, work_at_once + 20):
        product, row, constraints, count = random_problem(family, f"{family} {seed}")
        applicant = product.schema.decode(row)
        found = find_plans(product, row, count=count, constraints=constraints)
        assert found.complete
        assert_cheapest(found.plans, all_plans(product, applicant, constraints), count)
        for plan in found.plans:
            decision = decide(product, product.schema.encode(applicant | plan.changes))
            assert decision.approved
            assert decision.probability == plan.probability
        outcomes.add(bool(found.plans))
    assert outcomes == {True, False}


@pytest.mark.parametrize("family", ["tree", "logistic", "opaque"])
def test_a_shorter_list_is_the_start_of_a_longer_one(family):
    for seed in range(15):
        product, row, constraints, _ = random_problem(family, seed)
        longer = find_plans(product, row, count=5, constraints=constraints).plans
        assert find_plans(product, row, count=2, constraints=constraints).plans == longer[:2]
