"""For someone with no plan: what blocks the way, and the nearest thing that would work."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bot.arrays import Row
from bot.product.decision import decide
from bot.product.product import Product
from bot.recourse.exact import BUDGET, Budget
from bot.recourse.open_ends import with_open_ends
from bot.recourse.problem import Problem, pose
from bot.recourse.ranges import Ranges
from bot.recourse.results import NO_CONSTRAINTS, Constraints, Obstacle, Plan, WayOut
from bot.recourse.search import solve

_MORE_CHANGES = 2
_STRETCH = 3.0
_MOST_LIFTED_SINGLY = 6
_BUDGET_EACH = BUDGET / 20


def way_out(product: Product, row: Row, constraints: Constraints = NO_CONSTRAINTS) -> WayOut:
    """Loosens one thing at a time, the mildest first, and stops at the first that gives an approved plan."""
    problem = pose(product, row, constraints)
    rules = _unmendable_rules(replace(problem, constraints=NO_CONSTRAINTS))
    proved = True
    for obstacle, loosened in _loosenings(problem):
        found = [solve(each, 1, Budget(_BUDGET_EACH)) for each in loosened]
        proved &= all(each.complete for each in found)
        if plans := [plan for each in found for plan in each.plans]:
            plan = min(plans, key=lambda plan: (plan.conditional, plan.cost))
            if obstacle == "realism":
                return WayOut(obstacle, tuple(plan.actions), proved=proved)
            (plan,) = with_open_ends(problem, [plan])
            return WayOut(obstacle, _in_the_way(problem, obstacle, plan), rules, plan, proved)
    if rules:
        features = dict.fromkeys(rule.feature for rule in product.spec.rules if rule.name in rules)
        return WayOut("rule", tuple(features), rules)
    return WayOut("score", proved=proved)


def _loosenings(problem: Problem) -> Iterator[tuple[Obstacle, list[Problem]]]:
    settings, constraints = problem.settings, problem.constraints
    named = sorted({*constraints.locked, *constraints.limits})
    free = replace(problem, constraints=NO_CONSTRAINTS)
    if 1 < len(named) <= _MOST_LIFTED_SINGLY:
        yield "lock", [replace(problem, constraints=_without(constraints, name)) for name in named]
    if named:
        yield "lock", [free]
    more = replace(settings, max_changes=settings.max_changes + _MORE_CHANGES)
    yield "changes", [replace(problem, settings=more)]
    yield "reach", [replace(problem, stretch=_STRETCH)]
    if settings.margin:
        yield "margin", [replace(problem, settings=replace(settings, margin=0.0))]
    yield "reach", [replace(problem, settings=more, stretch=_STRETCH)]
    if named:
        yield "lock", [replace(free, settings=more, stretch=_STRETCH)]
    if settings.plausible or settings.require:
        yield "realism", [replace(free, settings=replace(settings, margin=0.0, plausible=False, require={}))]


def _without(constraints: Constraints, name: str) -> Constraints:
    limits = {other: limit for other, limit in constraints.limits.items() if other != name}
    return Constraints(constraints.locked - {name}, limits)


def _unmendable_rules(problem: Problem) -> tuple[str, ...]:
    """The rules that are broken now and stay so under all the allowed moves together."""
    product, hopeful = problem.product, replace(problem, assumed=True)
    ranges = Ranges(product, problem.row, hopeful.moves.columns, hopeful.effects)
    low, high = ranges.whole(*hopeful.moves.extent)
    failed = decide(product, problem.row).failed_rules
    rules = [rule for rule in product.spec.rules if rule.name in failed]
    return tuple(rule.name for rule in rules if ranges.rule(rule, low, high)[0].all())


def _in_the_way(problem: Problem, obstacle: Obstacle, plan: Plan) -> tuple[str, ...]:
    """The features for which the plan needs what was loosened."""
    schema = problem.product.schema
    after = schema.with_changes(problem.row, plan.changes)
    if obstacle == "lock":
        fences = problem.fences.items()
        return tuple(schema.names[at] for at, (low, high) in sorted(fences) if not low <= after[at] <= high)
    if obstacle == "reach":
        low, high = problem.moves.extent
        beyond = [schema.names[at] for at in np.flatnonzero((after < low) | (after > high))]
        return tuple(name for name in beyond if name in plan.actions)
    return tuple(plan.actions)
