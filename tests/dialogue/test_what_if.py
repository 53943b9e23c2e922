import pytest

import bot
from bot.understand.meaning import Doubt
from tests.dialogue.talk import Talk


def tried(talk):
    return talk.explainer.tried(talk.case)


def test_what_ifs_stack_and_never_touch_the_real_details(demo, denied):
    talk = Talk(demo, denied)
    real = talk.real
    talk("what_if", values={"loan_amount": 400_000})
    talk("what_if", deltas={"loan_amount": -100_000})
    text = talk("what_if", values={"tenure_months": 60})
    assert talk.case.what_if == {"loan_amount": 300_000, "tenure_months": 60}
    assert "₹7,295" in text  # The EMI on ₹3,00,000 at 16% over 60 months.
    assert tried(talk).decision == bot.decide(demo, denied | talk.case.what_if)
    assert (talk.case.details, talk.real) == (denied, real)
    talk("what_if", cues=["drop_what_if"])
    assert talk.case.what_if == {}


def test_a_rule_that_still_fails_is_named(demo, denied):
    text = Talk(demo, denied)("what_if", values={"cibil_score": 900, "savings": 5_000_000})
    assert "still says denied" in text
    assert "at most 55%" in text


def test_a_what_if_is_range_checked(demo, denied):
    talk = Talk(demo, denied)
    assert "900" in talk("what_if", deltas={"cibil_score": 500})
    assert talk.case.what_if == {}
    assert talk.state.awaited.meant_as.intents == ("what_if",)


def test_a_guess_in_a_what_if_stays_a_what_if(demo, denied):
    talk = Talk(demo, denied)
    talk("what_if", doubts=(Doubt("scale", "monthly_income", 60, 60_000),))
    talk("yes")
    assert (talk.case.details, talk.case.what_if) == (denied, {"monthly_income": 60_000})


def test_waiting_clears_enquiries_but_less_time_makes_no_one_younger(demo, denied):
    talk = Talk(demo, denied)
    talk("what_if", deltas={"months_in_job": 12})
    assert tried(talk).values.items() >= {"age": 32, "enquiries": 0, "late_payments": 0}.items()
    talk("what_if", values={"months_in_job": 8})
    assert tried(talk).values["age"] == 31


def test_repaying_a_loan_spends_savings_or_says_that_they_fall_short(demo, denied):
    talk = Talk(demo, denied)
    talk("what_if", deltas={"existing_emi": -2_000})
    assert tried(talk).values["savings"] == 40_000 - 12 * 2_000
    assert "savings would not cover" in talk("what_if", values={"existing_emi": 0})


def test_an_assumed_effect_is_never_counted_as_certain(demo, denied):
    talk = Talk(demo, denied)
    talk("what_if", values={"card_utilisation": 30})
    assert tried(talk).values["cibil_score"] == 702


def test_trying_an_option_agrees_with_the_option(demo):
    checked = 0
    for row in demo.reference[:60]:
        talk = Talk(demo, demo.schema.decode(row))
        for number, option in enumerate(talk.real.options, 1):
            text = talk("what_if", option=number)
            if option.plan.conditional:
                assert "may not happen" in text or tried(talk).decision.approved
            else:
                assert tried(talk).decision.approved
                assert tried(talk).decision.probability == pytest.approx(option.plan.probability)
            talk("what_if", cues=["drop_what_if"])
            checked += 1
    assert checked > 10


def test_a_what_if_can_be_made_real(demo, denied):
    talk = Talk(demo, denied)
    talk("what_if", deltas={"months_in_job": 12})
    talk("what_if", cues=["keep_what_if"])
    assert talk.case.details == denied | {"months_in_job": 32, "age": 32, "enquiries": 0, "late_payments": 0}
    assert talk.case.what_if == {}


def test_answers_say_whether_they_are_about_the_what_if(demo, denied, approved):
    talk = Talk(demo, denied)
    talk("what_if", values={"loan_amount": 500_000})
    assert "What-if in force (loan amount: ₹5,00,000)" in talk("why")
    talk("what_if", values=approved)
    text = talk("why")
    assert "for your real details" in text
    assert "84%" in text


def test_options_under_a_what_if_say_so_and_a_lock_goes_back_to_the_real_details(demo, denied):
    talk = Talk(demo, denied)
    talk("what_if", values={"loan_amount": 500_000})
    assert "only together with the what-if" in talk("how")
    assert "only together with the what-if" in talk("how", option=1)
    talk("lock", "how", fields=("tenure_months",))
    assert talk.state.listed == talk.real


def test_a_supposed_answer_in_the_form_is_asked_back(demo):
    talk = Talk(demo)
    assert "do you mean 30 years" in talk("what_if", values={"age": 30})
    talk("yes")
    assert talk.case.details == {"age": 30}
