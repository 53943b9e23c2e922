import json
import textwrap
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bot
from bot.attribution.results import CrossCheck, GroupComparison
from bot.errors import KyunError
from bot.narrate import story
from bot.narrate.blocks import Bars, Card, as_text
from bot.narrate.narrator import Narrator
from bot.narrate.reasons import reason
from bot.narrate.report import Report
from bot.product.decision import Decision
from bot.product.spec import Rule
from bot.recourse.results import Constraints, Offer, WayOut
from tests.narrate.golden import assert_golden
from tests.narrate.samples import BURDEN_LIMIT, OPTIONS, approved, denied, factor, option, product

GOLDEN = Path(__file__).parent / "golden"
ENGLISH = Narrator(product())


def told(section, explanation, narrator=ENGLISH):
    return as_text(section(narrator, explanation))


@pytest.mark.parametrize("language", ["en", "hinglish"])
@pytest.mark.parametrize(
    ("case", "depth"), [(denied, "short"), (denied, "full"), (denied, "technical"), (approved, "full")]
)
def test_golden_story(case, depth, language):
    text = Report(product(), case(), language, depth).text
    assert_golden(text + "\n", GOLDEN / f"{case.__name__}.{depth}.{language}.txt")


@pytest.mark.parametrize("language", ["en", "hinglish"])
def test_golden_script(language):
    text = told(story.script, denied(), Narrator(product(), language))
    assert_golden(text + "\n", GOLDEN / f"script.{language}.txt")


def test_golden_json():
    text = json.dumps(Report(product(), denied()).to_dict(), indent=1, ensure_ascii=False)
    assert_golden(text + "\n", GOLDEN / "denied.json")


def test_json_is_strict_whatever_the_engine_hands_over():
    facts = denied(decision=Decision(np.False_, np.float64(0.2), 0.5, []))
    facts = replace(facts, lime=replace(facts.lime, fidelity=float("nan"), samples=np.int64(5)))
    result = Report(product(), facts).to_dict()
    assert json.loads(json.dumps(result, allow_nan=False)) == result
    assert (result["approved"], result["lime"]["fidelity"]) == (False, None)
    assert type(result["probability"]) is float


def test_every_json_key_is_documented():
    def keys(value):
        if isinstance(value, list):
            return {key for item in value for key in keys(item)}
        return {*value, *keys(list(value.values()))} if isinstance(value, dict) else set()

    stuck = denied(options=(), way_out=WayOut("changes", plan=OPTIONS[0].plan), way_out_option=OPTIONS[0])
    found = keys([Report(product(), facts).to_dict() for facts in (denied(), approved(), stuck)])
    page = (Path(__file__).parents[2] / "docs" / "json.md").read_text("utf-8")
    assert {key for key in found - set(denied().values) if f"`{key}`" not in page} == set()


def test_the_approved_have_no_reasons():
    report = Report(product(), approved())
    assert (report.approved, report.probability, report.to_dict()["reasons"]) == (True, 0.82, [])


@pytest.mark.parametrize("language", ["en", "hinglish"])
@pytest.mark.parametrize(("depth", "most_lines"), [("short", 12), ("full", 56)])
def test_a_story_is_no_wall_of_text_and_has_no_jargon(depth, most_lines, language):
    text = Report(product(), denied(), language, depth).text
    assert sum(len(textwrap.wrap(line, 80)) or 1 for line in text.split("\n")) <= most_lines
    assert not [word for word in ("shap", "lime", "log-odds", "r²") if word in text.lower()]


