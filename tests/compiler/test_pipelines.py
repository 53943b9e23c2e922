"""Pipelines as people build them: each must compile, and score as the original does on rows it never saw."""

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier, early_stopping
from sklearn import ensemble, preprocessing
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, TunedThresholdClassifierCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import LinearSVC
from xgboost import XGBClassifier

from bot.compiler.compile import compile_model, compile_trained
from bot.compiler.survey import survey
from bot.compiler.training import training_encoding
from bot.errors import KyunError
from bot.models.inputs import Input
from bot.models.linear import Linear
from bot.models.opaque import Opaque
from tests import zoo
from tests.zoo import CATEGORIES, INPUTS, NUMBERS

pytestmark = pytest.mark.filterwarnings("ignore")
FITTED = 350


def columns(*numbers, categories=None, **options):
    encoder = categories or OneHotEncoder(handle_unknown="ignore")
    return make_column_transformer((make_pipeline(*numbers), NUMBERS), (encoder, CATEGORIES), **options)


PREPROCESSING = {
    "indicator": lambda: columns(SimpleImputer(add_indicator=True), preprocessing.RobustScaler()),
    "zero_is_missing": lambda: columns(SimpleImputer(), SimpleImputer(missing_values=0), StandardScaler()),
    "clipped": lambda: columns(preprocessing.MinMaxScaler(clip=True), SimpleImputer()),
    "union": lambda: columns(
        make_union(SimpleImputer(), MissingIndicator(features="all")), preprocessing.MaxAbsScaler()
    ),
    "bins": lambda: columns(SimpleImputer(), StandardScaler(), KBinsDiscretizer(4, strategy="uniform")),
    "binarizer": lambda: columns(SimpleImputer(), StandardScaler(), preprocessing.Binarizer()),
    "sparse": lambda: columns(SimpleImputer(), preprocessing.RobustScaler(), sparse_threshold=1.0),
    "infrequent": lambda: columns(
        SimpleImputer(),
        StandardScaler(),
        categories=OneHotEncoder(drop="first", max_categories=3, handle_unknown="infrequent_if_exist"),
    ),
    "ordinal": lambda: columns(
        SimpleImputer(), StandardScaler(), categories=OrdinalEncoder(encoded_missing_value=-1)
    ),
    "target": lambda: columns(SimpleImputer(), StandardScaler(), categories=preprocessing.TargetEncoder()),
    "selected": lambda: make_pipeline(
        zoo.preprocessing(), preprocessing.FunctionTransformer(), SelectKBest(k=5)
    ),
    "number_one_hot": lambda: make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), [4]), ("passthrough", [0])
    ),
    "nested_pandas": lambda: make_pipeline(
        make_column_transformer(
            (OneHotEncoder(sparse_output=False), make_column_selector(dtype_exclude="number")),
            remainder="passthrough",
            verbose_feature_names_out=False,
        ),
        make_column_transformer((SimpleImputer(), ["assets"]), remainder=StandardScaler()),
    ).set_output(transform="pandas"),
}


def forest():
    return ensemble.RandomForestClassifier(5, random_state=0)


def xgboost(**options):
    return XGBClassifier(n_estimators=8, max_depth=3, n_jobs=1, **options)


def lightgbm(**options):
    return LGBMClassifier(n_estimators=8, min_data_per_group=5, n_jobs=1, verbose=-1, **options)


ESTIMATORS = {
    "sgd": lambda: SGDClassifier(loss="log_loss", random_state=0),
    "exponential": lambda: ensemble.GradientBoostingClassifier(loss="exponential", n_estimators=5),
    "search": lambda: GridSearchCV(LogisticRegression(), {"C": [0.1, 1]}, cv=2),
    "calibrated_svm": lambda: CalibratedClassifierCV(LinearSVC(), cv=2),
    "calibrated_forest": lambda: CalibratedClassifierCV(forest(), cv=2),
    "isotonic_forest": lambda: CalibratedClassifierCV(forest(), cv=2, method="isotonic"),
    "calibrated_xgboost": lambda: CalibratedClassifierCV(xgboost(), cv=2, ensemble=False),
    "dart": lambda: xgboost(booster="dart", rate_drop=0.3),
    "zero_as_missing": lambda: lightgbm(zero_as_missing=True),
    "lightgbm_forest": lambda: lightgbm(boosting_type="rf", subsample=0.7, subsample_freq=1),
    **{
        name: lambda name=name: MLPClassifier((4,), activation=name, max_iter=5)
        for name in ("tanh", "logistic", "identity")
    },
}


