"""The five methods side by side, on the same applicants."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from time import perf_counter

import numpy as np

from bot.arrays import Row
from bot.product.product import Product
from bot.recourse.measures import measure
from bot.recourse.results import Measures, Method, Recourse
from bot.recourse.search import METHODS, find_plans


@dataclass(frozen=True)
class Showing:
    """How one method did. A figure is None where there is nobody to take it over."""

    method: Method
    with_plan: float  # The share of all the applicants.
    of_possible: float | None  # The share of those for whom the exact search has a plan.
    plans: float | None  # This and the measures are means over those with a plan.
    measures: Measures | None
    cost_ratio: float | None  # The median of the first plan's cost over the proved cheapest.
    seconds: float  # The median for one applicant.


def compare(product: Product, rows: Sequence[Row], *, count: int = 3) -> list[Showing]:
    """For one or more denied applicants."""
    runs = {method: _run(product, rows, method, count) for method in METHODS}
    return [_showing(product, rows, *run, runs["exact"][0]) for run in runs.values()]


def _run(product: Product, rows: Sequence[Row], method: Method, count: int) -> tuple[list[Recourse], float]:
    answers, seconds = [], []
    for row in rows:
        start = perf_counter()
        answers.append(find_plans(product, row, count=count, method=method))
        seconds.append(perf_counter() - start)
    return answers, float(np.median(seconds))


def _showing(
    product: Product, rows: Sequence[Row], answers: list[Recourse], seconds: float, exact: list[Recourse]
) -> Showing:
    measured = [measure(product, row, found.plans) for row, found in zip(rows, answers, strict=True)]
    figures = [astuple(each) for each in measured if each]
    possible = [(found, best) for found, best in zip(answers, exact, strict=True) if best.plans]
    ratios = [
        found.plans[0].cost / best.plans[0].cost
        for found, best in possible
        if found.plans
        and best.complete
        and best.plans[0].cost
        and found.plans[0].conditional == best.plans[0].conditional
    ]
    return Showing(
        method=answers[0].method,
        with_plan=len(figures) / len(rows),
        of_possible=_mean([bool(found.plans) for found, _ in possible]),
        plans=_mean([len(found.plans) for found in answers if found.plans]),
        measures=Measures(*np.mean(figures, axis=0).tolist()) if figures else None,
        cost_ratio=float(np.median(ratios)) if ratios else None,
        seconds=seconds,
    )


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None