@pytest.mark.parametrize("language", ["en", "hinglish"])
@pytest.mark.parametrize("standing", ["demo", "estimate"])
@pytest.mark.parametrize("case", [denied, approved])
def test_a_model_that_does_not_decide_always_says_so(case, standing, language):
    narrator = Narrator(product(standing=standing), language)
    texts = [as_text(story.story(narrator, case(), depth)) for depth in ("short", "full")]
    for text in (*texts, told(story.script, case(), narrator)):
        assert standing in text
        assert narrator.say(f"decision.{case.__name__}.decides") not in text


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            factor("burden", 28, value=40.004, rule=BURDEN_LIMIT),
            "yours is 40.004%. A fixed rule allows at most 40%.",
        ),
        (
            factor("burden", 28.4, value=27.6),
            "27.6%. The typical figure for approved applicants is higher: 28.4%. Even so",
        ),
        (factor("burden", 28, value=None), "cannot be worked out"),
        (factor("score", 761, value="no_history"), "is 761. This is not a bad score."),
        (factor("score", 702), "typical of approved applicants too. Even so"),
        (factor("score", None, changeable=False), "yours is 702. No step here can change this."),
        (
            factor("trades", 3),
            'shows "no figure on record (code -7)". The typical figure for approved applicants is 3.',
        ),
        (factor("assets", 4, value=None), "Assets: this is blank in your application."),
        (
            factor("assets", 40),
            "yours is ₹12,500. The typical figure for approved applicants is higher: ₹40,000.",
        ),
        (
            factor("debt_ratio", 0.07),
            "yours is 31.25%. The typical figure for approved applicants is lower: 7%.",
        ),
        (factor("owns_home", True), 'says "no". For approved applicants it is most often "yes".'),
        (
            factor("years_here", 0),
            "yours is 1 year. The typical figure for approved applicants is lower: 0 years.",
        ),
        (factor("sex", "male"), "This is a protected trait"),
        (
            factor("job_type", "fixed", rule=Rule("r", "job_type", allowed=("fixed", "none"))),
            'only "fixed" or "none"',
        ),
        (factor("years_here", 5, rule=Rule("r", "years_here", 2, 60)), "allows only 2 to 60 years"),
    ],
)
def test_a_reason(given, expected):
    assert expected in reason(ENGLISH, given)


@pytest.mark.parametrize("depth", ["short", "full"])
def test_a_protected_trait_that_hurt_is_named_even_when_it_is_no_leading_reason(depth):
    facts = denied(hurt=(*denied().hurt, factor("sex", "male", -0.05)))
    assert "protected trait against you: sex" in Report(product(), facts, depth=depth).text


def test_that_several_reasons_cannot_be_changed_is_said_once():
    reasons = (factor("score", 761, changeable=False), factor("card", 25), factor("trades", 3))
    text = told(story.reasons, denied(reasons=reasons))
    assert text.endswith("No step here can change reasons 1 and 3.") and text.count("No step") == 1


def test_a_narrow_miss_does_not_read_as_a_pass():
    text = told(story.decision, denied(decision=Decision(False, 0.926, 0.934, [])))
    assert "92.6 out of 100, and the pass mark is 93.4" in text


def test_a_passing_score_with_a_failed_rule_blames_the_rule():
    text = told(story.decision, denied(decision=Decision(False, 0.7, 0.5, ["burden_limit"])))
    assert text.endswith("That is enough, but a fixed rule is not met.")


@pytest.mark.parametrize(
    ("plan", "step"),
    [
        (option({"income": 41_250.5}), "Raise your income from ₹38,000 to ₹41,250.50."),
        (
            option({"income": 45_000}, open_ended=("income",)),
            "Raise your income from ₹38,000 to at least ₹45,000.",
        ),
        (option({"card": 0}, open_ended=("card",)), "Bring your card use down from 72% to 0%."),
        (option({"debt_ratio": 0.1 + 0.2}), "Bring your debt ratio down from 31.25% to 30%."),
        (option({"assets": 12.5625}), "Raise your assets from ₹12,500 to ₹12,562.50."),
        (option({"owns_home": True}), 'Change your owns home from "no" to "yes".'),
    ],
)
def test_a_step(plan, step):
    (card,) = story.option(ENGLISH, denied(), plan)
    assert (card.title, card.steps) == ("One option", (step,))


def test_an_assumed_effect_is_never_told_as_certain():
    (card,) = story.option(ENGLISH, denied(), option({"card": 30}, follows={"score": 723}))
    assert card.notes == ("It may also take your credit score from 702 to 723.",)


