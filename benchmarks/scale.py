"""Every job at the usual size and at ten times it, on simulated applicants.

Each runs in a process of its own, on one thread. Times are processor time, and memory is the process's peak.
"""

import os
import subprocess
import sys
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

import bot
from benchmarks.scale_jobs import JOBS
from benchmarks.timing import duration, print_table
from benchmarks.workloads import MODELS, TREE_MODELS, Options, parse_options, preprocessing

_KYUN = ["-c", "from bot.cli import main; main()"]
# A child starts with its parent's peak memory, so a small process stands between the job and this one.
_METER = """import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))"""
_FITTED_ROWS = 5_000
_APPLICANTS = 12
_FILE_ROWS = (1_000, 10_000)


@dataclass(frozen=True)
class Size:
    trees: int = 200
    features: int = 20  # A tenth are categories, and plans may change two in five.
    rows: int = 15_000


def run(options: Options) -> None:
    usual = Size()
    for model in options.models:
        sizes = {"usual": usual, "200 features": replace(usual, features=200)}
        if model in TREE_MODELS:
            sizes["2,000 trees"] = replace(usual, trees=2_000)
        if model == "boosting":
            sizes |= {f"{rows:,} rows": replace(usual, rows=rows) for rows in (150_000, 1_500_000)}
        print_table(
            f"{model}: the median time (and the first call's), then peak memory",
            ["size", "train", "import", "load", *JOBS],
            ([name, *measure(model, size)] for name, size in sizes.items()),
        )
    print_table("kyun explain on the demo", ["rows", "time, and peak memory"], map(_long_file, _FILE_ROWS))


def measure(model: str, size: Size) -> list[str]:
    frame = _simulate(size)
    with TemporaryDirectory() as scratch:
        names = ("table.csv", "product.toml", "model.joblib", "denied.jsonl", "product")
        table, spec, pickle, denied, product = (Path(scratch, name) for name in names)
        frame.to_csv(table, index=False)
        spec.write_text(_spec(frame))
        is_good = frame.pop("repaid")
        pipeline = _fit(model, size, frame[:_FITTED_ROWS], is_good[:_FITTED_ROWS])
        joblib.dump(pipeline, pickle)
        last = frame[-500:]
        last[pipeline.predict_proba(last)[:, 1] < 0.5][:_APPLICANTS].to_json(
            denied, orient="records", lines=True
        )
        common = ["--good", "1", "--spec", spec, "--out", product, "--overwrite"]
        return [
            _command("train", table, "--target", "repaid", "--model", model, *common),
            _command("import", pickle, "--allow-pickle", "--data", table, *common),
            *(_job(job, product, denied) for job in ("load", *JOBS)),
        ]


def _simulate(size: Size) -> pd.DataFrame:
    random = np.random.default_rng(0)
    values = random.normal(size=(size.rows, size.features))
    weights = random.permutation(1 / np.sqrt(np.arange(1, size.features + 1)))
    score = values @ weights + values[:, 0] * values[:, 1] + random.logistic(size=size.rows)
    frame = pd.DataFrame((500 + 100 * values).round().astype(int)).add_prefix("x")
    for name in frame.columns[9::10]:
        frame[name] = pd.cut(frame[name], [-np.inf, 400, 500, 600, np.inf], labels=list("abcd"))
    return frame.join(pd.Series(score > 0, name="repaid").astype(int))


def _spec(frame: pd.DataFrame) -> str:
    movable = [name for position, name in enumerate(frame.columns[:-1]) if position % 5 < 2]
    return "".join(f"features.{name}.action = {{ step = 10, up = 150, scale = 100 }}\n" for name in movable)


def _fit(model: str, size: Size, frame: pd.DataFrame, is_good: pd.Series) -> Any:
    settings = {"boosting": {"max_iter": size.trees}, "forest": {"n_estimators": size.trees}}.get(model, {})
    pipeline = make_pipeline(preprocessing(frame), clone(MODELS[model]).set_params(**settings))
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return pipeline.fit(frame, is_good)


def _long_file(rows: int) -> list[str]:
    demo = bot.load()
    people = pd.DataFrame(map(demo.schema.decode, demo.reference)).sample(rows, replace=True, random_state=0)
    with TemporaryDirectory() as scratch:
        people.to_csv(file := Path(scratch, "people.csv"), index=False)
        return [f"{rows:,}", _command("explain", file, "--jobs", "1", "--out", Path(scratch, "out.jsonl"))]


def _command(*arguments: Path | str) -> str:
    _, seconds, megabytes = _metered(*_KYUN, *arguments)
    return f"{duration(seconds)}, {megabytes:,.0f} MB"


def _job(job: str, product: Path, applicants: Path) -> str:
    lines, _, megabytes = _metered("-m", "benchmarks.scale_jobs", job, product, applicants)
    first, *later = map(float, lines)
    return f"{duration(median(later))} ({duration(first)}), {megabytes:,.0f} MB"


def _metered(*arguments: Path | str) -> tuple[list[str], float, float]:
    """What a Python process printed, its processor time and its peak memory."""
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", _METER, *arguments], env=one_thread, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    *lines, usage = done.stdout.splitlines()
    seconds, megabytes = map(float, usage.split())
    return lines, seconds, megabytes


if __name__ == "__main__":
    run(parse_options())
