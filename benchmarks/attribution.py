"""SHAP and LIME beside `shap`, `woodelf-explainer` and `lime`, and how often the cross-check agrees."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

import bot
from benchmarks.attribution_peers import encoded, lime_explainer, shap_explainer, woodelf_explainer
from benchmarks.timing import duration, print_table, side_by_side, speedup, timed
from benchmarks.workloads import TREE_MODELS, Options, Workload, parse_options, workloads
from bot.attribution.cross_check import cross_check
from bot.attribution.lime import lime_weights
from bot.attribution.shap import shap_values
from bot.product.product import Product

BASELINE_ROWS = 100
BATCH = 20_000
SEEDS = range(5)


def run(options: Options) -> None:
    trees, every = list(workloads(options, models=TREE_MODELS)), list(workloads(options))
    print_table(
        f"Exact SHAP for one applicant, against {BASELINE_ROWS} baseline rows",
        ["workload", "Kyun", "shap", "speed-up", "Kyun's preparation", "shap's preparation"],
        (_one_applicant(workload, options) for workload in trees),
    )
    print_table(
        f"Exact SHAP for {BATCH:,} applicants, against {BASELINE_ROWS} baseline rows, with preparation",
        ["workload", "Kyun", "woodelf", "speed-up"],
        map(_many_applicants, trees),
    )
    print_table(
        "LIME at its defaults (each pair is Kyun, then lime)",
        ["workload", "Kyun", "lime", "speed-up", "same top three over five seeds", "R² (held out, fitted)"],
        (_lime(workload, options) for workload in every),
    )
    print_table(
        "SHAP against the whole reference, and the cross-check",
        ["workload", "preparation", "SHAP", "exact", "agree", "signs", "ranks", "poor fit"],
        (_as_served(workload, options) for workload in every),
    )


def _unprepared(product: Product, *, baseline_rows: int | None = None) -> Product:
    """A copy that has cached nothing, neither in itself nor in its model."""
    return replace(product, model=replace(product.model), reference=product.reference[:baseline_rows])


def _one_applicant(workload: Workload, options: Options) -> list[str]:
    applicants = workload.denied[: options.applicants]
    product = _unprepared(workload.product, baseline_rows=BASELINE_ROWS)
    rows = encoded(workload, pd.DataFrame(applicants))
    # Imports are no part of either's preparation.
    bot.shap_values(workload.product, applicants[0])
    shap_explainer(workload, workload.train[:BASELINE_ROWS])
    our_preparation, _ = timed(lambda: bot.shap_values(product, applicants[0]))
    their_preparation, peer = timed(lambda: shap_explainer(workload, workload.train[:BASELINE_ROWS]))
    ours, theirs = side_by_side(
        {"kyun": lambda i: bot.shap_values(product, applicants[i]), "shap": lambda i: peer(rows[i : i + 1])},
        range(len(applicants)),
    ).values()
    preparations = duration(our_preparation), duration(their_preparation)
    return [workload.name, *_compared(ours.median, theirs.median), *preparations]


def _many_applicants(workload: Workload) -> list[str]:
    frame, baseline = workload.resampled(BATCH), workload.train[:BASELINE_ROWS]
    rows = encoded(workload, frame)
    woodelf_explainer(workload, baseline)
    ours, _ = timed(lambda: bot.shap_table(_unprepared(workload.product, baseline_rows=BASELINE_ROWS), frame))
    theirs, _ = timed(lambda: woodelf_explainer(workload, baseline)(rows))
    return [workload.name, *_compared(ours, theirs)]


def _lime(workload: Workload, options: Options) -> list[str]:
    applicants, peer = workload.denied[: options.applicants], lime_explainer(workload)
    # The peer's generator runs on, so each call is a new draw.
    ours, theirs = side_by_side(
        {
            "kyun": lambda case: bot.lime_weights(workload.product, case[0], seed=case[1]),
            "lime": lambda case: peer(case[0]),
        },
        [(applicant, seed) for applicant in applicants for seed in SEEDS],
    ).values()
    their_weights, their_fits = zip(*theirs.results, strict=True)
    steady = _steady_share(result.weights for result in ours.results), _steady_share(their_weights)
    fits = np.median([result.fidelity for result in ours.results]), np.median(their_fits)
    quality = "{:.0%}, {:.0%}".format(*steady), "{:.2f}, {:.2f}".format(*fits)
    return [workload.name, *_compared(ours.median, theirs.median), *quality]


def _steady_share(runs: Iterable[Mapping[str, float]]) -> float:
    tops = [frozenset(sorted(run, key=lambda name: -abs(run[name]))[:3]) for run in runs]
    return float(np.mean([len(set(tops[i : i + len(SEEDS)])) == 1 for i in range(0, len(tops), len(SEEDS))]))


def _as_served(workload: Workload, options: Options) -> list[str]:
    product = _unprepared(workload.product)
    rows = [product.schema.encode(applicant) for applicant in workload.denied[: options.applicants]]
    preparation, _ = timed(lambda: shap_values(product, rows[0]))
    times = side_by_side({"shap": lambda row: shap_values(product, row)}, rows)["shap"]
    verdicts = Counter(
        cross_check(product, row, shap, lime_weights(product, row)).verdict
        for row, shap in zip(rows, times.results, strict=True)
    )
    counts = [sum(shap.exact for shap in times.results)]
    counts += [verdicts[verdict] for verdict in ("agree", "signs", "ranks", "poor_fit")]
    shares = [f"{count / len(rows):.0%}" for count in counts]
    return [workload.name, duration(preparation), duration(times.median), *shares]


def _compared(ours: float, theirs: float) -> list[str]:
    return [duration(ours), duration(theirs), speedup(ours, theirs)]


if __name__ == "__main__":
    run(parse_options())
