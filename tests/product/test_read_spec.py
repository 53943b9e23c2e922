import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import KyunError
from bot.product.decision import meets_rules
from bot.product.features import Action
from bot.product.read_spec import MAX_SPEC_CHARACTERS, parse_toml, read_spec
from bot.product.sections import SpecError
from bot.product.spec import RecourseSettings
from tests.product.specs import ROWS, SOURCE, read


def test_defaults():
    spec = read()
    assert (spec.threshold, spec.baseline, spec.standing, spec.currency) == (
        0.5,
        "just_approved",
        "estimate",
        None,
    )
    assert spec.recourse == RecourseSettings(max_changes=3, per_change=0.0, margin=0.0, plausible=False)
    assert not any(feature.action for feature in spec.schema)


def test_a_range_is_inferred_from_quantities_alone_and_is_never_declared():
    score = read().schema["score"]
    assert (score.low, score.high, score.minimum, score.maximum) == (650, 700, None, None)


def test_an_action_takes_what_it_leaves_out_from_the_reference():
    assert read("features.income.action = { up = 50 }").schema["income"].action == Action(
        step=5, up=50, scale=40
    )


def test_moves_name_categories_of_any_type():
    schema = read(
        """
        features.owner.action.moves = { false = [true] }
        features.term.action.moves = { 60 = [36] }
        """
    ).schema
    assert schema["owner"].action.moves == {False: (True,)}
    assert schema["term"].action.moves == {60: (36,)}


def test_formulas_are_computed_in_order_whatever_their_order_in_the_file():
    text = """
        features.double.formula = "2 * share"
        features.share.formula = "`loan amount` / income"
    """
    spec, reference = read_spec(parse_toml(text), SOURCE, ROWS)
    np.testing.assert_array_equal(reference[:, -2:], [[10, 5], [9, 4.5], [np.nan, np.nan]])
    assert spec.schema.sources("double") == {"income", "loan amount"}


def test_causes_come_before_what_they_cause():
    effects = read(
        """
        effects = [
            { cause = "score", feature = "loan amount", formula = "1" },
            { cause = "income", feature = "score", formula = "score + change(income)" },
        ]
        """
    ).effects
    assert [effect.cause for effect in effects] == ["income", "score"]


def test_rules_exempt_special_codes_and_bind_only_where_told():
    assert meets_rules(read('rules.floor = { feature = "score", min = 680 }'), ROWS).tolist() == [
        True,
        True,
        False,
    ]
    spec = read("""rules.fixed = { feature = "job", allowed = ["fixed"], when = "`loan amount` > 950" }""")
    assert meets_rules(spec, ROWS).all()


def test_the_lenders_word_wins_over_what_was_inferred():
    assert read('features.income.label.hindi = "आय"').schema["income"].wording.label.keys() == {
        "en",
        "hinglish",
        "hindi",
    }
    assert read('features.income.label = "rent"').schema["income"].wording.label == {"en": "rent"}
    assert read('features.score.role = "income"').schema.with_role("income").name == "score"
    assert read('features.income.better = "none"').schema["income"].better is None
    assert read("features.score.special = []").schema["score"].low == -9


def test_an_inferred_step_is_not_used_for_a_move_the_other_way():
    assert read("features.income.action.up = 5").schema["income"].wording.step
    assert not read("features.income.action.down = 5").schema["income"].wording.step


def test_a_bare_special_code_keeps_its_inferred_words():
    assert read("features.score.special = [-9]").schema["score"].special[0].label == {"en": "no record"}


