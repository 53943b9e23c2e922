import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from bot.audit.estimates import mean, share
from bot.audit.groups import Comparison, GroupFigures, widest_gaps
from bot.audit.population import Group


@given(st.integers(0, 500), st.integers(0, 500))
def test_a_share_has_wilsons_interval(count, others):
    found = share(count, count + others)
    expected = binomtest(count, count + others).proportion_ci(method="wilson") if count + others else (0, 1)
    assert (found.low, found.high) == pytest.approx(tuple(expected))
    assert 0 <= found.low <= found.value <= found.high <= 1


def test_the_bootstrap_is_seeded_and_near_the_normal_interval():
    values = np.random.default_rng(1).normal(10, 2, 400)
    found, half = mean(values), 1.96 * values.std() / 20
    assert (found.low, found.high) == pytest.approx((values.mean() - half, values.mean() + half), abs=0.03)
    assert found == mean(values)


def gaps(counts, sizes):
    figures = [
        GroupFigures(Group(at), share(int(count), size), None, None)
        for at, (count, size) in enumerate(zip(counts, sizes, strict=True))
    ]
    return widest_gaps([Comparison("x", figures, 0, 0)])


@pytest.mark.parametrize("sizes", [[40, 2000], [100, 100], [30, 50, 80, 200, 200, 1000]])
def test_groups_that_do_not_differ_seldom_show_a_gap(sizes):
    random = np.random.default_rng(0)
    assert sum(bool(gaps(random.binomial(sizes, 0.7), sizes)) for _ in range(1000)) <= 20


def test_a_gap_must_be_both_large_and_sure():
    assert not gaps([690_000, 700_000], [10**6] * 2)
    assert not gaps([10, 14], [20, 20])
    (gap,) = gaps([600, 500, 700], [1000] * 3)
    assert (gap.lower_group, gap.higher_group) == (Group(1), Group(2))


def test_those_who_left_it_blank_do_not_hide_a_gap():
    counts = {Group("a"): 500, Group("b"): 700, Group(): 1000}
    figures = [GroupFigures(group, share(count, 1000), None, None) for group, count in counts.items()]
    (gap,) = widest_gaps([Comparison("x", figures, 0, 0)])
    assert gap.higher_group == Group("b")
