"""Proved plans beside `treecf` and `dice-ml`, and what the demo's denied applicants are offered."""

from collections.abc import Sequence
from functools import partial

import numpy as np

import bot
from benchmarks.recourse_peers import CANNOT_TAKE, PATIENCE, Dice, Treecf
from benchmarks.timing import Times, duration, print_table, side_by_side, speedup
from benchmarks.workloads import TREE_MODELS, Options, Workload, parse_options, workloads
from bot.product.features import Applicant, Value
from bot.product.population import reference_approved
from bot.recourse.advice import advise, quickest
from bot.recourse.offer import most_today
from bot.recourse.problem import pose
from bot.recourse.reach import reach
from bot.recourse.results import NO_CONSTRAINTS
from bot.recourse.way_out import way_out

_MOST_ALONE = 1000


def run(options: Options) -> None:
    print_table(
        f"Three plans, for up to {_MOST_ALONE:,} denied applicants",
        ["workload", "applicants", "median", "99th percentile", "proved", "proved within 1 s", "have a plan"],
        map(_alone, workloads(options)),
    )
    print_table(
        "Beside treecf's exact search (medians)",
        ["workload", "one plan", "treecf", "speed-up", "three plans", "treecf", "speed-up"],
        (_beside_treecf(workload, options) for workload in workloads(options, models=TREE_MODELS)),
    )
    print_table(
        "Three plans beside dice-ml's random method (medians)",
        ["workload", "Kyun", "dice-ml", "speed-up", f"hung for {PATIENCE:g} s", "first plans compared",
         "Kyun's costlier", "dice-ml's cost over Kyun's"],
        (_beside_dice(workload, options) for workload in workloads(options)),
    )  # fmt: skip
    for peer, constraints in CANNOT_TAKE.items():
        print(f"\n{peer} cannot take {constraints}.")
    _demo()


def _proved(times: Times) -> list[str]:
    proved = np.array([found.complete for found in times.results])
    return [f"{proved.mean():.1%}", f"{(proved & (np.array(times.seconds) < 1)).mean():.1%}"]


def _alone(workload: Workload) -> list[object]:
    applicants = workload.denied[:_MOST_ALONE]
    (times,) = side_by_side({"Kyun": partial(bot.find_plans, workload.product)}, applicants).values()
    have_plan = np.mean([bool(found.plans) for found in times.results])
    spread = [duration(times.median), duration(times.percentile(99))]
    return [workload.name, len(applicants), *spread, *_proved(times), f"{have_plan:.1%}"]


def _pair(ours: Times, theirs: Times) -> list[str]:
    return [duration(ours.median), duration(theirs.median), speedup(ours.median, theirs.median)]


def _beside_treecf(workload: Workload, options: Options) -> list[object]:
    cases = [(applicant, Treecf(workload, applicant)) for applicant in workload.denied[: options.applicants]]
    ours_one, theirs_one, ours_three, theirs_three = side_by_side(
        {
            "Kyun, one": lambda case: bot.find_plans(workload.product, case[0], count=1),
            "treecf, one": lambda case: case[1].one(),
            "Kyun, three": lambda case: bot.find_plans(workload.product, case[0], count=3),
            "treecf, three": lambda case: case[1].three(),
        },
        cases,
    ).values()
    return [workload.name, *_pair(ours_one, theirs_one), *_pair(ours_three, theirs_three)]


def _beside_dice(workload: Workload, options: Options) -> list[object]:
    dice, applicants = Dice(workload), workload.denied[: options.applicants]
    ours, theirs = side_by_side(
        {"Kyun": lambda case: bot.find_plans(workload.product, case[0]), "dice-ml": lambda case: case[1]()},
        [(applicant, dice.prepared(applicant)) for applicant in applicants],
    ).values()
    ratios = []
    for applicant, found, plans in zip(applicants, ours.results, theirs.results, strict=True):
        if costs := _costs_within_actions(workload, applicant, plans or []):
            ratios.append(min(costs) / found.plans[0].cost if found.plans else 0.0)
    hung, costlier = sum(plans is None for plans in theirs.results), sum(ratio < 1 - 1e-9 for ratio in ratios)
    return [workload.name, *_pair(ours, theirs), hung, len(ratios), costlier, f"{np.median(ratios):.2f}x"]


def _costs_within_actions(
    workload: Workload, applicant: Applicant, plans: Sequence[dict[str, Value]]
) -> list[float]:
    """The costs of those of a peer's plans that, at the nearest allowed values, are plans by our terms."""
    schema = workload.product.schema
    problem = pose(workload.product, schema.encode(applicant), NO_CONSTRAINTS)
    rows = np.tile(problem.row, (len(plans), 1))
    for row, changes in zip(rows, plans, strict=True):
        for name, value in changes.items():
            row[schema.index(name)] = schema[name].codes.get(value, value)
    moved = problem.moves.snap(rows)
    return problem.moves.price(moved[problem.passes(moved)])[0].tolist()


def _demo() -> None:
    demo = bot.load()
    rows = list(demo.reference[~reference_approved(demo)][:_MOST_ALONE])
    jobs = {
        "three plans": lambda row: bot.find_plans(demo, demo.schema.decode(row)),
        "the chat's options": partial(advise, demo),
        "the quickest plans": partial(quickest, demo),
        "the most today": partial(most_today, demo),
        "how far income must move": lambda row: reach(demo, row, "monthly_income"),
    }
    times = side_by_side(jobs, rows)
    advice = list(zip(rows, times["the chat's options"].results, strict=True))
    times |= side_by_side(
        {"a way out": partial(way_out, demo)}, [row for row, found in advice if not found.plans]
    )
    print_table(
        f"The demo, for {len(rows):,} denied applicants",
        ["job", "median", "95th percentile", "99th percentile"],
        ([job, *(duration(each.percentile(at)) for at in (50, 95, 99))] for job, each in times.items()),
    )
    column = demo.schema.index("loan_amount")
    kept = [
        max((plan.changes.get("loan_amount", row[column]) / row[column] for plan in found.plans), default=0.0)
        for row, found in advice
    ]
    shares = [
        np.mean([bool(found.plans) for _, found in advice]),
        np.mean(np.array(kept) >= 0.5),
        np.mean([any(plan.months == 0 for plan in found.plans) for _, found in advice]),
        sum(out.plan is not None for out in times["a way out"].results) / len(rows),
    ]
    print_table(
        "The demo's denied applicants",
        ["proved", "proved within 1 s", "have a plan", "have one that keeps half the amount",
         "have one that works today", "have no plan but a way out"],
        [[*_proved(times["three plans"]), *(f"{share:.1%}" for share in shares)]],
    )  # fmt: skip


if __name__ == "__main__":
    run(parse_options())