MISTAKES = {
    "treshold = 0.5": ("treshold", "'threshold'"),
    "threshold = 50": ("threshold", "from 0 to 1"),
    "threshold = nan": ("threshold", "from 0 to 1"),
    'currency = "rupees"': ("currency", "three-letter"),
    'reasons.baseline = "approved"': ("reasons.baseline", "'just_approved'"),
    "recourse.max_changes = 1.5": ("recourse.max_changes", "whole"),
    'recourse.plausible = "yes"': ("recourse.plausible", "true or false"),
    'recourse.valid.x = "change(income) > 0"': ("recourse.valid.x", "only for effects"),
    "features.incme.min = 0": ("features.incme", "'income'"),
    "features.income = { min = 9, max = 1 }": ("features.income.min", "above max"),
    "features.income.action.stp = 1": ("features.income.action.stp", "'step'"),
    "features.income.action.step = 0": ("features.income.action.step", "above 0"),
    "features.income = { protected = true, action.up = 1 }": ("features.income.action", "protected"),
    'features.income.label.hinglsh = "x"': ("features.income.label.hinglsh", "'hinglish'"),
    'features.income.statement = "It is {valeu}."': ("features.income.statement.en", "'value'"),
    'features.income.question = "Is it {value}?"': ("features.income.question.en", "{value}"),
    'features.job.action.moves.partime = ["fixd"]': ("features.job.action.moves.partime", "'fixed'"),
    "features.job.min = 0": ("features.job.min", "category"),
    "features.sex.protcted = true": ("features.sex.protcted", "'protected'"),
    'features.x.formula = "incme * 2"': ("features.x.formula", "'income'"),
    'features = { x.formula = "y", y.formula = "x" }': ("features", "circle"),
    'rules.r = { feature = "scor", min = 1 }': ("rules.r.feature", "'score'"),
    'rules.r = { feature = "score" }': ("rules.r", "min or max"),
    'effects = [{ cause = "income", feature = "score" }]': ("effects[1].formula", "needed"),
    'effects = [{ cause = "score", feature = "score", formula = "1" }]': ("effects", "circle"),
}


@pytest.mark.parametrize("text", MISTAKES)
def test_a_mistake_is_named_by_its_key(text):
    key, hint = MISTAKES[text]
    with pytest.raises(SpecError) as raised:
        read(text)
    (mistake,) = raised.value.mistakes
    assert mistake.startswith(f"{key}: ")
    assert hint in mistake


def test_every_mistake_is_reported_at_once():
    with pytest.raises(SpecError, match="3 mistakes"):
        read("treshold = 1\nfeatures.income.mn = 0\nlender.nme = 'x'")


@pytest.mark.parametrize("text", ["a = ", "a = " + "[" * 5000, "#" * (MAX_SPEC_CHARACTERS + 1)], ids=range(3))
def test_text_that_is_not_a_spec(text):
    with pytest.raises(KyunError, match=r"product\.toml"):
        read(text)


FULL = parse_toml(
    """
    threshold = 0.5
    title.en = "loan"
    lender.name = "x"
    recourse = { max_changes = 2, require.a = "income > 0", valid.b = "score > 0" }
    rules.r = { feature = "job", allowed = ["fixed"], when = "income > 0" }
    effects = [{ cause = "income", feature = "score", formula = "score", assumed = true }]
    features.income = { min = 0, unit = "money", label.en = "x", action = { step = 1, down = 5 } }
    features.score = { special = [{ value = -9, name = "none", synonyms.en = ["x"] }], better = "higher" }
    features.job = { categories.fixed.label = "x", action.moves.fixed = ["partime"] }
    features.share.formula = "income / 2"
    """
)
ANYTHING = st.recursive(
    st.booleans()
    | st.floats()
    | st.integers()
    | st.sampled_from([10**400, "", "income", "job", "fixed", "{", "\x1b"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["en", "value", "formula", "min", "fixed", "x"]), inner, max_size=2)
    ),
    max_leaves=3,
)


def _paths(node, path=()):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield (*path, key)
        yield from _paths(node[key], (*path, key))


def _with(node, path, value):
    if not path:
        return value
    changed = node.copy()
    changed[path[0]] = _with(node[path[0]], path[1:], value)
    return changed


@settings(max_examples=600)
@given(st.sampled_from(list(_paths(FULL))), ANYTHING)
def test_any_value_anywhere_is_read_or_refused_by_key(path, value):
    try:
        spec, reference = read_spec(_with(FULL, path, value), SOURCE, ROWS)
    except SpecError as error:
        assert all(": " in mistake and mistake.isprintable() for mistake in error.mistakes)
    else:
        assert meets_rules(spec, reference).shape == (len(ROWS),)


def test_a_flood_of_mistakes_or_of_features_is_cut_short():
    with pytest.raises(SpecError, match="rest was not read"):
        read("".join(f"key{number} = 1\n" for number in range(1000)))
    with pytest.raises(KyunError, match="2,000 features"):
        read("".join(f"features.f{number}.formula = '1'\n" for number in range(2000)))
