"""The rate of `kyun explain` against `shap`, `lime` and `dice-ml` run in turn, on one core each.

Ours is the whole command: starting up, reading the file, and writing each narrative. The peers' times
leave out their imports and set-up.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.attribution import BASELINE_ROWS
from benchmarks.attribution_peers import encoded, lime_explainer, shap_explainer
from benchmarks.recourse_peers import Dice
from benchmarks.timing import duration, print_table, side_by_side, speedup, timed
from benchmarks.workloads import Options, Workload, parse_options, workloads
from bot.product.features import Applicant
from bot.product.store import save

ROWS = 600  # The applicants are repeated up to this, so that starting up is a fair share of a batch.


def run(options: Options) -> None:
    print_table(
        "A batch of denied applicants on one core: mean time for each",
        [
            "workload",
            "kyun explain",
            "the peers in turn",
            "ratio",
            "dice-ml hangs, left out",
            "kyun, all cores",
        ],
        (_compare(workload, options) for workload in workloads(options, models=("boosting",))),
    )


def _compare(workload: Workload, options: Options) -> list[object]:
    denied = workload.denied[: options.applicants]
    with threadpool_limits(1):
        peers = side_by_side({"peers": _in_turn(workload)}, denied)["peers"]
    finished = [
        (applicant, seconds)
        for applicant, seconds, plans in zip(denied, peers.seconds, peers.results, strict=True)
        if plans is not None
    ]
    theirs = sum(seconds for _, seconds in finished) / len(finished)
    ours, pooled = (_each(workload, [applicant for applicant, _ in finished], jobs) for jobs in (1, 0))
    hangs = len(denied) - len(finished)
    return [workload.name, duration(ours), duration(theirs), speedup(ours, theirs), hangs, duration(pooled)]


def _in_turn(workload: Workload) -> Callable[[Applicant], object]:
    shap = shap_explainer(workload, workload.train[:BASELINE_ROWS])
    lime, dice = lime_explainer(workload), Dice(workload)

    def explain(applicant: Applicant) -> object:
        shap(encoded(workload, pd.DataFrame([applicant])))
        lime(applicant)
        return dice.prepared(applicant)()

    return explain


def _each(workload: Workload, applicants: list[Applicant], jobs: int) -> float:
    count = max(ROWS // len(applicants), 1) * len(applicants)
    lines = "".join(f"{json.dumps(applicant)}\n" for applicant in islice(cycle(applicants), count))
    with TemporaryDirectory() as folder:
        product = Path(folder) / "product"
        save(workload.product, product)
        command = [sys.executable, "-c", "from bot.cli import main; main()", "explain", "-"]
        command += ["--product", str(product), "--format", "json", "--jobs", str(jobs)]
        seconds, _ = timed(
            lambda: subprocess.run(command, input=lines.encode(), stdout=subprocess.DEVNULL, check=True)
        )
    return seconds / count


if __name__ == "__main__":
    run(parse_options())
