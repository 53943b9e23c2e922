import math

import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.tables.cells import fold, number_cell
from bot.tables.figures import parse_figure

seeded = settings(max_examples=400)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("₹6,00,000", 600_000), ("Rs. 15,00,000/-", 1_500_000), ("Rs.500", 500), ("₹45,000", 45_000),
        ("INR 1,200", 1200), ("3+", 3), ("४५०००", 45_000), ("１２", 12), ("1.234,5", 1234.5),
        ("1,234.5", 1234.5), ("1\u202f234,5", 1234.5), ("1'234", 1234), ("0,125", 0.125), ("0.125", 0.125),
        ("1.5 lakh", 150_000), ("45k", 45_000), ("1.1 L", 110_000), ("(500)", -500), ("−7", -7),
        ("-₹500", -500), ("5.849E+03", 5849), (".5", 0.5), ("12.", 12), (" 7 ", 7), ("72 %", 72),
    ],
)  # fmt: skip
def test_a_figure_has_one_value(text, value):
    figure = parse_figure(text)
    assert set(figure.readings.values()) == {value}


@pytest.mark.parametrize(
    "text", ["", "NaN", "inf", "1e999", "1,2,3", "12,34,56", "1 2", "5²", "½", "1_000", "10-20", "--5",
             "0x10", "01.02.2024", "about 5", "1,23.4", "9" * 400],
)  # fmt: skip
def test_what_is_not_one_number_is_refused(text):
    assert parse_figure(text) is None


def test_three_digits_after_one_mark_have_two_readings():
    assert parse_figure("1,234").readings == {".": 1234, ",": 1.234}
    assert parse_figure("1.234").readings == {".": 1.234, ",": 1234}


@seeded
@given(
    st.decimals(-(10**11), 10**11, places=3),
    st.sampled_from(["en_IN.", "en_US.", "de_DE,", "fr_FR,"]),
)
def test_every_locale_is_read_back(number, locale):
    assert parse_figure(format_decimal(number, locale=locale[:-1])).readings[locale[-1]] == float(number)


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False) | st.integers(0, 10**6).map(lambda n: n / 1000))
def test_a_stored_number_can_be_read_only_one_way(number):
    assert set(parse_figure(number_cell(number)).readings.values()) == {number}


@seeded
@given(st.text(max_size=20) | st.text("0123456789.,' -+e%₹()kl/४", max_size=14))
def test_any_text_is_refused_or_finite(text):
    figure = parse_figure(text)
    assert figure is None or (
        any(map(str.isdigit, text)) and all(map(math.isfinite, figure.readings.values()))
    )


def test_folding_keeps_the_signs_that_tell_categories_apart():
    assert fold("Self-Employed ") == fold("self_employed")
    assert len(set(map(fold, ["A", "A+", "A-", "1-4", "14", "1.4", "<1 year", ">1 year"]))) == 8
