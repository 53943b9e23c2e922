"""scikit-learn's own classifiers as plain arrays, scoring their second class."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn import ensemble, linear_model, neural_network, svm, tree
from sklearn.dummy import DummyClassifier

from bot.arrays import Floats
from bot.compiler.columns import UncompilableError, as_float32, encoding_of
from bot.compiler.ensembles import Tree, trees_of
from bot.compiler.trace import Tracer
from bot.compiler.transformers import Columns
from bot.models.encoding import Encoding
from bot.models.linear import Linear
from bot.models.network import Layer, Network
from bot.models.trees import Trees

Plain = Linear | Trees | Network


def _as_given(_estimator: Any, columns: Columns, _tracer: Tracer) -> Columns:
    return columns


class Reader(NamedTuple):
    """How to compile one kind of estimator."""

    family: str
    build: Callable[[Any, Columns, int], Plain]  # From the prepared columns and the number of features.
    prepare: Callable[[Any, Columns, Tracer], Columns] = _as_given  # What it does to its own input.


def _finite_encoding(columns: Columns, features: int) -> Encoding:
    encoding = encoding_of(columns, features)
    # NaN reaches these estimators only for values that the original refuses, and so does the copy.
    return replace(encoding, offsets=np.nan_to_num(encoding.offsets))


def _linear(estimator: Any, columns: Columns, features: int) -> Linear:
    weights = estimator.coef_.toarray() if hasattr(estimator.coef_, "toarray") else estimator.coef_
    intercept = float(np.ravel(estimator.intercept_)[0])
    return Linear(_finite_encoding(columns, features), np.ravel(weights).astype(float), intercept)


def _network(estimator: Any, columns: Columns, features: int) -> Network:
    pairs = zip(estimator.coefs_, estimator.intercepts_, strict=True)
    layers = tuple(Layer(weights.astype(float), bias.astype(float)) for weights, bias in pairs)
    return Network(_finite_encoding(columns, features), layers, estimator.activation)


def _in_float32(estimator: Any, columns: Columns, _tracer: Tracer) -> Columns:
    if getattr(estimator, "is_categorical_", None) is not None:
        raise UncompilableError(f"{type(estimator).__name__} with categorical_features")
    return [column.then(as_float32) for column in columns]


def _tree(fitted: Any, value: Floats) -> Tree:
    left, right = fitted.children_left, fitted.children_right
    return Tree(left, right, fitted.feature, fitted.threshold, fitted.missing_go_to_left, value)


def _forest(estimator: Any, columns: Columns, features: int) -> Trees:
    members = [member.tree_ for member in getattr(estimator, "estimators_", [estimator])]
    trees = [_tree(fitted, fitted.value[:, 0, 1] / len(members)) for fitted in members]
    return trees_of(trees, columns, features, base=0.0, scale="probability")


def _boosting(estimator: Any, columns: Columns, features: int) -> Trees:
    if not isinstance(estimator.init_, DummyClassifier | str):
        raise UncompilableError("gradient boosting that starts from another model")
    # The exponential loss works in half the log-odds.
    factor = 2.0 if estimator.loss == "exponential" else 1.0
    base = factor * float(estimator._raw_predict_init(np.zeros((1, len(columns)), dtype=np.float32))[0, 0])
    members = [member.tree_ for member in estimator.estimators_[:, 0]]
    trees = [_tree(fitted, fitted.value[:, 0, 0] * estimator.learning_rate * factor) for fitted in members]
    return trees_of(trees, columns, features, base=base, scale="log_odds")


def _own_encoder(estimator: Any, columns: Columns, tracer: Tracer) -> Columns:
    return tracer.through(estimator._preprocessor, columns)


def _histogram_tree(predictor: Any) -> Tree:
    nodes = predictor.nodes
    members = {
        node: set_bits(predictor.raw_left_cat_bitsets[nodes["bitset_idx"][node]])
        for node in np.flatnonzero(nodes["is_categorical"]).tolist()
    }
    left = np.where(nodes["is_leaf"], -1, nodes["left"].astype(np.intp))
    split = nodes["feature_idx"], nodes["num_threshold"], nodes["missing_go_to_left"]
    return Tree(left, nodes["right"].astype(np.intp), *split, nodes["value"], members)


def _histogram_boosting(estimator: Any, columns: Columns, features: int) -> Trees:
    trees = [_histogram_tree(predictor) for (predictor,) in estimator._predictors]
    return trees_of(trees, columns, features, base=estimator._baseline_prediction.item(), scale="log_odds")


def set_bits(words: Any) -> list[int]:
    """The members of a set that is held as 32-bit words."""
    return np.flatnonzero(np.unpackbits(np.asarray(words, "<u4").view(np.uint8), bitorder="little")).tolist()


READERS = {
    ensemble.ExtraTreesClassifier: Reader("forest", _forest, _in_float32),
    ensemble.GradientBoostingClassifier: Reader("boosting", _boosting, _in_float32),
    ensemble.HistGradientBoostingClassifier: Reader("boosting", _histogram_boosting, _own_encoder),
    ensemble.RandomForestClassifier: Reader("forest", _forest, _in_float32),
    linear_model.LogisticRegression: Reader("logistic", _linear),
    linear_model.LogisticRegressionCV: Reader("logistic", _linear),
    linear_model.SGDClassifier: Reader("logistic", _linear),
    neural_network.MLPClassifier: Reader("mlp", _network),
    # These two have no probabilities of their own, so they are met only inside a calibration.
    linear_model.RidgeClassifier: Reader("logistic", _linear),
    svm.LinearSVC: Reader("logistic", _linear),
    tree.DecisionTreeClassifier: Reader("tree", _forest, _in_float32),
    tree.ExtraTreeClassifier: Reader("tree", _forest, _in_float32),
}
