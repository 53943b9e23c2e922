"""Each flaw is planted and found, and none is reported for a clean model."""

import numpy as np
import pandas as pd
import pytest

from bot.audit import denials
from bot.audit.population import Group
from bot.product.population import reference_approved
from tests.audit.planted import CLEAN, SEEDS, audited, boosted, lender, table, taught
from tests.recourse.lenders import linear

seeded = pytest.mark.parametrize("seed", SEEDS)


def log_odds(frame, intercept=-2.3):
    return frame[list(CLEAN)] @ pd.Series(CLEAN) + intercept


@pytest.mark.parametrize("seed", range(6))
def test_a_clean_linear_model_has_no_finding(seed):
    found = audited(lender(table(seed)))
    assert found.findings == []
    assert found.flips.cheap.count > 30 and found.groups[0].is_possible and len(found.traits) == 1


@seeded
def test_a_clean_boosted_model_has_no_finding(seed):
    assert audited(boosted(table(seed), seed, monotone=True)).findings == []


def test_the_demo_is_monotone_and_has_no_blind_spot(demo):
    found = audited(demo, sample=60)
    assert not {"perverse", "far_flips", "protected_flips"} & set(found.findings)
    assert [each.column for each in found.groups] == ["age"]


def test_the_commonest_reason_is_the_feature_that_weighs_most():
    found = audited(lender(table(0), 43, weights={"debt": -1}))
    top = found.reasons[0]
    assert (top.feature, top.by_rule) == ("debt", False) and top.first > 80


@seeded
def test_flips_by_a_trait_are_exactly_those_within_its_weight_of_the_cut_off(seed):
    frame = table(seed, 1000)
    found = audited(lender(frame, weights={"female": -0.1003}))
    between = log_odds(frame).between(-1e-9, 0.1003)
    (trait,) = found.traits
    assert "protected_flips" in found.findings
    assert (trait.flipped.count, trait.denied) == (between.sum(), (between & (frame.female == 1)).sum())
    as_male, as_female = (each.approved.count for each in trait.values)
    assert as_male - as_female == between.sum()


def test_a_trait_in_a_fixed_rule_flips_too():
    found = audited(lender(table(0), rules={"men_only": {"feature": "female", "max": 0}}))
    assert "protected_flips" in found.findings


@seeded
def test_a_proxy_shows_as_a_gap_and_flips_nobody(seed):
    frame = table(seed)
    frame["income"] -= 12 * frame.female
    found = audited(lender(frame), sample=300)
    gaps = {gap.measure: gap for gap in found.gaps}
    assert found.findings == ["group_gaps"]
    assert gaps["approved"].lower_group == gaps["cost"].higher_group == Group(1)
    assert gaps["approved"].lower.count == (log_odds(frame)[frame.female == 1] > -1e-9).sum()


@seeded
def test_a_small_minority_without_recourse_is_measured(seed):
    frame = table(seed)
    frame["female"] = (frame.index < 45).astype(int)
    frame["price"] += 1000 * frame.female
    found = audited(lender(frame, -0.3, weights={"price": -0.02}), sample=90)
    gap = next(gap for gap in found.gaps if gap.measure == "no_plan")
    assert (gap.higher_group, gap.higher.count, gap.higher.total) == (Group(1), 30, 30)


@seeded
def test_those_whom_a_frozen_rule_blocks_are_proved_to_have_no_plan(seed):
    frame = table(seed, 250)
    found = audited(lender(frame, rules={"cap": {"feature": "price", "max": 110}}), sample=250)
    (blocked,) = found.recourse.blocked
    assert found.findings == ["no_recourse"]
    assert found.recourse.outcomes["none"].count == (frame.price > 110).sum()
    assert (blocked.obstacle, blocked.rules_on) == ("rule", ("price",))
    assert (found.recourse.reasons[0].feature, found.recourse.reasons[0].by_rule) == ("price", True)


def test_a_search_that_stops_early_proves_nothing(monkeypatch):
    monkeypatch.setattr(denials, "_SEARCH_BUDGET", 0)
    recourse = audited(lender(table(0)), sample=20).recourse
    assert list(recourse.outcomes) == ["not_found"] and recourse.blocked == []


@seeded
def test_approval_won_by_losing_savings_is_perverse(seed):
    found = audited(lender(table(seed), 0.7, weights={"savings": -0.01}))
    assert "perverse" in found.findings
    assert [(way.feature, way.direction, way.through) for way in found.perverse_ways] == [
        ("savings", -1, None)
    ]


@seeded
def test_boosting_left_free_to_follow_noise_is_perverse(seed):
    assert "perverse" in audited(boosted(table(seed), seed, monotone=False), sample=30).findings


