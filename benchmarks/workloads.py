"""Two real data sets by four models, each fitted on 70% of the rows, with the denied among the rest."""

import argparse
import tomllib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from bot.making.from_estimator import from_estimator
from bot.product.features import Applicant
from bot.product.product import Product

DATA_FOLDER = Path(__file__).with_name("data")  # Not in the repository: see docs/performance.md.

# The outcome's column and its good value.
DATA_SETS = {"credit_data": ("status", "good"), "fico_heloc": ("risk_performance", "Good")}
MODELS = {
    "logistic": LogisticRegression(max_iter=1000),
    "boosting": HistGradientBoostingClassifier(max_iter=200, max_depth=5, learning_rate=0.05, random_state=0),
    "forest": RandomForestClassifier(100, max_depth=8, random_state=0),
    "mlp": MLPClassifier((32, 16), random_state=0),
}
TREE_MODELS = ("boosting", "forest")
_HELOC_CODES = {-7: "condition not met", -8: "no usable accounts", -9: "no bureau record"}


@dataclass(frozen=True)
class Options:
    """What every benchmark's `run` takes."""

    data: Path = DATA_FOLDER
    applicants: int = 60  # For each workload.
    data_sets: tuple[str, ...] = tuple(DATA_SETS)
    models: tuple[str, ...] = tuple(MODELS)


@dataclass(frozen=True)
class Workload:
    data_set: str
    model: str
    pipeline: Pipeline  # Its good class is 1.
    train: pd.DataFrame
    test: pd.DataFrame
    spec: dict[str, Any]
    product: Product
    denied: list[Applicant]  # All of those in `test`.

    @property
    def name(self) -> str:
        return f"{self.data_set}, {self.model}"

    def resampled(self, count: int) -> pd.DataFrame:
        """Many different applicants: held-out rows, with a fifth of their cells taken from other rows."""
        random = np.random.default_rng(0)
        rows = random.integers(len(self.test), size=count)
        columns = {}
        for name, column in self.test.items():
            others = random.integers(len(self.test), size=count)
            columns[name] = column.to_numpy()[np.where(random.random(count) < 0.2, others, rows)]
        return pd.DataFrame(columns)


def parse_options() -> Options:
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path, default=DATA_FOLDER, help="the folder that holds the data sets")
    parser.add_argument("--applicants", type=int, default=Options.applicants)
    parser.add_argument("--data-sets", nargs="+", choices=DATA_SETS, default=DATA_SETS)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    given = parser.parse_args()
    return Options(given.data, given.applicants, tuple(given.data_sets), tuple(given.models))


def workloads(options: Options, *, models: tuple[str, ...] = tuple(MODELS)) -> Iterator[Workload]:
    """Those that the options choose, among the models that a benchmark can take."""
    for data_set in options.data_sets:
        yield from (workload(data_set, model, options.data) for model in options.models if model in models)


@cache
def workload(data_set: str, model: str, data: Path = DATA_FOLDER) -> Workload:
    target, good = DATA_SETS[data_set]
    frame = pd.read_csv(data / f"{data_set}.csv")
    outcome = (frame.pop(target) == good).astype(int)
    train, test, train_outcome, _ = train_test_split(frame, outcome, test_size=0.3, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        pipeline = make_pipeline(preprocessing(frame), clone(MODELS[model])).fit(train, train_outcome)
    spec = tomllib.loads((data / f"{data_set}.toml").read_text(encoding="utf-8"))
    if data_set == "fico_heloc":
        _declare_codes(spec, frame)
    product = from_estimator(pipeline, train, spec=spec, good=1)
    denied = test[pipeline.predict_proba(test)[:, 1] < spec["threshold"]]
    applicants = denied.astype(object).where(denied.notna(), None).to_dict("records")
    return Workload(data_set, model, pipeline, train, test, spec, product, applicants)


def preprocessing(frame: pd.DataFrame) -> ColumnTransformer:
    numbers = list(frame.select_dtypes("number"))
    categories = [name for name in frame if name not in numbers]
    scaled = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoded = make_pipeline(SimpleImputer(strategy="most_frequent"), one_hot)
    return ColumnTransformer([("numbers", scaled, numbers), ("categories", encoded, categories)])


def _declare_codes(spec: dict[str, Any], frame: pd.DataFrame) -> None:
    for name, column in frame.select_dtypes("number").items():
        codes = [
            {"value": code, "label": {"en": label}}
            for code, label in _HELOC_CODES.items()
            if (column == code).any()
        ]
        if codes:
            spec["features"].setdefault(name, {})["special"] = codes