def fitted(*steps, frame=None):
    frame = zoo.table() if frame is None else frame
    return make_pipeline(*steps).fit(frame[:FITTED], zoo.outcomes()[:FITTED])


def assert_compiles(estimator, frame=None, *, inputs=INPUTS, good=1):
    frame = zoo.table() if frame is None else frame
    compiled = compile_model(estimator, inputs, zoo.rows()[:FITTED], good=good)
    assert compiled.obstacle is None
    expected = estimator.predict_proba(frame)[:, list(estimator.classes_).index(good)]
    np.testing.assert_allclose(compiled.model.probability(zoo.rows()), expected, rtol=0, atol=1e-6)
    return compiled


@pytest.mark.parametrize("estimator", [LogisticRegression, forest, xgboost])
@pytest.mark.parametrize("name", PREPROCESSING)
def test_preprocessing(name, estimator):
    assert_compiles(fitted(PREPROCESSING[name](), estimator()))


@pytest.mark.parametrize("name", ESTIMATORS)
def test_estimators_with_the_first_class_good(name):
    assert_compiles(fitted(zoo.preprocessing(), ESTIMATORS[name]()), good=0)


@pytest.mark.parametrize("family", [family for family in zoo.FAMILIES if family != "opaque"])
def test_the_zoo_compiles(family):
    assert_compiles(zoo.pipeline(family), zoo.table_for(family), good=0)


def test_none_as_a_category_and_words_as_classes():
    frame = zoo.table()
    frame["home"] = pd.Series([None if pd.isna(home) else home for home in frame.home], dtype=object)
    pipeline = make_pipeline(columns(SimpleImputer()), forest())
    assert_compiles(
        pipeline.fit(frame, zoo.outcomes().map({0: "refused", 1: "granted"})), frame, good="granted"
    )


def test_a_bare_array():
    array = zoo.table().to_numpy(dtype=object)
    steps = make_column_transformer((OneHotEncoder(), [2]), (SimpleImputer(), [0, 3]))
    assert_compiles(fitted(steps, forest(), frame=array), array)


def test_lightgbm_with_ordered_categories_spaces_and_early_stopping():
    frame = zoo.table_for("lightgbm").rename(columns={"debt": "debt owed"})
    frame["job"] = frame.job.cat.as_ordered()
    held_out = [(frame[FITTED:], zoo.outcomes()[FITTED:])]
    model = lightgbm(learning_rate=1.5).fit(
        frame[:FITTED], zoo.outcomes()[:FITTED], eval_set=held_out, callbacks=[early_stopping(2)]
    )
    assert model.best_iteration_ < 8
    assert_compiles(model, frame, inputs=(INPUTS[0], Input("debt owed"), *INPUTS[2:]))


def test_xgboost_stops_at_its_best_iteration():
    frame = zoo.table_for("xgboost")
    model = xgboost(enable_categorical=True, learning_rate=1.5, early_stopping_rounds=2)
    model.fit(frame[:FITTED], zoo.outcomes()[:FITTED], eval_set=[(frame[FITTED:], zoo.outcomes()[FITTED:])])
    assert assert_compiles(model, frame).model.nodes.tree_count < model.get_booster().num_boosted_rounds()


def test_a_sigmoid_around_a_frozen_pipeline_stays_linear():
    calibrated = CalibratedClassifierCV(FrozenEstimator(zoo.pipeline("logistic"))).fit(
        zoo.table(), zoo.outcomes()
    )
    assert isinstance(assert_compiles(calibrated).model, Linear)