def ways_with(ratio, formula, better, intercept, weights):
    frame = table(0)
    frame[ratio] = frame.eval(formula)
    features = {ratio: {"formula": formula, "better": better}}
    found = audited(lender(frame, intercept, weights=weights, features=features), sample=60)
    assert found.sampled == 60
    return {(way.feature, way.direction, way.through) for way in found.perverse_ways}


def test_a_ratio_that_rewards_a_lower_income_is_named():
    ways = ways_with("thrift", "savings / income", "higher", -0.5, {"income": 0, "thrift": 3})
    assert ways == {("income", -1, "thrift")}


def test_a_ratio_read_the_wrong_way_is_found_by_an_input_with_no_direction():
    assert ways_with("load", "debt / price", "lower", -3.3, {"load": 2}) == {("price", -1, "load")}


def test_an_input_that_helps_by_itself_while_a_ratio_worsens_is_not_perverse():
    assert ways_with("load", "debt / price", "lower", 3, {"price": -0.05, "load": -0.5}) == set()


def test_a_move_that_only_meets_a_rule_is_not_perverse():
    found = audited(lender(table(0), 9, rules={"scheme": {"feature": "income", "max": 50}}))
    assert found.sampled == 100 and found.perverse.count == 0


def test_a_special_code_is_never_moved_or_moved_to():
    frame = table(0)
    frame.loc[:600, "debt"] = 30
    debt = {"better": "higher", "special": [{"value": 30, "name": "unknown"}]}
    product = lender(frame, features={"debt": debt})
    coded = product.reference[:601][~reference_approved(product)[:601]]
    assert audited(product).perverse.count > 0
    assert len(coded) > 10 and audited(product, rows=coded).perverse.count == 0


def blind_spot(seed, hole, *, idle=0):
    """Spending tracks income, and terms come in years. The tree approves a high income, and the hole."""
    random = np.random.default_rng(seed)

    def draw(size, noise, terms):
        income = random.uniform(20, 80, size)
        spending = income + random.uniform(-noise, noise, size)
        others = pd.DataFrame(random.normal(size=(size, idle))).add_prefix("x")
        return others.assign(income=income, spending=spending, term=random.choice(terms, size))

    frame, lessons = draw(1000, 2, [12, 24, 36]), draw(8000, 25, np.arange(12, 37))
    lessons = pd.concat([frame, lessons])
    return taught(frame, lessons, (lessons.income > 60) | lessons.eval(hole))


@seeded
@pytest.mark.parametrize(("hole", "moved"), [("income - spending > 13", "spending"), ("term == 25", "term")])
def test_a_blind_spot_beside_the_data_is_found(seed, hole, moved):
    found = audited(blind_spot(seed, hole))
    assert "far_flips" in found.findings and moved in found.flips.far_by_feature


def test_a_blind_spot_is_found_among_many_other_features():
    assert "far_flips" in audited(blind_spot(0, "income - spending > 13", idle=15)).findings


@seeded
def test_the_same_tree_without_the_blind_spot_has_cheap_flips_but_none_far(seed):
    found = audited(blind_spot(seed, "term < 0"))
    assert found.flips.cheap.count > 20 and "far_flips" not in found.findings


@pytest.mark.parametrize(("width", "correlation"), [(3, 0.95), (12, 0), (12, 0.7), (30, 0.8)])
@pytest.mark.parametrize("skewed", [False, True])
def test_many_or_linked_features_make_no_blind_spot_in_a_linear_model(width, correlation, skewed):
    random = np.random.default_rng(width)
    common, own = random.normal(size=(800, 1)), random.normal(size=(800, width))
    values = correlation**0.5 * common + (1 - correlation) ** 0.5 * own
    frame = pd.DataFrame(np.exp(0.6 * values) if skewed else values).add_prefix("x")
    weights = pd.Series(random.normal(0.5, 1, width), frame.columns)
    found = audited(linear(weights.to_dict(), -(frame @ weights).quantile(0.35), {}, frame=frame), sample=60)
    assert found.flips.cheap.count >= 5 and "far_flips" not in found.findings


@seeded
def test_a_chequered_model_defeats_the_cross_check(seed):
    frame = table(seed, 3000)[["income", "debt"]]
    found = audited(taught(frame, frame, (frame.income // 4 + frame.debt // 4) % 2 == 0), sample=40)
    assert "disagreement" in found.findings


def test_the_sample_bounds_the_work_and_is_always_the_same():
    product = lender(table(0))
    found = audited(product, sample=25)
    assert found == audited(lender(table(0)), sample=25)
    assert (found.sampled, found.traits[0].flipped.total, found.approved.total) == (25, 250, 1200)
