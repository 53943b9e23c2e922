"""The published counterfactual methods. Their plans are approved, but none is proved the cheapest."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from bot.recourse.methods import dice, face, projection, wachter
from bot.recourse.methods.merit import Merit
from bot.recourse.methods.relaxed import Box, relax
from bot.recourse.methods.survey import narrowed
from bot.recourse.problem import Problem
from bot.recourse.results import Method, Plan, Recourse

Search = Callable[[Box, Merit, int], list[Plan]]

_SEARCHES: Mapping[Method, Search] = {
    "projection": projection.search,
    "wachter": wachter.search,
    "dice": dice.search,
    "face": face.search,
}


def solve_by(method: Method, problem: Problem, count: int) -> Recourse:
    """Plans for a denied applicant, cheapest first. Assumed effects count only if nothing else is found."""
    plans = _plans(_SEARCHES[method], problem, count)
    if not plans and (hopeful := replace(problem, assumed=True)).assuming:
        plans = _plans(_SEARCHES[method], hopeful, count)
    return Recourse(sorted(plans, key=lambda plan: (plan.conditional, plan.cost)), False, method)


def _plans(search: Search, problem: Problem, count: int) -> list[Plan]:
    if not (box := relax(problem)):
        return []
    merit = Merit(problem)
    return search(narrowed(box, merit), merit, count)