def test_threshold_wrappers_give_their_cut_off():
    fixed = fitted(zoo.preprocessing(), FixedThresholdClassifier(LogisticRegression(), threshold=0.7))
    assert assert_compiles(fixed, good=0).threshold == pytest.approx(0.3)
    tuned = fitted(zoo.preprocessing(), TunedThresholdClassifierCV(LogisticRegression(), cv=2))
    approved = tuned.predict_proba(zoo.table())[:, 1] >= assert_compiles(tuned).threshold
    assert (approved == tuned.predict(zoo.table())).all()


def test_an_unknown_step_stays_opaque_and_its_categories_are_still_found():
    pipeline = fitted(columns(SimpleImputer(), PCA(2)), LogisticRegression())
    compiled = compile_model(pipeline, INPUTS, zoo.rows(), good=1)
    assert compiled.obstacle == "PCA"
    np.testing.assert_allclose(compiled.model.output(zoo.rows()), pipeline.predict_proba(zoo.table())[:, 1])
    assert survey(pipeline).categories[2] == INPUTS[2].categories


def test_a_copy_that_differs_is_never_served():
    pipeline = fitted(zoo.preprocessing(), LogisticRegression())
    honest = pipeline[-1].predict_proba
    pipeline[-1].predict_proba = lambda table: honest(table) + np.array([1e-5, -1e-5]) * honest(table)[:, 1:]
    compiled = compile_model(pipeline, INPUTS, zoo.rows(), good=1)
    assert isinstance(compiled.model, Opaque)
    assert "differs" in compiled.obstacle


def test_a_missing_value_is_refused_where_the_original_refuses_it():
    steps = make_column_transformer((StandardScaler(), ["income"]), (SimpleImputer(), ["assets"]))
    model = assert_compiles(fitted(steps, LogisticRegression())).model
    assert (model.used, model.refuses_missing) == ((0, 3), (0,))
    with pytest.raises(KyunError, match="missing value"):
        model.output(np.full((1, 6), np.nan))


def test_a_category_that_the_original_refuses_is_named():
    pipeline = fitted(columns(SimpleImputer(), categories=OneHotEncoder()), forest())
    inputs = (*INPUTS[:2], Input("job", (*INPUTS[2].categories, "retired")), *INPUTS[3:])
    with pytest.raises(KyunError, match="'retired' in 'job'"):
        compile_model(pipeline, inputs, zoo.rows(), good=1)


@pytest.mark.parametrize(
    ("estimator", "message"), [(LogisticRegression(), "not been fitted"), (LinearSVC(), "no predict_proba")]
)
def test_what_cannot_score_is_refused(estimator, message):
    with pytest.raises(KyunError, match=message):
        survey(estimator)


@pytest.mark.parametrize(("estimator", "standardise"), [(LogisticRegression, True), (forest, False)])
def test_training_never_takes_a_special_code_as_a_quantity(estimator, standardise):
    def scores(code):
        rows = zoo.rows()
        rows[::7, 1] = code
        encoding = training_encoding(
            (INPUTS[0], Input("debt", special=(code,)), *INPUTS[2:]),
            rows,
            standardise=standardise,
            features=range(6),
        )
        model = estimator().fit(encoding.transform(rows), zoo.outcomes())
        return compile_trained(model, encoding, rows).probability(rows)

    np.testing.assert_allclose(scores(-9.0), scores(999.0), atol=1e-6)


def test_a_wide_sum_is_not_asked_about_each_missing_value(monkeypatch):
    rows = np.random.default_rng(0).normal(size=(80, 60))
    estimator = LogisticRegression().fit(rows, rows[:, 0] > 0)
    calls, predict = [], estimator.predict_proba
    monkeypatch.setattr(estimator, "predict_proba", lambda table: calls.append(table) or predict(table))
    model = compile_model(estimator, [Input(f"x{at}") for at in range(60)], rows, good=True).model
    assert model.refuses_missing == tuple(range(60))
    assert len(calls) < 10
