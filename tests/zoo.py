"""Small fitted models of every family on one synthetic table, and the products made from them.

Everything is seeded and cached, so treat what comes back as read-only.
"""

import warnings
from functools import cache

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from bot.compiler.compile import compile_model
from bot.models.inputs import Input

INPUTS = (
    Input("income"),
    Input("debt"),
    Input("job", ("fixed", "freelance", "parttime")),
    Input("assets"),  # Sometimes missing.
    Input("late"),  # Whole numbers.
    Input("home", ("owner", "parents", "rent")),  # Sometimes missing.
)
NUMBERS = [given.name for given in INPUTS if not given.categories]
CATEGORIES = [given.name for given in INPUTS if given.categories]

SPEC = """
[features.income]
min = 0
max = 400
action = { step = 10, up = 100, scale = 40 }

[features.debt]
min = 0
action = { step = 5, down = 60, scale = 20 }

[features.late]
min = 0
action = { step = 1, down = 3, scale = 2 }

[features.job]
action = { moves = { parttime = ["fixed"], freelance = ["fixed"] }, cost = 2.0 }
"""


@cache
def _data(count=500):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "income": random.gamma(6, 20, count).round(1),
            "debt": random.gamma(2, 15, count).round(2),
            "job": random.choice(INPUTS[2].categories, count, p=[0.55, 0.25, 0.2]),
            "assets": np.where(random.random(count) < 0.15, np.nan, random.gamma(2, 2000, count).round()),
            "late": random.poisson(1.0, count),
            "home": pd.Series(random.choice(INPUTS[5].categories, count)).mask(random.random(count) < 0.08),
        }
    )
    score = (
        0.025 * (frame.income - 110)
        - 0.04 * (frame.debt - 30)
        + 1.2 * (frame.job == "fixed")
        + 0.0002 * frame.assets.fillna(0)
        - 0.5 * frame.late * (1 + (frame.income < 90))
        + 0.5 * (frame.home == "owner")
    )
    return frame, (score + random.logistic(size=count) * 0.7 > 0).astype(int)


def table():
    return _data()[0].copy()


def outcomes():
    """1 is the good outcome."""
    return _data()[1].copy()


def encode(frame, inputs=INPUTS):
    """A table as rows of numbers, with categories as codes."""
    columns = [
        frame[given.name].astype(object).map({value: code for code, value in enumerate(given.categories)})
        if given.categories
        else frame[given.name]
        for given in inputs
    ]
    return np.column_stack([column.to_numpy(dtype=float) for column in columns])


def rows():
    return encode(table())


def preprocessing():
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    categories = make_pipeline(
        SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore")
    )
    return ColumnTransformer([("numbers", numbers, NUMBERS), ("categories", categories, CATEGORIES)])


def _xgboost():
    from xgboost import XGBClassifier

    return XGBClassifier(n_estimators=25, max_depth=3, enable_categorical=True, n_jobs=1)


def _lightgbm():
    from lightgbm import LGBMClassifier

    return LGBMClassifier(n_estimators=25, num_leaves=8, min_data_per_group=10, n_jobs=1, verbose=-1)


def _boosting(**options):
    return HistGradientBoostingClassifier(max_iter=30, max_depth=4, random_state=0, **options)


_ESTIMATORS = {
    "logistic": LogisticRegression,
    "tree": lambda: DecisionTreeClassifier(max_depth=6, min_samples_leaf=5, random_state=0),
    "forest": lambda: RandomForestClassifier(15, random_state=0),  # Unpruned.
    "extra_trees": lambda: ExtraTreesClassifier(10, max_depth=7, random_state=0),
    "gradient_boosting": lambda: GradientBoostingClassifier(n_estimators=30, random_state=0),
    "boosting": _boosting,
    "mlp": lambda: MLPClassifier((8, 4), solver="lbfgs", alpha=3.0, max_iter=60, random_state=0),
    "sigmoid": lambda: CalibratedClassifierCV(_boosting(), cv=2, ensemble=False),
    "isotonic": lambda: CalibratedClassifierCV(_boosting(), method="isotonic", cv=2, ensemble=False),
    "averaged": lambda: CalibratedClassifierCV(LogisticRegression(), cv=3),
    "opaque": GaussianNB,
}
# These take the table as it is: pandas categories, missing values and all.
_NATIVE = {"native_boosting": _boosting, "xgboost": _xgboost, "lightgbm": _lightgbm}
FAMILIES = (*_ESTIMATORS, *_NATIVE)


def table_for(family):
    """The table in the form that a family's `pipeline` takes."""
    return table().astype(dict.fromkeys(CATEGORIES, "category")) if family in _NATIVE else table()


@cache
def pipeline(family):
    unfitted = (
        _NATIVE[family]() if family in _NATIVE else make_pipeline(preprocessing(), _ESTIMATORS[family]())
    )
    with warnings.catch_warnings(action="ignore"):
        return unfitted.fit(table_for(family), outcomes())


@cache
def model(family):
    """The compiled model, over `rows()`."""
    return compile_model(pipeline(family), INPUTS, rows(), good=1).model


@cache
def product(family):
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from bot.making.from_estimator import from_estimator

    with TemporaryDirectory() as folder:
        spec = Path(folder, "product.toml")
        spec.write_text(SPEC)
        return from_estimator(pipeline(family), table_for(family), spec=spec, good=1)
