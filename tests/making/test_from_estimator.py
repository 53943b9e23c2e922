from functools import cache, partial

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from bot.errors import KyunError
from bot.making.from_estimator import from_estimator
from bot.making.outcome import good_class
from bot.making.review import concerns
from bot.product.decision import decide
from bot.product.frames import encode_frame
from bot.product.store import save
from tests.making.tables import applications

FRAME = applications()
NUMBERS = ["loan_to_income", "Monthly Income", "loan_amount", "late_payments"]


@cache
def pipeline():
    encode = make_column_transformer((StandardScaler(), NUMBERS), (OneHotEncoder(), ["Gender", "job_type"]))
    return make_pipeline(encode, LogisticRegression()).fit(FRAME.drop(columns="status"), FRAME["status"])


def test_every_row_is_kept_in_order_and_decided_as_the_model_decides():
    product = from_estimator(pipeline(), FRAME)
    assert product.schema.names == tuple(name for name in FRAME if name in (*NUMBERS, "Gender", "job_type"))
    rows = np.array([product.schema.encode(applicant) for applicant in FRAME.to_dict("records")])
    np.testing.assert_array_equal(rows, product.reference)
    np.testing.assert_allclose(
        product.model.probability(rows), pipeline().predict_proba(FRAME)[:, 0], atol=1e-9
    )


def test_a_protected_trait_is_marked_and_reported():
    product = from_estimator(pipeline(), FRAME, spec="")
    assert product.schema["Gender"].protected
    assert any("PROTECTED TRAITS: Gender" in line for line in concerns(product))
    assert product.spec.standing == "estimate"


def test_a_ratio_follows_its_columns_in_plans():
    effects = from_estimator(pipeline(), FRAME).spec.effects
    halved = next(effect for effect in effects if effect.cause == "loan_amount")
    before = {"loan_amount": np.array(4.0), "loan_to_income": np.array(0.6)}
    assert halved.apply(before | {"loan_amount": np.array(2.0)}, before) == pytest.approx(0.3)


def test_a_category_that_only_the_model_knows_is_accepted():
    product = from_estimator(pipeline(), FRAME[FRAME["job_type"] == "fixed"], spec={})
    applicant = FRAME.iloc[0].to_dict() | {"job_type": "contract"}
    expected = pipeline().predict_proba(FRAME[:1].assign(job_type="contract"))[0, 0]
    assert decide(product, product.schema.encode(applicant)).probability == pytest.approx(expected)


def test_a_missing_value_is_refused_by_name_where_the_model_has_no_use_for_one():
    schema = from_estimator(pipeline(), FRAME, spec={}).schema
    with pytest.raises(KyunError, match="'loan_amount' is missing"):
        schema.encode(FRAME.iloc[0].to_dict() | {"loan_amount": None})


def test_a_code_outside_the_declared_range_is_not_refused():
    product = from_estimator(pipeline(), FRAME, spec="features.late_payments = { min = 0, max = 20 }")
    assert product.schema["late_payments"].codes == {98: 98}


def test_a_spec_is_a_path_text_or_mapping(tmp_path):
    path = tmp_path / "spec.toml"
    path.write_text("threshold = 0.25")
    for spec in (path, str(path), "threshold = 0.25", {"threshold": np.float32(0.25)}):
        assert from_estimator(pipeline(), FRAME, spec=spec).spec.threshold == 0.25
    with pytest.raises(KyunError, match="no file"):
        from_estimator(pipeline(), FRAME, spec=str(tmp_path / "absent.toml"))


def test_a_formula_that_contradicts_the_table_is_refused():
    with pytest.raises(KyunError, match=r"features\.loan_to_income\.formula"):
        from_estimator(
            pipeline(), FRAME, spec='features.loan_to_income.formula = "loan_amount / `Monthly Income`"'
        )


def test_a_model_fitted_on_a_bare_array():
    model = LogisticRegression().fit(FRAME[["x7", "age"]].to_numpy(), FRAME["status"])
    assert from_estimator(model, FRAME[["x7", "age"]]).schema.names == ("x7", "age")
    with pytest.raises(KyunError, match="2 unnamed columns"):
        from_estimator(model, FRAME)


def test_a_table_without_a_column_that_the_model_reads():
    with pytest.raises(KyunError, match=r"lacks 'loan_amount'.*'loan_amt'"):
        from_estimator(pipeline(), FRAME.rename(columns={"loan_amount": "loan_amt"}))


@pytest.mark.parametrize(
    ("classes", "good", "expected"),
    [
        (("bad", "good"), None, "good"),
        (("Charged Off", "Fully Paid"), None, "Fully Paid"),
        (("bad", "good"), 0, "bad"),
        (("N", "Y"), "y", "Y"),
        (("N", "Y"), 0, "N"),
        ((0, 1), "0", 0),
        ((1, 2), 1, 1),
        ((0.0, 1.0), "1", 1.0),
        ((False, True), 1, True),
        (("delinquent", "no"), 0, "delinquent"),
    ],
)
def test_the_good_class(classes, good, expected):
    assert good_class(classes, good) == expected


@pytest.mark.parametrize("classes", [(0, 1), ("no", "yes"), (False, True), ("default", "not default")])
def test_the_good_class_is_never_guessed(classes):
    with pytest.raises(KyunError, match="--good"):
        good_class(classes, None)


def test_a_column_that_only_a_comment_names_is_never_read():
    dated = FRAME.assign(date=np.datetime64("2026-01-01"))
    assert "date" not in from_estimator(pipeline(), dated, spec="# Up to date.\n").schema.names


def test_a_lender_who_lets_plans_change_a_likely_protected_trait_is_warned():
    product = from_estimator(pipeline(), FRAME, spec='features.Gender.action.moves.F = ["M"]')
    assert any("looks like a protected trait" in line for line in concerns(product))


@pytest.mark.parametrize("ensemble", [partial(VotingClassifier, voting="soft"), StackingClassifier])
def test_an_ensemble_of_pipelines_knows_their_categories_and_keeps_no_dropped_column(ensemble):
    fitted = ensemble([("a", pipeline()), ("b", pipeline())]).fit(
        FRAME.drop(columns="status"), FRAME["status"]
    )
    product = from_estimator(fitted, FRAME[FRAME["job_type"] == "fixed"])
    assert set(product.schema.names) == {*NUMBERS, "Gender", "job_type"}
    unseen = FRAME[FRAME["job_type"] == "contract"].head(1)
    expected = fitted.predict_proba(unseen.drop(columns="status"))[0, 0]
    assert decide(product, product.schema.encode(unseen.iloc[0])).probability == pytest.approx(expected)


def test_numbered_columns_are_given_by_their_numbers():
    rows = FRAME[["age", "x7"]].to_numpy()
    product = from_estimator(LogisticRegression().fit(rows, FRAME["status"]), rows)
    assert product.schema.encode({0: 31, 1: 0.5}).tolist() == [31, 0.5]
    np.testing.assert_array_equal(encode_frame(product.schema, rows), rows)


def test_a_model_that_could_never_be_opened_is_not_saved(tmp_path):
    fitted = make_pipeline(FunctionTransformer(lambda table: table * 2), LogisticRegression())
    product = from_estimator(fitted.fit(FRAME[["x7"]], FRAME["status"]), FRAME)
    with pytest.raises(KyunError, match="holds a lambda"):
        save(product, tmp_path / "made")
    assert not list(tmp_path.iterdir())
