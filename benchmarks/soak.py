"""Generated applicants on every model family and table, each answer checked against the original model.

`--applicants` is the number for each of 86 lenders and each of their two cut-offs: 60 makes 10,320.
"""

import sys
import warnings
from collections import defaultdict
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.soaking.lenders import lenders
from benchmarks.soaking.trial import Outcome, try_lender
from benchmarks.timing import duration, print_table
from benchmarks.workloads import Options, parse_options

_CUT_OFFS = 2
_HEADER = ["applicants", "refused", "denied", "plans", "proved", "faults", "median", "95%", "slowest"]


def run(options: Options) -> None:
    by_table, by_family = defaultdict(list), defaultdict(list)
    with threadpool_limits(1), warnings.catch_warnings(action="error", category=RuntimeWarning):
        for seed, (table, family, make) in enumerate(lenders(options.data)):
            lender, random = make(), Random(seed)
            for _ in range(_CUT_OFFS):
                outcomes = try_lender(lender.with_random_terms(random), options.applicants, random)
                by_table[table] += outcomes
                by_family[family] += outcomes
                for outcome in outcomes:
                    for fault in outcome.faults:
                        print(f"{table}, {family}: {fault}\n    {outcome.case}", file=sys.stderr)
    everyone = [outcome for outcomes in by_table.values() for outcome in outcomes]
    for kind, groups in (("model", by_family), ("table", by_table | {"all": everyone})):
        rows = ([name, *_summary(outcomes)] for name, outcomes in groups.items())
        print_table(f"Generated applicants by {kind}, with processor time for each", [kind, *_HEADER], rows)
    if any(outcome.faults for outcome in everyone):
        sys.exit("The soak run found faults.")


def _summary(outcomes: list[Outcome]) -> list[str]:
    answers = [outcome.answer for outcome in outcomes if outcome.answer]
    denied = [answer for answer in answers if not answer["approved"]]
    counts = (len(outcomes), len(outcomes) - len(answers), len(denied), sum(len(o.plans) for o in outcomes))
    proved = sum(answer["recourse"]["complete"] for answer in denied) / max(len(denied), 1)
    return [
        *(f"{count:,}" for count in counts),
        f"{proved:.1%}",
        str(sum(len(outcome.faults) for outcome in outcomes)),
        *map(duration, np.percentile([outcome.seconds for outcome in outcomes], [50, 95, 100])),
    ]


if __name__ == "__main__":
    run(parse_options())
