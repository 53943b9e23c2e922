"""Plans for one applicant, by any method."""

from dataclasses import replace
from numbers import Integral
from typing import get_args

from bot.arrays import Row
from bot.errors import KyunError, did_you_mean
from bot.product.decision import decide
from bot.product.product import Product
from bot.recourse.exact import Budget, cheapest
from bot.recourse.problem import Problem, pose
from bot.recourse.results import NO_CONSTRAINTS, Constraints, Method, Recourse

METHODS: tuple[Method, ...] = get_args(Method)


def find_plans(
    product: Product,
    row: Row,
    *,
    count: int = 3,
    method: Method = "exact",
    constraints: Constraints = NO_CONSTRAINTS,
) -> Recourse:
    """Up to `count` really different plans, best first. Someone who is approved needs none."""
    if method not in METHODS:
        hint = did_you_mean(str(method), METHODS)
        raise KyunError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.{hint}")
    if not (problem := pose_if_denied(product, row, constraints, count)):
        return Recourse([], True, method)
    if method == "exact":
        return solve(problem, count, Budget())
    from bot.recourse.methods import solve_by  # Late: the chat and most batches never need them.

    return solve_by(method, problem, count)


def pose_if_denied(product: Product, row: Row, constraints: Constraints, count: object) -> Problem | None:
    """Bad arguments are refused even for someone who is approved."""
    if isinstance(count, bool) or not isinstance(count, Integral) or count < 1:
        raise KyunError(f"count is {count!r}. It is the number of plans wanted: a whole number, 1 or more.")
    problem = pose(product, row, constraints)
    return None if decide(product, row).approved else problem


def solve(problem: Problem, count: int, budget: Budget, *, by_time: bool = False) -> Recourse:
    """The best plans that assume nothing and then, if they are too few, those that need an assumed effect."""
    certain = cheapest(problem, count, budget, by_time=by_time)
    hopeful = replace(problem, assumed=True)
    if len(certain.plans) == count or not certain.complete or not hopeful.assuming:
        return certain
    conditional = cheapest(
        hopeful, count - len(certain.plans), budget, by_time=by_time, earlier=certain.plans
    )
    return Recourse(certain.plans + conditional.plans, conditional.complete)
