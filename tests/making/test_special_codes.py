import numpy as np
import pytest

from bot.making.special_codes import special_codes

COUNTS = [0, 1, 2, 3, 5, 8] * 10
SCORES = list(range(600, 800))


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (COUNTS + [-7, -8, -9] * 3, [-9, -8, -7]),
        ([*COUNTS, 96, 98, 98], [96, 98]),
        (SCORES + [-1] * 5, [-1]),
        (list(range(100)) + [-1] * 30, [-1]),
        ([-4000, -900, -30, 0, 365243, 365243], [365243]),
        ([180, 360, 360, 999999.375], [999999.375]),
        ([*COUNTS, np.nan, -999, -999, -999], [-999]),
    ],
)
def test_sentinels_are_found(values, codes):
    assert special_codes(np.array(values, dtype=float)) == codes


@pytest.mark.parametrize(
    "values",
    [
        list(range(-3, 4)) * 20,
        [-5, 0, 5, 10] * 20,
        list(range(-1, 60)) * 5,
        list(range(40, 100)),
        [10, 20, 30, 98],
        [],
    ],
)
def test_quantities_are_left_alone(values):
    assert special_codes(np.array(values, dtype=float)) == []


@pytest.mark.parametrize("seed", range(30))
def test_the_tail_of_a_bell_curve_is_no_code(seed):
    values = np.random.default_rng(seed).normal(50, 18, 800).round()
    assert special_codes(values) == []


def test_a_declared_range_settles_it():
    values = np.array([*COUNTS, -1.0])
    assert special_codes(values, minimum=0) == [-1]
    assert special_codes(np.array(COUNTS + [-9.0] * 9), minimum=-10) == []
    assert special_codes(np.array(COUNTS + [98.0] * 9), maximum=100) == []
