import numpy as np
import pytest

import bot
from bot.making.demo import SCORED, build
from bot.making.demo_applicants import NO_HISTORY, simulate
from bot.product.population import reference_approved
from bot.product.values import is_quantity


def test_the_bundled_demo_is_what_the_rebuild_makes(demo):
    rebuilt = build()
    np.testing.assert_allclose(rebuilt.reference, demo.reference)
    # Another scikit-learn may break a tie between splits differently, so the scores are close and not equal.
    gap = rebuilt.model.probability(demo.reference) - demo.model.probability(demo.reference)
    assert np.abs(gap).mean() < 0.02


def test_the_simulation_follows_its_seed():
    assert simulate(50, seed=1).equals(simulate(50, seed=1))
    assert not simulate(50, seed=1).equals(simulate(50, seed=2))


def test_the_simulation_has_its_causes_and_its_figures(demo):
    people = simulate(5_000, seed=3)
    never_borrowed = people[people.cibil_score == NO_HISTORY]
    assert (never_borrowed[["existing_emi", "card_utilisation", "late_payments"]] == 0).all(axis=None)
    scored = people[people.cibil_score != NO_HISTORY]
    assert scored.cibil_score.corr(scored.late_payments) < -0.3
    assert 700 < scored.cibil_score.median() < 760
    assert (people.months_in_job <= 12 * (people.age - 17)).all()
    assert 0.5 < reference_approved(demo).mean() < 0.8


@pytest.mark.parametrize("name", [name for name in SCORED if name != "employment"])
def test_the_model_is_monotone_where_a_lender_would_be(demo, name):
    feature, column = demo.schema[name], demo.schema.index(name)
    seen = demo.reference[:, column]
    values = np.quantile(seen[is_quantity(feature, seen)], np.linspace(0, 1, 40))
    rows = np.repeat(demo.reference[:50], len(values), axis=0)
    rows[:, column] = np.tile(values, 50)
    steps = np.diff(demo.model.output(rows).reshape(50, -1)) * (1 if feature.better == "higher" else -1)
    assert steps.min() >= 0
    assert steps.max() > 0


def test_the_model_does_not_score_age(demo):
    assert {demo.schema.names[column] for column in demo.model.used} == set(SCORED)
    assert "age" not in SCORED


def test_the_readme_applicant_is_denied_and_gets_three_plans_of_which_one_works_today(demo, denied):
    explanation = bot.explain(demo, denied).explanation
    assert explanation.decision.failed_rules == ["foir_limit"]
    assert explanation.values["foir"] == pytest.approx(84.46, abs=0.01)
    plans = explanation.recourse.plans
    assert len(plans) == 3
    assert any(plan.months == 0 for plan in plans)
    for plan in plans:
        after = bot.decide(demo, denied | plan.changes)
        assert after.approved
        assert after.probability >= after.threshold + demo.spec.recourse.margin
