"""The plans that a person is shown."""

from dataclasses import replace

from bot.arrays import Row
from bot.product.product import Product
from bot.recourse.exact import Budget, cheapest
from bot.recourse.open_ends import with_open_ends
from bot.recourse.results import NO_CONSTRAINTS, Constraints, Recourse
from bot.recourse.search import pose_if_denied, solve


def advise(
    product: Product, row: Row, constraints: Constraints = NO_CONSTRAINTS, *, count: int = 3
) -> Recourse:
    """The cheapest plans. If none works today and a dearer one does, that takes the last place."""
    if not (problem := pose_if_denied(product, row, constraints, count)):
        return Recourse([], True)
    found = solve(problem, count, Budget())
    plans = found.plans
    # A finished search that ran short of certain plans has already seen any that works today.
    saw_all = found.complete and sum(not plan.conditional for plan in plans) < count
    if not saw_all and not any(plan.months == 0 for plan in plans) and (count > 1 or not plans):
        today = cheapest(replace(problem, today=True), 1, Budget()).plans
        plans = sorted(plans[: count - 1] + today, key=lambda plan: plan.conditional) if today else plans
    return Recourse(with_open_ends(problem, plans), found.complete)


def quickest(
    product: Product, row: Row, constraints: Constraints = NO_CONSTRAINTS, *, count: int = 3
) -> Recourse:
    """The plans that take the least time, and the cheapest among equals."""
    if not (problem := pose_if_denied(product, row, constraints, count)):
        return Recourse([], True)
    found = solve(problem, count, Budget(), by_time=True)
    return Recourse(with_open_ends(problem, found.plans), found.complete)
