from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.product.features import Action, Feature, Level
from bot.product.schema import Schema
from bot.recourse.moves import allowed_moves
from bot.recourse.results import NO_CONSTRAINTS
from tests.recourse.brute_force import allowed_values

hundredths = st.integers(-300, 300).map(lambda number: number / 100)
sizes = hundredths.map(abs)
SAVINGS = Feature(
    "savings", low=0, high=100, action=Action(10, up=30, down=10, scale=20, months=1, months_per_unit=0.1)
)


def moves_of(feature, present):
    return allowed_moves(Schema((feature,)), np.array([float(present)]), NO_CONSTRAINTS, per_change=0.0)


@settings(max_examples=300)
@given(hundredths, st.sampled_from([0.01, 0.07, 0.1, 0.25, 1]), sizes, sizes, hundredths, sizes, hundredths)
def test_the_values_are_the_multiples_within_reach(present, step, up, down, low, width, code):
    special = (Level(code), Level(1))
    feature = Feature(
        "x", special=special, low=low, high=round(low + width, 2), action=Action(step, up, down, 3)
    )
    moves, found = moves_of(feature, present), []
    for run, length in enumerate(moves.length):
        runs, positions = np.full(length, run), np.arange(length)
        assert (np.diff(moves.cost(runs, positions)) > 0).all()
        found += zip(moves.value(runs, positions), moves.cost(runs, positions), strict=True)
    expected = allowed_values(feature, present)
    assert [value for value, _ in sorted(found)] == [value for value, _ in expected]
    assert np.allclose([cost for _, cost in sorted(found)], [cost for _, cost in expected])


def test_snapping_goes_to_the_nearest_allowed_value_or_stays():
    wanted = np.array([[-50], [41], [44], [56], [500], [np.nan]])
    assert moves_of(SAVINGS, 43).snap(wanted)[:, 0].tolist() == [40, 40, 43, 60, 70, 43]


def test_a_price_is_a_cost_and_whole_months():
    cost, months = moves_of(SAVINGS, 43).price(np.array([[43.0], [60.0]]))
    assert (cost.round(9).tolist(), months.tolist()) == ([0, 0.85], [0, 3])


def test_a_time_that_the_spec_does_not_give_is_unknown():
    assert np.isnan(moves_of(replace(SAVINGS, action=Action(10, up=30)), 40).price(np.array([[50.0]]))[1][0])


def test_someone_beyond_an_inferred_range_may_move_towards_it():
    assert [end.item() for end in moves_of(SAVINGS, 150).extent] == [140, 150]
    assert [end.item() for end in moves_of(SAVINGS, -50).extent] == [-50, -20]
