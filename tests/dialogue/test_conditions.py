import bot
from tests.dialogue.talk import Talk


def plans(talk):
    return talk.real.recourse.plans


def test_a_lock_replans_at_once_and_outlives_a_correction(demo, denied):
    talk = Talk(demo, denied)
    before = plans(talk)
    locked = next(iter(before[0].actions))
    assert "Option" in talk("lock", fields=(locked,))
    talk("provide", values={"age": 32})
    assert plans(talk)
    assert all(locked not in plan.changes for plan in plans(talk))
    talk("undo")
    talk("unlock", fields=(locked,))
    assert plans(talk) == before


def test_a_limit_binds_every_plan(demo, denied):
    talk = Talk(demo, denied)
    assert "₹5,00,000 or more" in talk(
        "limit", values={"loan_amount": 500_000}, bounds={"loan_amount": "min"}
    )
    assert plans(talk)
    for plan in plans(talk):
        assert (denied | plan.changes)["loan_amount"] >= 500_000
        assert bot.decide(demo, denied | plan.changes).approved


def test_a_new_end_keeps_the_other_unless_they_clash(demo, denied):
    talk, ends = Talk(demo, denied), []
    for bound, months in (("min", 24), ("max", 48), ("min", 60)):
        talk("limit", values={"tenure_months": months}, bounds={"tenure_months": bound})
        ends.append(talk.case.constraints.limits["tenure_months"])
    assert ends == [(24, None), (24, 48), (60, None)]


def test_a_limit_may_be_relative_or_on_a_derived_feature(demo, denied):
    talk = Talk(demo, denied)
    bounds = {"monthly_income": "max", "new_emi": "max"}
    talk("limit", deltas={"monthly_income": 2_000}, values={"new_emi": 10_000}, bounds=bounds)
    assert talk.case.constraints.limits == {"monthly_income": (None, 40_000), "new_emi": (None, 10_000)}
    assert talk.real.options
    assert all(option.repayment.emi <= 10_000 for option in talk.real.options)


def test_a_lock_given_in_the_form_is_remembered(demo, denied):
    talk = Talk(demo)
    talk("lock", fields=("loan_amount",))
    talk("provide", values=denied)
    talk("yes")
    assert talk.real.constraints.locked == {"loan_amount"}


def test_a_lock_and_a_what_if_in_one_message_keep_to_their_own_fields(demo, denied):
    talk = Talk(demo, denied)
    talk("lock", "what_if", fields=("monthly_income",), values={"tenure_months": 84})
    assert (talk.case.constraints.locked, talk.case.what_if) == ({"monthly_income"}, {"tenure_months": 84})
