from dataclasses import replace

import numpy as np
import pytest

import bot
from bot.attribution.results import ShapValues
from bot.explanation.factors import changeable, factors, leading, reasons, typical
from bot.explanation.repayment import repayment
from bot.product.decision import Decision
from bot.product.population import reference_approved
from bot.product.schema import Schema


def shap_of(product, errors=None, **values):
    return ShapValues(dict.fromkeys(product.schema.names, 0.0) | values, 0.0, "log_odds", not errors, errors)


def reasons_for(product, applicant, decision, **weights):
    shap = shap_of(product, **weights)
    ranked = factors(product, product.schema.encode(applicant), shap)
    return [each.feature for each in reasons(product, decision, ranked, leading(ranked, sign=-1, shap=shap))]


FIVE_WEAK_POINTS = {
    "savings": -5,
    "enquiries": -4,
    "late_payments": -3,
    "cibil_score": -2,
    "employment": -0.01,
}


def test_a_failed_rule_comes_ahead_of_any_score(demo, denied):
    decision = Decision(False, 0.1, 0.5, ["foir_limit"])
    found = reasons_for(demo, denied, decision, foir=-1, **FIVE_WEAK_POINTS)
    assert found == ["foir", "savings", "enquiries", "late_payments"]


def test_a_score_that_passed_gives_no_reasons(demo, denied):
    assert reasons_for(demo, denied, Decision(False, 0.9, 0.5, ["foir_limit"]), **FIVE_WEAK_POINTS) == [
        "foir"
    ]


def test_a_protected_trait_that_hurt_is_never_crowded_out(demo, denied):
    marked = tuple(replace(each, protected=each.name == "employment") for each in demo.schema)
    product = replace(demo, spec=replace(demo.spec, schema=Schema(marked)))
    found = reasons_for(product, denied, Decision(False, 0.1, 0.5, []), **FIVE_WEAK_POINTS)
    assert found == ["savings", "enquiries", "late_payments", "employment"]


def test_a_sampled_value_within_its_error_is_no_reason(demo, denied):
    errors = {"savings": 0.2, "enquiries": 0.01}
    decision = Decision(False, 0.1, 0.5, [])
    assert reasons_for(demo, denied, decision, errors=errors, savings=-0.3, enquiries=-0.1) == ["enquiries"]


def test_every_reason_is_a_failed_rule_or_really_adverse(demo):
    for row in demo.reference[~reference_approved(demo)][:40]:
        explanation = bot.explain(demo, demo.schema.decode(row)).explanation
        assert 1 <= len(explanation.reasons) <= 4
        for reason in explanation.reasons:
            if reason.rule:
                assert reason.rule.name in explanation.decision.failed_rules
            else:
                assert explanation.shap.values[reason.feature] < 0


def test_typical_is_the_median_of_the_approved_without_special_codes(demo):
    scores = demo.reference[reference_approved(demo), demo.schema.index("cibil_score")]
    assert typical(demo)["cibil_score"] == np.quantile(scores[scores > 0], 0.5, method="lower")
    assert typical(demo)["employment"] == "salaried"


def test_too_few_approved_applicants_are_never_shown(demo):
    few = replace(demo, reference=demo.reference[reference_approved(demo)][:4])
    assert set(typical(few).values()) == {None}


def test_a_feature_is_changeable_through_formulas_and_consequences(demo):
    assert {"foir", "enquiries", "loan_amount"} <= changeable(demo)
    assert "employment" not in changeable(demo)


@pytest.mark.parametrize(("months", "emi", "interest"), [(36, 10_547, 79_696), (60, 7_295, 137_725)])
def test_repayment_matches_the_annuity_formula(demo, denied, months, emi, interest):
    found = repayment(demo, denied | {"loan_amount": 300_000, "tenure_months": months})
    assert (found.emi, found.interest) == (emi, interest)


def test_there_is_no_repayment_without_an_amount(demo, denied):
    assert repayment(demo, denied | {"loan_amount": None}) is None
