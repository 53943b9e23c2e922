import numpy as np
import pytest

import bot
from bot.errors import KyunError
from bot.product.decision import approves, decide
from bot.product.features import Action
from bot.product.spec import Rule
from bot.recourse.offer import most_today
from bot.recourse.reach import reach
from bot.recourse.results import Constraints, Reach
from tests.recourse.lenders import FAMILIES, edited, lender, linear


def decisions(product, row, name, values):
    rows = np.tile(row, (len(values), 1))
    rows[:, product.schema.index(name)] = values
    return approves(product, product.schema.derive(rows))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_whole_number_against_trying_every_value(family):
    income = {"better": "higher", "minimum": 20.0, "maximum": 119.0}
    product = edited(lender(family), {"income": income}, rules=(Rule("cap", "burden", maximum=4),))
    values, kinds = np.arange(20.0, 120), set()
    for row in product.reference[:25]:
        found, works = reach(product, row, "income"), decisions(product, row, "income", values)
        if approved := decide(product, row).approved:
            lowest = values[~works & (values < row[0])].max(initial=19) + 1
            assert found.value == (None if lowest == row[0] else lowest)
        elif works.any():
            assert abs(found.value - row[0]) == np.abs(values[works] - row[0]).min()
            assert works[values == found.value].all()
            assert not found.open_ended or works[(values - found.value) * (found.value - row[0]) > 0].all()
        else:
            assert (found.value, found.proved) == (None, True)
        kinds.add((approved, works.any()))
    assert len(kinds) == 3


@pytest.mark.parametrize("family", ["logistic", "binned", "forest", "boosting", "mlp", "opaque"])
def test_a_proof_holds_between_round_numbers_too(family):
    product, proofs = edited(lender(family), {"rate": {"minimum": 0.0, "maximum": 1.0}}), 0
    for row in product.reference[: 8 if family == "opaque" else 30]:
        found = reach(product, row, "rate")
        if decide(product, row).approved:
            continue
        if found.value is not None:
            assert decisions(product, row, "rate", [found.value])[0]
            assert len(str(found.value)) <= 8
        elif found.proved:
            rate = product.schema["rate"]
            assert not decisions(product, row, "rate", np.linspace(rate.low, rate.high, 1500)).any()
            proofs += 1
    assert bool(proofs) == (family != "opaque")


def test_a_window_narrower_than_a_step_is_found():
    spec = {
        "features": {"x": {"min": 0, "max": 100, "action": {"step": 10, "up": 10}}},
        "rules": {"cap": {"feature": "x", "max": 42.6}},
    }
    assert reach(linear({"x": 1.0}, -42.25, spec), np.array([3.0]), "x") == Reach("x", 42.3)


def test_round_numbers_far_away_are_still_the_nearest():
    spec = {"features": {"x": {"min": 0, "max": 1e9, "better": "higher", "action": {"step": 1000, "up": 1}}}}
    product = linear({"x": 1e-3}, -123_456.789, spec, high=1e9)
    assert reach(product, np.array([0.0]), "x") == Reach("x", 123_457_000, open_ended=True)
    assert reach(product, np.array([9e8]), "x") == Reach("x", 123_457_000)


def test_a_category_is_answered_with_another_that_is_approved():
    product, answers = lender("logistic"), set()
    for row in product.reference[:40]:
        if not decide(product, row).approved:
            found = reach(product, row, "job")
            assert (found.value is not None) == decisions(product, row, "job", [0, 1, 2]).any()
            answers.add(found.value)
    assert answers == {None, "fixed"}


def test_what_follows_from_a_move_is_counted_and_told():
    spec = {
        "features": {"wait": {"min": 0, "max": 60, "action": {"step": 1, "up": 12}}},
        "effects": [{"cause": "wait", "feature": "marks", "formula": "where(change(wait) >= 6, 0, marks)"}],
    }
    found = reach(linear({"wait": 0.0, "marks": -1.0}, 1, spec), np.array([2.0, 4.0]), "wait")
    assert (found.value, found.consequences) == (8, {"marks": 0})


def test_a_derived_feature_points_to_its_sources():
    with pytest.raises(KyunError, match="income, loan"):
        reach(lender("tree"), lender("tree").reference[0], "burden")


@pytest.mark.parametrize("family", FAMILIES)
def test_the_most_today_against_trying_every_amount_and_tenure(family):
    actions = {"loan": {"action": Action(10, down=20)}, "years": {"action": Action(1, up=2, down=1)}}
    product, offers = edited(lender(family), actions), []
    amounts = np.arange(50.0, 600, 10)
    for row in product.reference[:15]:
        most = {}
        for years in {*np.clip(row[3] + np.arange(-1, 3), 1, 11)}:
            tried = np.array([*row[:3], years, *row[4:]])
            most[years] = amounts[decisions(product, tried, "loan", amounts)].max(initial=0)
        offer = most_today(product, row, Constraints(frozenset(["loan"])))
        assert (offer.amount if offer else 0) == max(most.values())
        if offer:
            assert (offer.amount_at_same_tenure or 0) == most[row[3]]
            assert bot.decide(product, product.schema.decode(row) | offer.changes).approved
            fixed = most_today(product, row, Constraints(frozenset(["years"])))
            assert (fixed and fixed.amount) == offer.amount_at_same_tenure
            offers.append(offer)
    assert offers


@pytest.mark.parametrize(
    ("intercept", "declared", "ends"), [(500, {}, True), (500, {"max": 100}, False), (50, {}, False)]
)
def test_an_offer_knows_when_only_the_data_stopped_it(intercept, declared, ends):
    product = linear({"x": -1.0}, intercept, {"features": {"x": {"role": "loan_amount", **declared}}})
    assert most_today(product, np.array([5.0])).ends_with_data == ends


@pytest.mark.parametrize(
    ("weight", "declared", "proved"), [(1.0, {}, False), (1.0, {"max": 100}, True), (-1.0, {}, True)]
)
def test_never_is_not_proved_where_a_value_beyond_the_data_passes(weight, declared, proved):
    product = linear({"x": weight}, -150, {"features": {"x": declared}})
    assert reach(product, np.array([5.0]), "x") == Reach("x", None, proved=proved)


def test_no_loan_amount_means_no_offer():
    assert most_today(linear({"x": 1.0}, 0, {}), np.array([5.0])) is None


def test_an_offer_keeps_to_a_limit_on_the_emi(demo, approved):
    offer = most_today(demo, demo.schema.encode(approved), Constraints(limits={"new_emi": (None, 8000)}))
    after = demo.schema.encode(approved | offer.changes)
    assert 7500 < after[demo.schema.index("new_emi")] <= 8000
