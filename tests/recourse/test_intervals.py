import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.product.formula import Formula
from bot.recourse.intervals import bound

TEMPLATES = [
    *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "**", "%", "<", "<=", ">", ">=", "==", "!=", "and", "or")),
    *(f"{name}({{}})" for name in ("abs", "ceil", "floor", "round", "sqrt", "log", "-")),
    "(not {})", "min({}, {})", "max({}, {})", "where({}, {}, {})", "({} if {} else {})", "emi({}, {}, {})",
    "({} < {} <= {})",
]  # fmt: skip
formulas = st.recursive(
    st.sampled_from(["x", "y", "`z z`", "was(x)", "change(y)", "missing(y)", "0", "2", "0.5"]),
    lambda parts: st.builds(str.format, st.sampled_from(TEMPLATES), parts, parts, parts),
    max_leaves=9,
)
ends = st.lists(st.integers(-4, 6).map(float), min_size=2, max_size=2).map(sorted)


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(formulas, ends, ends, st.sampled_from([np.nan, 3.0]))
def test_every_value_of_a_formula_lies_within_its_bounds(text, x, y, z):
    formula, before = Formula(text), {"x": np.float64(1), "y": np.float64(2), "z z": np.float64(z)}
    ranges = {"x": tuple(np.array(x)), "y": tuple(np.array(y)), "z z": (before["z z"],) * 2}
    low, high = bound(formula, ranges, before)
    grid = {"x": np.linspace(*x, 21)[:, np.newaxis], "y": np.linspace(*y, 21), "z z": before["z z"]}
    values = formula.evaluate(grid, before)
    slack = 1e-9 * (1 + np.abs(values))
    assert not np.isfinite(low + high) or ((values >= low - slack) & (values <= high + slack)).all()


def test_a_monotone_formula_is_bounded_by_its_corners():
    formula = Formula("100 * emi(`the loan`, 12, months) / income")
    ends = {"the loan": (1e5, 2e5), "months": (12, 36), "income": (3e4, 5e4)}
    low, high = bound(formula, {name: tuple(np.array(pair, dtype=float)) for name, pair in ends.items()}, {})
    assert (round(low, 3), round(high, 3)) == (6.643, 59.233)
