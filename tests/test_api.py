import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import bot


def test_shap_table_gives_each_rows_shap_values(demo, denied, approved):
    applicants = [denied, approved, denied | {"cibil_score": "no_history"}, denied | {"savings": None}]
    frame = pd.DataFrame(applicants).iloc[:, ::-1].assign(remark="ignored")
    expected = [list(bot.shap_values(demo, applicant).values.values()) for applicant in applicants]
    np.testing.assert_allclose(bot.shap_table(demo, frame), expected, atol=1e-9)


@pytest.mark.parametrize(("name", "value"), [("age", 230), ("employment", "pilot"), ("savings", np.inf)])
def test_shap_table_refuses_what_one_applicant_could_not_hold(demo, denied, name, value):
    with pytest.raises(bot.KyunError, match=name):
        bot.shap_table(demo, pd.DataFrame([denied, denied | {name: value}]))


def test_shap_table_names_a_missing_column(demo, denied):
    with pytest.raises(bot.KyunError, match="savings"):
        bot.shap_table(demo, pd.DataFrame([denied]).drop(columns="savings"))


def test_one_lock_may_be_given_as_a_string(demo, denied):
    plans = bot.find_plans(demo, denied, locked="tenure_months").plans
    assert plans
    assert not any("tenure_months" in plan.changes for plan in plans)


def test_an_explanation_is_strict_json_and_always_the_same(demo, denied):
    first, second = (bot.explain(bot.load(), denied | {"Loan_ID": "007"}).to_dict() for _ in range(2))
    assert json.dumps(first, allow_nan=False) == json.dumps(second)
    assert first["id"] == "007"


def test_explaining_imports_no_heavy_library(denied):
    program = f"""
import sys, bot
bot.explain(bot.load(), {denied!r}).to_dict()
print([name for name in ("sklearn", "scipy", "pandas", "joblib", "textual") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
