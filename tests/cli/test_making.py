import pickle
import sys

import numpy as np
import pytest
import skops.io
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from bot.cli.root import main
from bot.product.store import load
from tests.making.tables import applications

TRAIN = "train past.csv --target STATUS --good approved --out made --model logistic"
IMPORT = "import model.skops --data past.csv --out made"


@pytest.fixture
def kyun(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    applications().to_csv("past.csv", index=False)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["kyun", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def model(tmp_path):
    frame = applications()
    encode = make_column_transformer(
        (StandardScaler(), ["loan_amount", "Monthly Income"]), (OneHotEncoder(), ["Gender"])
    )
    fitted = make_pipeline(encode, LogisticRegression()).fit(
        frame.drop(columns="status"), frame["status"].eq("denied") * 1
    )
    skops.io.dump(fitted, tmp_path / "model.skops")
    return fitted


def test_train_says_what_it_did(kyun):
    status, out, _ = kyun(f"{TRAIN} --threshold 0.7 --drop x7,AGE")
    product = load("made")
    assert status == 0
    assert f"Held-out AUC: {product.card.auc:.3f}" in out
    for expected in (
        "Left out Gender: it is a protected trait",
        "Cut-off (threshold): 0.7.",
        "Approval rate",
    ):
        assert expected in out
    assert not {"x7", "age"} & set(product.schema.names)


def test_train_names_every_outcome_that_it_takes_as_bad(kyun):
    frame = applications()
    frame.loc[:9, "status"] = "pending"
    frame.loc[10:12, "status"] = None
    frame.to_csv("past.csv", index=False)
    _, out, err = kyun(TRAIN)
    assert "bad outcome: pending, denied" in err
    assert "no outcome: 3." in out


def test_train_does_not_overwrite_unless_told(kyun):
    assert [kyun(line)[0] for line in (TRAIN, TRAIN, f"{TRAIN} --overwrite")] == [0, 2, 0]


def test_import_asks_for_the_good_class(kyun, model, tmp_path):
    status, _, err = kyun(IMPORT)
    assert (status, "--good" in err, (tmp_path / "made").exists()) == (2, True, False)


def test_import_keeps_the_models_scores_and_reports_a_protected_trait(kyun, model):
    frame = applications()
    frame.assign(bad=frame["status"].eq("denied") * 1).rename(columns=str.upper).to_csv(
        "past.csv", sep=";", index=False
    )
    status, _, err = kyun(f"{IMPORT} --good 0 --target bad --decides --threshold 0.6")
    product = load("made")
    assert status == 0
    assert "PROTECTED TRAITS: Gender" in err
    assert (product.spec.standing, product.spec.threshold, product.card.auc > 0.7) == ("decides", 0.6, True)
    np.testing.assert_allclose(product.model.probability(product.reference), model.predict_proba(frame)[:, 0])


def test_a_pickle_needs_its_flag(kyun, model, tmp_path):
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(model))
    line = "import model.pkl --data past.csv --out made --good 0"
    assert [kyun(line)[0], kyun(f"{line} --allow-pickle")[0]] == [2, 0]


def test_check_lists_what_has_no_translation_and_then_each_mistake(kyun, tmp_path):
    kyun(TRAIN)
    status, out, _ = kyun("check made")
    assert status == 0
    assert "features.x7.label" in out.split("No hinglish translation")[1]
    assert "features.age.label" not in out
    (tmp_path / "made" / "product.toml").write_text("treshold = 0.5\n[features.age]\nmin = 'x'")
    status, _, err = kyun("check --product made")
    assert status == 2
    assert "treshold: There is no such key. Did you mean 'threshold'?" in err
    assert "features.age.min: Expected a number" in err


def test_the_demo_has_no_mistakes(kyun):
    status, out, err = kyun("check")
    assert (status, out.startswith("No mistakes"), err) == (0, True, "")


def test_a_bad_cell_matters_only_in_a_column_that_is_used(kyun, model):
    frame = applications().assign(phone=np.arange(600) + 9_000_000_000).astype({"x7": str, "phone": str})
    frame.loc[3, ["x7", "phone"]] = "see note"
    frame.to_csv("past.csv", index=False)
    status, _, errors = kyun(TRAIN)
    assert (status, "Row 5, column 'x7'" in errors) == (2, True)
    assert kyun(f"{TRAIN} --drop X7")[0] == 0
    assert kyun(f"{IMPORT} --good 0 --overwrite")[0] == 0


@pytest.mark.parametrize("words", [("False", "True"), ("nahi", "haan")])
def test_a_model_fitted_on_a_boolean_is_imported_with_its_words(kyun, words):
    past = applications()
    frame = past[["age"]].assign(owns=past["status"].eq("approved") ^ (past["x7"] > 1))
    fitted = LogisticRegression().fit(frame, past["status"])
    skops.io.dump(fitted, "model.skops")
    frame.assign(owns=np.take(words, frame["owns"] * 1)).to_csv("past.csv", index=False)
    assert kyun(IMPORT)[0] == 0
    product = load("made")
    assert np.allclose(product.model.probability(product.reference), fitted.predict_proba(frame)[:, 0])


def test_rupees_in_the_table_are_the_drafts_currency(kyun):
    frame = applications()
    frame.assign(loan_amount=frame["loan_amount"].map("₹{:,}".format)).to_csv("past.csv", index=False)
    assert kyun(TRAIN)[0] == 0
    assert load("made").spec.currency == "INR"