@pytest.mark.parametrize(
    ("complete", "way_out", "said", "unsaid"),
    [
        (True, WayOut("score"), "No plan passes", "may still exist"),
        (True, WayOut("score"), "ask the lender for a review", "nearest"),
        (False, WayOut("score", proved=False), "one may still exist", "do not lift"),
        (
            True,
            WayOut("rule", ("burden",), ("burden_limit",)),
            "rule on EMI share of income. A fixed",
            "nearest",
        ),
        (
            True,
            WayOut("lock", ("income",), plan=OPTIONS[1].plan),
            "you set on income. Here is the nearest",
            "rule on",
        ),
        (True, WayOut("reach", ("income",), plan=OPTIONS[1].plan), "than usual in income", "rule on"),
        (True, WayOut("changes", ("income",), plan=OPTIONS[1].plan), "more changes", "rule on"),
        (True, WayOut("margin", plan=OPTIONS[1].plan), "only just", "rule on"),
        (True, WayOut("realism"), "unlike those of real borrowers", "nearest"),
    ],
)
def test_the_way_out(complete, way_out, said, unsaid):
    facts = denied(options=(), complete=complete, way_out=way_out, way_out_option=way_out.plan and OPTIONS[1])
    blocks = story.options(ENGLISH, facts)
    assert said in blocks[0].text
    assert unsaid not in blocks[0].text
    assert isinstance(blocks[-1], Card) == (way_out.plan is not None)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"offer": None}, "no loan amount passes today."),
        (
            {"offer": None, "constraints": Constraints(frozenset({"tenure"}))},
            "within the limits that you set",
        ),
        (
            {"offer": Offer(10_000, {"amount": 10_000}, 10_000, advisable=False)},
            "₹10,000. That is a limit and not advice",
        ),
        (
            {"offer": Offer(10_000, {"amount": 10_000}, 10_000, ends_with_data=True)},
            "model, you could borrow ₹10,000 today, over 36 months. Larger amounts were not tried",
        ),
    ],
)
def test_the_most_that_could_be_borrowed(changes, said):
    assert said in told(story.offer, denied(**changes))


@pytest.mark.parametrize(
    ("verdict", "said"),
    [
        ("signs", "disagrees about card use"),
        ("ranks", "disagrees on what mattered"),
        ("poor_fit", "too rough"),
    ],
)
def test_a_doubtful_cross_check_reaches_even_the_short_story(verdict, said):
    check = CrossCheck(False, verdict, (GroupComparison("card", ("card",), -0.6, 0.5, True, False),))
    assert said in Report(product(), denied(cross_check=check), depth="short").text


@pytest.mark.parametrize("agree", [True, False])
@pytest.mark.parametrize("failed_rules", [[], ["burden_limit"]])
def test_doubt_about_the_score_is_no_doubt_about_a_failed_rule(agree, failed_rules):
    check = CrossCheck(agree, "agree" if agree else "ranks", ())
    explanation = denied(cross_check=check, decision=Decision(False, 0.2, 0.5, failed_rules))
    is_said = "A failed rule is certain" in told(story.cross_check, explanation)
    assert is_said == (bool(failed_rules) and not agree)


def test_bars_are_signed_and_scaled_to_the_longest():
    (bars,) = story.weights(ENGLISH, denied())
    assert isinstance(bars, Bars)
    assert [bar.size for bar in bars.bars] == pytest.approx([-1, -6 / 9, -4 / 9, -2 / 9, 3 / 9])


def test_an_unknown_depth_or_language_is_refused():
    with pytest.raises(KyunError, match="short, full, technical"):
        story.story(ENGLISH, denied(), "long")
    with pytest.raises(KyunError, match="Did you mean 'hinglish'"):
        Report(product(), denied(), "hinglis")


@pytest.mark.parametrize(
    ("change", "said", "unsaid"),
    [
        ({"age": 19}, "years. Only time can change this.", "Rules differ"),
        ({"age": 64}, "Rules differ between lenders", "apply again"),
        ({"cibil_score": 560}, "usually mends a score, in 4 to 12 months", "Rules differ"),
    ],
)
def test_a_rule_that_no_step_meets_still_gets_advice_that_fits(demo, request, change, said, unsaid):
    text = bot.explain(demo, request.getfixturevalue("approved") | {"months_in_job": 12} | change).text
    assert said in text and unsaid not in text
