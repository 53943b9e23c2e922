import numpy as np
import pandas as pd
import pytest

from bot.errors import KyunError
from tests.product.specs import read

SCHEMA = read(
    """
    features.score = { min = 300, max = 900, special = [{ value = -9, name = "no_record" }] }
    features.share.formula = "`loan amount` / income"
    """
).schema
APPLICANT = {
    "income": 100,
    "loan amount": 250.5,
    "score": "no_record",
    "job": "partime",
    "owner": True,
    "term": 60,
}
ROW = [100, 250.5, -9, 1, 1, 1, 2.505]


def test_round_trip():
    row = SCHEMA.encode(APPLICANT)
    assert row.tolist() == ROW
    assert SCHEMA.decode(row) == APPLICANT
    assert SCHEMA.values(row) == APPLICANT | {"share": 2.505}


def test_changes_are_checked_and_the_rest_of_a_row_is_not():
    row = np.array([100, 250.5, 950, 1, 1, 1, 2.505])
    assert SCHEMA.with_changes(row, {"income": 501}).tolist() == [501, 250.5, 950, 1, 1, 1, 0.5]
    assert row[0] == 100
    with pytest.raises(KyunError, match="from 300 to 900"):
        SCHEMA.with_changes(row, {"score": 901})


@pytest.mark.parametrize(
    "applicant",
    [
        pd.Series(APPLICANT),
        APPLICANT | {"id": "A1", "share": 99},
        APPLICANT
        | {"income": np.int32(100), "job": np.str_("partime"), "owner": np.True_, "term": np.float32(60)},
        APPLICANT | {"income": "100", "score": -9.0, "job": " Partime", "owner": "true", "term": "60"},
    ],
)
def test_other_forms_of_the_same_applicant(applicant):
    assert SCHEMA.encode(applicant).tolist() == ROW


@pytest.mark.parametrize("missing", [None, np.nan, np.float32("nan"), pd.NA, pd.NaT])
def test_missing_values(missing):
    row = SCHEMA.encode(APPLICANT | {"income": missing, "job": missing})
    assert np.isnan(row).tolist() == [True, False, False, True, False, False, True]


def test_an_inferred_range_refuses_nothing():
    assert SCHEMA.encode(APPLICANT | {"income": -1e9})[0] == -1e9


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"score": 950}, "'score' must be a number from 300 to 900 or 'no_record', not 950"),
        ({"income": "abc"}, "'income' must be a number, not 'abc'"),
        ({"income": "nan"}, "must be a number"),
        ({"income": float("inf")}, "must be a number"),
        ({"income": 10**400}, "must be a number"),
        ({"income": True}, "must be a number"),
        ({"income": [1, 2]}, "takes one value"),
        ({"job": "part-time"}, "Did you mean 'partime'\\? Choose from: fixed, partime"),
        ({"term": 48}, "'term' cannot be 48"),
        ({"loan amount": None}, "'loan amount' is missing"),
    ],
)
def test_refusal(change, message):
    with pytest.raises(KyunError, match=message):
        SCHEMA.encode(APPLICANT | change)


def test_a_misspelt_key_is_named_with_its_spelling():
    applicant = {"incme" if key == "income" else key: value for key, value in APPLICANT.items()}
    with pytest.raises(KyunError, match=r"'incme' is not a feature\. Did you mean 'income'"):
        SCHEMA.encode(applicant)


def test_only_a_mapping_is_an_applicant():
    with pytest.raises(KyunError, match="not a list"):
        SCHEMA.encode([1, 2])
