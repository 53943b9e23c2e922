"""Fitting each family of model so that it is monotone wherever the spec says which way is better."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from bot.arrays import Floats, Ints, Mask, Rows
from bot.compiler.compile import compile_trained
from bot.compiler.training import training_encoding
from bot.errors import KyunError
from bot.making.layout import Layout
from bot.models.base import Model
from bot.product.sections import nearest

Settings = Mapping[str, Any]

_SIGNS = {"higher": 1, "lower": -1, None: 0}
_NETWORK_STEPS = 2500
_NETWORK_EPOCHS = 40


def fit(family: str, layout: Layout, rows: Rows, good: Mask, *, reads: set[str], settings: Settings) -> Model:
    if family not in FAMILIES:
        raise KyunError(f"There is no model {family!r}.{nearest(family, list(FAMILIES))}")
    schema = layout.spec.schema
    read = [position for position, name in enumerate(schema.names) if name in reads]
    encoding = training_encoding(layout.inputs, rows, standardise=family != "boosting", features=read)
    signs = np.array([_SIGNS[feature.better] for feature in schema])[encoding.source] * (encoding.slope > 0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        estimator = FAMILIES[family](encoding.transform(rows), good, signs, settings)
    return compile_trained(estimator, encoding, rows)


def _leaf_rows(good: Mask) -> int:
    return int(np.clip(len(good) // 50, 5, 50))


def _boosting(columns: Floats, good: Mask, signs: Ints, settings: Settings) -> Any:
    defaults = {
        "max_iter": int(np.clip(len(good) // 10, 60, 200)),
        "learning_rate": 0.05,
        "max_depth": 3 if len(good) < 2000 else 4,
        "min_samples_leaf": _leaf_rows(good),
        "l2_regularization": 1.0,
        "early_stopping": False,
        "random_state": 0,
    }
    return HistGradientBoostingClassifier(monotonic_cst=signs, **{**defaults, **settings}).fit(columns, good)


def _forest(columns: Floats, good: Mask, signs: Ints, settings: Settings) -> Any:
    defaults = {"max_depth": 8, "min_samples_leaf": _leaf_rows(good) // 2, "random_state": 0}
    return RandomForestClassifier(monotonic_cst=signs, **{**defaults, **settings}).fit(columns, good)


def _logistic(columns: Floats, good: Mask, signs: Ints, settings: Settings) -> Any:
    """A column whose weight points the wrong way is silenced, and the rest are fitted again."""
    while True:
        estimator = LogisticRegression(**{"max_iter": 1000, **settings}).fit(columns, good)
        agreement = estimator.coef_[0] * signs
        if agreement.min() >= 0:
            return estimator
        worst = agreement.argmin()
        columns[:, worst] = 0


def _network(columns: Floats, good: Mask, signs: Ints, settings: Settings) -> Any:
    """Weights are put back on their side of zero as it learns, so no path can turn a column round."""
    defaults = {
        "hidden_layer_sizes": (16, 8),
        "activation": "tanh",
        "alpha": min(1.0, 1000 / len(good)),
        "batch_size": 64,
        "learning_rate_init": 0.003,
        "random_state": 0,
    }
    estimator = MLPClassifier(**{**defaults, **settings})
    batches = np.array_split(np.arange(len(good)), max(1, len(good) // 256))
    order = np.random.default_rng(0)
    for _ in range(min(_NETWORK_EPOCHS, max(1, _NETWORK_STEPS // len(batches)))):
        shuffled = order.permutation(len(good))
        for batch in batches:
            estimator.partial_fit(columns[shuffled[batch]], good[shuffled[batch]], classes=[False, True])
            first, *later = estimator.coefs_
            first[first * signs[:, np.newaxis] < 0] = 0
            for weights in later if signs.any() else ():
                np.abs(weights, out=weights)
    return estimator


FAMILIES: dict[str, Callable[[Floats, Mask, Ints, Settings], Any]] = {
    "logistic": _logistic,
    "boosting": _boosting,
    "forest": _forest,
    "mlp": _network,
}
