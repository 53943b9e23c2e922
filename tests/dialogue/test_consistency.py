"""One answer must not contradict another, or repeat what has just been read."""

import bot
from tests.dialogue.talk import Talk


def test_the_nearest_way_out_can_be_timed_priced_and_tried(demo, approved):
    talk = Talk(demo, approved | {"age": 19, "months_in_job": 20})
    assert not talk.real.options
    text = talk("how_long")
    assert "about 24 months" in text
    assert "3 to 6 months" not in text
    assert "Option 1" in talk("how", cues=["cost"])
    assert "the model says approved" in talk("what_if", option=1)


def test_someone_past_the_age_limit_is_not_told_to_wait(demo, approved):
    text = Talk(demo, approved | {"age": 64})("how_long")
    assert "Waiting will not help" in text
    assert "apply again" not in text


def test_a_low_score_with_no_plan_is_told_how_long_a_score_takes(demo, approved):
    assert "4 to 12 months" in Talk(demo, approved | {"cibil_score": 500})("how_long")


def test_a_narrow_pass_is_said_of_the_what_if_and_not_of_the_real_score(demo, denied):
    text = Talk(demo, denied)("what_if", values={"loan_amount": 450_000, "tenure_months": 72})
    assert text.index("only just passes") < text.index("Your real details get")


def test_a_denied_what_if_with_a_passing_score_says_that_a_score_is_not_enough(demo, denied):
    talk = Talk(demo, denied)
    assert "not enough on its own" not in talk("what_if", values={"loan_amount": 500_000})
    assert "not enough on its own" in talk("what_if", values={"loan_amount": 460_000, "tenure_months": 72})


def test_leaving_the_what_if_out_is_said_once_until_it_is_taken_up_again(demo, denied):
    talk = Talk(demo, denied)
    for amount in (200_000, 150_000):
        talk("what_if", values={"loan_amount": amount})
        assert "without the what-if" in talk("why")
        assert "without the what-if" not in talk("how")


def test_no_history_is_not_held_to_the_score_rule_or_told_to_mend_a_score(demo, approved):
    talk, score = Talk(demo, approved | {"cibil_score": "no_history"}), ("cibil_score",)
    assert "does not hold you back" in talk("how_much", fields=score)
    assert "raising your" not in talk("effect", fields=score)
    text = talk("how", fields=score)
    assert "A history starts" in text
    assert "recover" not in text
    assert "does not hold you back" not in Talk(demo, approved)("how_much", fields=score)


def test_a_field_that_cannot_do_it_alone_points_to_the_options(demo, denied, approved):
    asked = {"fields": ("existing_emi",)}
    assert "other ways" in Talk(demo, denied)("how_much", **asked)
    assert "other ways" not in Talk(demo, approved | {"age": 64})("how_much", **asked)


def test_a_condition_that_overrides_an_earlier_one_says_so(demo, denied):
    talk = Talk(demo, denied)

    def replaces(bound, amount):
        return "replaces" in talk("limit", values={"loan_amount": amount}, bounds={"loan_amount": bound})

    assert not replaces("max", 400_000)
    assert not replaces("min", 200_000)
    assert replaces("min", 500_000)
    talk("lock", fields=("loan_amount",))
    assert replaces("min", 300_000)


def test_the_approved_who_need_more_hear_what_they_could_borrow(demo, approved):
    text = Talk(demo, approved)("limit", values={"loan_amount": 900_000}, bounds={"loan_amount": "min"})
    assert "you could borrow" in text
    assert "nothing needs to change" not in text


def test_a_lock_that_changes_nothing_does_not_repeat_the_bad_news(demo, approved):
    assert "No plan" not in Talk(demo, approved | {"age": 64})("lock", fields=("savings",))


def test_a_correction_is_retold_in_full_only_where_it_changes_something(demo, denied):
    talk = Talk(demo, denied)
    text = talk("provide", values={"age": 32})
    assert "does not change the result" in text
    assert "Option 1" not in text
    assert talk.real.values["age"] == 32
    assert "Option 1" in talk("provide", values={"monthly_income": 42_000})


def test_restating_a_detail_that_the_options_change_offers_to_rule_it_out(demo, denied):
    talk = Talk(demo, denied)
    assert "Shall I" not in talk("provide", values={"age": 31})
    assert "Shall I look" in talk("provide", values={"co_applicant_income": 0})
    talk("yes")
    assert talk.case.constraints.locked == {"co_applicant_income"}
    assert all("co_applicant_income" not in option.plan.changes for option in talk.real.options)


def test_details_are_echoed_in_the_order_of_the_form(demo):
    text = Talk(demo)("provide", values={"savings": 5000, "age": 30})
    assert text.index("Age") < text.index("Savings")


def test_the_most_that_can_be_borrowed_is_claimed_only_for_its_own_tenure(demo, denied):
    assert bot.decide(demo, denied | {"loan_amount": 490_000, "tenure_months": 84}).approved
    assert "the most you could borrow today over 72 months is ₹4,50,000" in Talk(demo, denied)("how_much")


def test_several_rules_in_the_way_are_named_in_one_sentence(demo, approved):
    text = Talk(demo, approved | {"age": 64, "cibil_score": 500})("how")
    assert "The rules on age and CIBIL score block the way." in text


def test_counts_are_grouped(demo, denied):
    assert "with 3,000 applicants" in Talk(demo, denied)("about_model")


def test_details_given_all_at_once_are_listed_once_but_corrections_are_still_echoed(demo, denied):
    talk = Talk(demo)
    assert talk("provide", values=denied).count("₹38,000") == 1
    assert "(was ₹38,000)" in talk("provide", values={"monthly_income": 40_000, "age": 33})
