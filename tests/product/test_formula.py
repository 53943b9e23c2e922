import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import KyunError
from bot.product.formula import MAX_DEPTH, MAX_LENGTH, Coding, Formula
from bot.product.spec import Effect

SEEDED = settings(max_examples=300)
NAN = math.nan
CODINGS = {
    "a": Coding(),
    "b": Coding(),
    "loan amount": Coding(),
    "score": Coding({-1: -1.0, "no_history": -1.0}),
    "job": Coding({"fixed": 0.0, "part time": 1.0, "none": 2.0}, is_category=True),
}
COLUMNS = {
    "a": np.array([1.0, 4.0, NAN]),
    "b": np.array([2.0, 0.0, 3.0]),
    "loan amount": np.array([10.0, 20.0, 30.0]),
    "score": np.array([700.0, -1.0, NAN]),
    "job": np.array([1.0, 0.0, NAN]),
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a + b * 2", [5, 4, NAN]),
        ("a / b", [0.5, NAN, NAN]),
        ("min(a / b, 9)", [0.5, NAN, NAN]),
        ("1 / (1 / b)", [2, NAN, 3]),
        ("a ** 0", [1, 1, NAN]),
        ("9 ** 9 ** 9 ** 9 + b", [NAN, NAN, NAN]),
        ("`loan amount` / 10", [1, 2, 3]),
        ("score + 10", [710, NAN, NAN]),
        ("score < 650", [0, NAN, NAN]),
        ("score == 'no_history'", [0, 1, NAN]),
        ("-1 == score", [0, 1, NAN]),
        ("where(missing(score), 0, score)", [700, 0, 0]),
        ("job == 'part time'", [1, 0, NAN]),
        ("job not in ('fixed', 'none')", [1, 0, NAN]),
        ("b in [0, 3]", [0, 1, 1]),
        ("0 < a < 3", [1, 0, NAN]),
        ("a > 2 or b > 2", [0, 1, 1]),
        ("a > 2 and b < 3", [0, 1, 0]),
        ("not a > 2", [1, 0, NAN]),
        ("b if a > 2 else -b", [-2, 0, NAN]),
        ("round(b / 4)", [1, 0, 1]),
    ],
)
def test_value(text, expected):
    formula = Formula(text, CODINGS)
    np.testing.assert_array_equal(formula.evaluate(COLUMNS), expected)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(formula)).evaluate(COLUMNS), expected)


def test_a_condition_holds_unless_it_is_known_to_be_false():
    assert Formula("a > 2").holds(COLUMNS).tolist() == [False, True, True]


def test_columns_broadcast():
    grid = Formula("a < b or a == 2").evaluate({"a": np.arange(3.0)[:, None], "b": np.arange(2.0)})
    assert grid.tolist() == [[0, 1], [0, 0], [1, 1]]


def test_emi_is_the_payment_that_clears_the_loan():
    payment = float(Formula("emi(300000, 16, 36)").evaluate({}))
    balance = 300_000
    for _ in range(36):
        balance = balance * (1 + 16 / 1200) - payment
    assert balance == pytest.approx(0, abs=1e-6)
    assert Formula("emi(1200, 0, 12)").evaluate({}) == 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scor + 1", "Did you mean 'score'"),
        ("mni(a, b)", "Did you mean 'min'"),
        ("job == 'fixd'", "Did you mean 'fixed'"),
        ("job + 1", "is a category"),
        ("loan amount * 2", "backticks"),
        ("where(a, b)", "takes 3 values"),
        ("was(a)", "only for effects"),
        ("missing(a + b)", "one feature"),
        ("a.real", "may hold only"),
        ("[a for a in b]", "may hold only"),
        ("'text' * 99", "may hold only"),
        ("(lambda: 1)()", "may hold only"),
        ("open('file')", "no function"),
        ("a is b", "Compare with"),
        ("-" * (MAX_DEPTH + 1) + "a", "nested"),
        ("a + " * MAX_LENGTH + "a", "the limit"),
        ("(" * 400 + "a" + ")" * 400, "not a formula"),
    ],
)
def test_refusal(text, message):
    with pytest.raises(KyunError, match=message):
        Formula(text, CODINGS, looks_back=False)


def test_an_effect_leaves_alone_what_is_unknown_coded_or_not_caused():
    formula = Formula("where(change(a) > 0, 750, 600)", CODINGS)
    before = {"a": np.array([1, 1, 1, 1, NAN]), "score": np.array([700, 700, -1, NAN, 700])}
    now = before | {"a": np.array([2, 1, 2, 2, NAN])}
    effect = Effect("a", "score", formula, special=(-1.0,))
    np.testing.assert_array_equal(effect.apply(now, before), [750, 700, -1, NAN, 700])


def _joined(parts, operators):
    return st.tuples(parts, st.sampled_from(operators), parts).map(lambda each: "({} {} {})".format(*each))


NUMBERS = st.recursive(
    st.sampled_from(["a", "b", "0", "2", "0.5"]),
    lambda parts: _joined(parts, ["+", "-", "*", "/"]) | st.builds("max({}, {})".format, parts, parts),
    max_leaves=5,
)
CONDITIONS = st.recursive(
    _joined(NUMBERS, ["<", "<=", "==", "!="])
    | st.builds("({} < {} <= {})".format, NUMBERS, NUMBERS, NUMBERS),
    lambda parts: _joined(parts, ["and", "or"]) | parts.map("(not {})".format),
    max_leaves=3,
)


@SEEDED
@given(NUMBERS | CONDITIONS, st.integers(-3, 3), st.integers(-3, 3))
def test_agrees_with_python(text, a, b):
    result = Formula(text).evaluate({"a": np.array(float(a)), "b": np.array(float(b))})
    try:
        assert result == eval(text, {"a": a, "b": b})
    except ZeroDivisionError:
        assert not np.isinf(result)


TOKENS = [
    *CODINGS, *"+-*/%()[]{},.<>=`'\"\\\n\0:", "**", "==", "'fixed'", "`loan amount`", "was",
    "change", "missing", "min", "where", "not", "and", "in", "if", "else", "1", "1e999", "9" * 400, "1j",
    "None", "True", "é",
]  # fmt: skip


@SEEDED
@given(st.lists(st.sampled_from(TOKENS), max_size=7).map(" ".join) | st.text(max_size=20))
def test_any_text_is_refused_clearly_or_gives_finite_numbers(text):
    try:
        formula = Formula(text, CODINGS)
    except KyunError:
        return
    assert not np.isinf(formula.evaluate(COLUMNS)).any()
