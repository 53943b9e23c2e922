"""A clean lender, and the same lender with one flaw planted. Every applicant is synthetic."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

from bot.audit.population import population
from bot.audit.run import audit
from bot.making.from_estimator import from_estimator
from tests.recourse.lenders import linear

SEEDS = range(3)
CLEAN = {"income": 0.1, "debt": -0.1, "savings": 0.05}


def table(seed, size=1200):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.normal(50, 10, size).round(1) for name in CLEAN})
    frame["female"] = random.integers(2, size=size)
    frame["price"] = random.normal(100, 15, size).round(1)
    return frame


def spec(**features):
    up, down = {"step": 1, "up": 60, "scale": 10}, {"step": 1, "down": 60, "scale": 10}
    clean = {
        "income": {"better": "higher", "action": up},
        "debt": {"better": "lower", "action": down},
        "savings": {"better": "higher", "action": up},
        "female": {"protected": True},
    }
    return {"features": clean | features}


def lender(frame, intercept=-2.3, *, weights=None, features=None, **settings):
    """Log-odds in closed form: the clean weights, and any others."""
    weights = CLEAN | (weights or {})
    every = {name: weights.get(name, 0.0) for name in frame}
    return linear(every, intercept, spec(**features or {}) | settings, frame=frame)


def boosted(frame, seed, *, monotone):
    """Fitted to noisy outcomes of the clean lender, and never given the trait."""
    inputs = frame[list(CLEAN)]
    good = inputs @ pd.Series(CLEAN) + np.random.default_rng(seed).logistic(size=len(frame)) > 2.3
    model = HistGradientBoostingClassifier(
        max_iter=40, max_depth=3 if monotone else None, monotonic_cst=[1, -1, 1] if monotone else None
    )
    return from_estimator(model.fit(inputs, good), frame, spec=spec(), good=True)


def taught(frame, lessons, good, **features):
    """A tree that has learnt `good` on `lessons`, with `frame` as its reference."""
    model = DecisionTreeClassifier(min_samples_leaf=3, random_state=0).fit(lessons, good)
    return from_estimator(model, frame, spec={"features": features}, good=True)


def audited(product, *, sample=100, rows=None, groups=()):
    people = population(product, groups=groups)
    return audit(product, people if rows is None else replace(people, rows=rows, groupings=()), sample=sample)
