import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.making.draft import draft
from bot.making.layout import lay_out
from bot.making.observe import observe

RANDOM = np.random.default_rng(0)
MONTHS = RANDOM.integers(0, 90, 200)


def _drafted(**columns):
    observed = observe(pd.DataFrame(columns), columns, declared={}, known={})
    return lay_out(draft(observed, derives=True), observed, reads=columns, headings=columns).spec


def test_waiting_is_one_action_and_time_passes_for_everything():
    spec = _drafted(age=MONTHS // 3 + 20, months_since_last_enquiry=MONTHS, months_in_job=MONTHS)
    assert [feature.name for feature in spec.schema if feature.action] == ["months_in_job"]
    before = {name: np.array(30.0) for name in spec.schema.names}
    after = {
        effect.feature: effect.apply(before | {"months_in_job": np.array(44.0)}, before)
        for effect in spec.effects
    }
    assert after == {"age": 31, "months_since_last_enquiry": 44}


def test_a_tenure_moves_only_to_a_term_on_offer():
    spec = _drafted(term=RANDOM.choice([36, 60], 200))
    allowed = spec.recourse.require["term_on_offer"].holds(
        {"term": np.array([36.0, 48, 60])}, {"term": np.array(36.0)}
    )
    assert allowed.tolist() == [True, False, True]


def test_a_guarantor_can_be_added_and_never_dropped():
    assert _drafted(HasCoSigner=["Yes", "No"] * 9).schema["HasCoSigner"].action.moves == {"No": ("Yes",)}


AWKWARD = st.text(alphabet="\"'`\\\n\t\x1b\x7f #.=[]{}%é₹", max_size=4)


@settings(max_examples=80)
@given(AWKWARD, AWKWARD)
def test_any_heading_and_category_make_a_valid_draft(mark, category):
    columns = {f"loan amount{mark}": MONTHS * 1000, f"x{mark}": [category, "other"] * 100, mark: MONTHS}
    assert _drafted(**columns).schema.names == tuple(columns)


def test_a_smaller_loan_is_a_smaller_share_of_the_price():
    spec = _drafted(loan_amount=MONTHS * 1000 + 5000, ltv=MONTHS[::-1] + 10, cltv=MONTHS[::-1] + 15)
    (effect,) = spec.effects
    before = {"loan_amount": np.array(40_000.0), "ltv": np.array(80.0)}
    assert (effect.feature, effect.apply(before | {"loan_amount": np.array(30_000.0)}, before)) == ("ltv", 60)


def test_headings_may_have_a_rupee_sign_or_be_in_hindi():
    money = MONTHS * 1000
    schema = _drafted(**{"Net Salary (₹)": money, "लोन राशि": money[::-1], "जाति": ["a", "b"] * 100}).schema
    assert [(each.role, each.protected) for each in schema] == [
        ("income", False),
        ("loan_amount", False),
        (None, True),
    ]
