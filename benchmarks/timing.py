"""Timing side by side, and printing the results as Markdown."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

Case = TypeVar("Case")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Times:
    seconds: Sequence[float]
    results: Sequence[Any]  # What each call returned, for checking its quality.

    @property
    def median(self) -> float:
        return self.percentile(50)

    def percentile(self, percent: float) -> float:
        return float(np.percentile(self.seconds, percent))


def timed(job: Callable[[], Result]) -> tuple[float, Result]:
    start = perf_counter()
    result = job()
    return perf_counter() - start, result


def side_by_side(jobs: Mapping[str, Callable[[Case], Any]], cases: Sequence[Case]) -> dict[str, Times]:
    """Time every job on every case, after a call to warm up. They take turns, so load hits all alike."""
    for job in jobs.values():
        job(cases[0])
    runs: dict[str, list[tuple[float, Any]]] = {name: [] for name in jobs}
    for case in cases:
        for name, job in jobs.items():
            runs[name].append(timed(partial(job, case)))
    return {name: Times(*zip(*calls, strict=True)) for name, calls in runs.items()}


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def speedup(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.1f}x"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as it arrives, since one can take a while."""
    print(f"\n### {title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
