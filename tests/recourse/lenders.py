"""Small synthetic lenders whose every plan can be listed."""

import warnings
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from bot.making.from_estimator import from_estimator
from bot.product.population import reference_approved

NUMBERS = ["income", "loan", "rate", "years", "score", "burden"]
ESTIMATORS = {
    "logistic": LogisticRegression(),
    "binned": LogisticRegression(),
    "tree": DecisionTreeClassifier(max_depth=7, random_state=0),
    "forest": RandomForestClassifier(12, random_state=0),
    "binned forest": RandomForestClassifier(8, max_depth=6, random_state=0),
    "boosting": HistGradientBoostingClassifier(max_iter=30, max_depth=4, random_state=0),
    "mlp": MLPClassifier((12, 6), learning_rate_init=0.02, max_iter=40, random_state=0),
    "tanh": MLPClassifier((8,), activation="tanh", learning_rate_init=0.02, max_iter=40, random_state=0),
    "calibrated": CalibratedClassifierCV(RandomForestClassifier(5, random_state=0), method="isotonic", cv=2),
    "opaque": GaussianNB(),
}
FAMILIES = tuple(ESTIMATORS)
SPEC = {
    "features": {
        "loan": {"role": "loan_amount"},
        "years": {"role": "tenure"},
        "score": {"special": [{"value": 5, "name": "unrated"}]},
        "burden": {"formula": "loan / income"},
    }
}


@cache
def table():
    random, size = np.random.default_rng(0), 900
    frame = pd.DataFrame(
        {
            "income": random.integers(20, 120, size),
            "loan": random.integers(5, 60, size) * 10,
            "rate": random.uniform(0, 1, size).round(2),
            "years": random.integers(1, 12, size),
            "score": random.integers(0, 11, size),
            "job": random.choice(["casual", "fixed", "own"], size),
        }
    )
    frame["burden"] = frame.loan / frame.income
    merit = frame.income / 40 - frame.burden / 3 - 2 * frame.rate + np.sin(frame.years) + frame.score / 4
    good = merit + (frame.job == "fixed") + random.normal(0, 0.7, size) > 0.8
    frame.loc[random.random(size) < 0.1, "rate"] = np.nan
    return frame, good.astype(int)


@cache
def lender(family):
    """A product with no actions yet."""
    frame, good = table()
    if family.startswith("binned"):
        shaping = KBinsDiscretizer(4, strategy="uniform", encode="onehot-dense")
    else:
        shaping = StandardScaler()
    numbers = (
        "passthrough" if family == "boosting" else make_pipeline(SimpleImputer(add_indicator=False), shaping)
    )
    columns = make_column_transformer((numbers, NUMBERS), (OneHotEncoder(sparse_output=False), ["job"]))
    with warnings.catch_warnings(action="ignore"):
        pipeline = make_pipeline(columns, ESTIMATORS[family]).fit(frame, good)
    return from_estimator(pipeline, frame, spec=SPEC, good=1)


def edited(product, features=None, recourse=None, **spec):
    """The product with fields of some features, of the recourse settings or of the spec replaced."""
    changed = tuple(replace(each, **(features or {}).get(each.name, {})) for each in product.schema)
    settings = replace(product.spec.recourse, **(recourse or {}))
    schema = replace(product.schema, features=changed)
    return replace(product, spec=replace(product.spec, schema=schema, recourse=settings, **spec))


def linear(weights, intercept, spec, *, high=100.0, frame=None):
    """A product whose log-odds are known in closed form."""
    if frame is None:
        values = np.random.default_rng(0).uniform(0, high, (200, len(weights)))
        frame = pd.DataFrame(values, columns=list(weights))
    model = LogisticRegression().fit(frame.head(2), [0, 1])
    model.coef_, model.intercept_ = (
        np.array([list(weights.values())], dtype=float),
        np.array([float(intercept)]),
    )
    return from_estimator(model, frame, spec=spec, good=1)


def denied_rows(product, count):
    return list(product.reference[~reference_approved(product)][:count])
