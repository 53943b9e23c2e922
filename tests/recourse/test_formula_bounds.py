import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.product.features import Feature, Level
from bot.product.formula import Coding, Formula
from bot.product.schema import Schema
from bot.recourse.formula_bounds import bound, passes_on_unknowns

SCHEMA = Schema(
    (
        Feature("x"),
        Feature("y"),
        Feature("z z", special=(Level(-1, "none"),)),
        Feature("grade", categories=(Level(2), Level(0), Level("top"))),
    )
)
CODINGS = {feature.name: Coding(feature.codes, feature.is_category) for feature in SCHEMA}
SIGNS = ("+", "-", "*", "/", "**", "%", "<", "<=", ">", ">=", "==", "!=", "and", "or")
TEMPLATES = [
    *(f"({{}} {sign} {{}})" for sign in SIGNS),
    *(f"{name}({{}})" for name in ("abs", "ceil", "floor", "round", "sqrt", "log", "-")),
    "(not {})", "min({}, {})", "max({}, {})", "where({}, {}, {})", "({} if {} else {})", "emi({}, {}, {})",
    "({} < {} <= {})",
]  # fmt: skip
ATOMS = [
    "x", "y", "`z z`", "was(x)", "change(y)", "missing(y)", "missing(`z z`)", "0", "2", "0.5",
    "(grade == 2)", "(grade not in (0, 'top'))", "(was(grade) != 0)", "change(grade)",
    "(`z z` == 'none')", "(x in [0, 3])",
]  # fmt: skip
formulas = st.recursive(
    st.sampled_from(ATOMS),
    lambda parts: st.builds(str.format, st.sampled_from(TEMPLATES), parts, parts, parts),
    max_leaves=9,
)


def ends(low, high):
    return st.lists(st.integers(low, high), min_size=2, max_size=2).map(lambda pair: np.sort(pair) * 1.0)


@settings(max_examples=500)
@given(formulas, ends(-4, 6), ends(-4, 6), st.sampled_from([np.nan, -1, 3]), ends(0, 2))
def test_every_value_of_a_formula_lies_within_its_bounds(text, x, y, z, grade):
    formula, before = Formula(text, CODINGS), SCHEMA.columns(np.array([1.0, 2, z, 1]))
    low, high = bound(formula, SCHEMA, {"x": tuple(x), "y": tuple(y), "grade": tuple(grade)}, before)
    grid = np.ix_(np.arange(x[0], x[1] + 0.1, 0.25), np.linspace(*y, 21), np.arange(grade[0], grade[1] + 1))
    values = formula.evaluate(before | dict(zip(("x", "y", "grade"), grid, strict=True)), before)
    slack = 1e-9 * (1 + np.abs(values))
    assert not np.isfinite(low + high) or ((values >= low - slack) & (values <= high + slack)).all()
    if z != 3 and "z z" in formula.names and passes_on_unknowns(formula):
        assert np.isnan(values).all()


def test_a_monotone_formula_is_bounded_by_its_corners():
    formula = Formula("where(grade == 'top', 0, 100 * emi(x, 12, y) / `z z`)", CODINGS)
    ranges = {"x": (1e5, 2e5), "y": (12, 36), "z z": (3e4, 5e4)}
    ranges = {name: tuple(np.array(pair, dtype=float)) for name, pair in ranges.items()}
    low, high = bound(formula, SCHEMA, ranges, SCHEMA.columns(np.zeros(4)))
    assert (round(low, 3), round(high, 3)) == (6.643, 59.233)
