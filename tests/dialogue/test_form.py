import pytest

from bot.dialogue.history import UNDO_LIMIT
from bot.understand.meaning import Doubt
from tests.dialogue.products import SMALL_DENIED, small
from tests.dialogue.talk import Talk

SCALE = Doubt("scale", "monthly_income", 45, 45_000)


def test_questions_come_in_schema_order_and_end_in_a_read_back(demo, denied):
    talk = Talk(demo)
    for name, value in denied.items():
        assert talk.asking == name
        text = talk("provide", values={name: value})
    assert (talk.asking, talk.stage, talk.real) == (None, "confirm", None)
    assert "₹6,00,000" in text
    assert "84%" in text
    assert "denied" in talk("yes")
    assert talk.real.values.items() >= denied.items()


def test_several_details_are_echoed_and_not_asked_again(demo):
    talk = Talk(demo)
    text = talk("provide", values={"age": 31, "months_in_job": 20, "monthly_income": 45_000})
    assert "₹45,000" in text
    assert "20 months" in text
    talk("provide", values={"employment": "salaried"})
    assert talk.asking == "co_applicant_income"


@pytest.mark.parametrize(
    "meaning", [{"values": {"age": 230}}, {"doubts": (Doubt("out_of_range", "age", 230),)}]
)
def test_a_figure_out_of_range_is_asked_again_with_the_range(demo, meaning):
    talk = Talk(demo, {"savings": 5_000})
    text = talk("provide", **meaning)
    assert "230" in text
    assert "75" in text
    assert (talk.asking, talk.case.details) == ("age", {"savings": 5_000})


def test_a_guess_is_stored_only_after_a_yes(demo):
    talk = Talk(demo)
    assert "45: do you mean ₹45,000" in talk("provide", values={"age": 31}, doubts=(SCALE,))
    assert talk.case.details == {"age": 31}
    talk("yes")
    assert talk.case.details == {"age": 31, "monthly_income": 45_000}


def test_a_refused_guess_is_asked_for_afresh(demo):
    talk = Talk(demo)
    talk("provide", doubts=(SCALE,))
    talk("no")
    assert (talk.asking, talk.case.details) == ("monthly_income", {})


@pytest.mark.parametrize("between", [(), ("no",)])
def test_a_figure_that_is_repeated_stands(demo, between):
    talk, doubt = Talk(demo), Doubt("scale", "savings", 50, 50_000)
    talk("provide", doubts=(doubt,))
    for intent in between:
        talk(intent)
    talk("provide", doubts=(doubt,))
    assert talk.case.details == {"savings": 50}


def test_a_second_doubt_waits_its_turn(demo):
    talk = Talk(demo)
    talk("provide", doubts=(SCALE, Doubt("scale", "savings", 2, 200_000)))
    assert "₹2,00,000" in talk("yes")
    talk("yes")
    assert talk.case.details == {"monthly_income": 45_000, "savings": 200_000}


def test_a_yes_to_a_guess_is_not_a_yes_to_the_read_back(demo, denied):
    talk = Talk(demo, denied, confirmed=False)
    talk("provide", doubts=(SCALE,))
    talk("yes")
    assert (talk.stage, talk.case.details["monthly_income"]) == ("confirm", 45_000)


def test_a_question_in_the_form_is_answered_and_the_form_goes_on(demo):
    talk = Talk(demo)
    text = talk("define", terms=("emi",))
    assert "instalment" in text
    assert text.endswith("How old are you?")
    assert "13 questions left" in talk("why")


def test_a_correction_at_the_read_back_is_confirmed_again(demo, denied):
    talk = Talk(demo, denied, confirmed=False)
    assert "Which detail" in talk("no")
    assert "Is this all correct" in talk("yes", "provide", values={"savings": 1})
    assert talk.stage == "confirm"


def test_a_correction_after_the_decision_decides_again(demo, denied, approved):
    talk = Talk(demo, denied)
    assert "(was ₹38,000)" in talk("provide", values=approved)
    assert talk.real.decision.approved


def test_a_change_counts_from_the_present_answer(demo, denied):
    talk = Talk(demo, denied)
    talk("provide", deltas={"monthly_income": 2_000}, ratios={"savings": 1.1})
    assert (talk.case.details["monthly_income"], talk.case.details["savings"]) == (40_000, 44_000)


def test_a_derived_feature_is_never_stored(demo, denied):
    talk = Talk(demo, denied)
    assert "I work out" in talk("provide", values={"foir": 30})
    assert talk.case.details == denied


def test_undo_goes_back_through_everything_and_a_restart_too(demo, denied):
    talk, cases = Talk(demo), []
    steps = [
        (("provide",), {"values": denied}),
        (("yes",), {}),
        (("lock",), {"fields": ("savings",)}),
        (("what_if",), {"values": {"tenure_months": 60}}),
        (("restart",), {}),
    ]
    for intents, carried in steps:
        cases.append(talk.case)
        talk(*intents, **carried)
        talk("help")
    assert talk.case.details == {}
    for case in reversed(cases):
        talk("undo")
        assert talk.case == case
    assert "nothing to undo" in talk("undo")


def test_the_memory_for_undo_is_bounded():
    talk = Talk(small())
    for step in range(UNDO_LIMIT + 5):
        talk("provide", values={"income": step % 2})
    assert len(talk.state.earlier) == UNDO_LIMIT


def test_bare_numbers_have_no_currency():
    talk = Talk(small(), SMALL_DENIED, confirmed=False)
    assert "₹" not in talk("summary") + talk("yes")


def test_a_blank_is_kept_only_where_the_model_takes_one():
    talk = Talk(small(), SMALL_DENIED)
    talk("provide", values={"assets": None})
    assert talk.real.values["assets"] is None
    assert "cannot decide" in talk("provide", values={"income": None})
    assert talk.case.details["income"] == 70


def test_each_miss_offers_more_and_the_offers_come_round_again():
    talk = Talk(small(), SMALL_DENIED)
    texts = [talk("out_of_scope") for _ in range(4)]
    assert len(set(texts[:3])) == 3
    assert "person" in texts[2]
    assert texts[3] == texts[0]
