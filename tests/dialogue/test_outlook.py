import pytest

import bot
from bot.dialogue.outlook import outlook
from tests.dialogue.products import SMALL_DENIED, small
from tests.dialogue.talk import Talk


def without(applicant, *names):
    return {name: value for name, value in applicant.items() if name not in names}


def test_the_form_goes_on_and_nothing_is_filled_in(demo, denied):
    talk = Talk(demo, without(denied, "cibil_score", "enquiries"))
    assert "free full report" in talk("dont_know")
    assert talk.asking == "enquiries"
    assert "cibil_score" not in talk.case.details


def test_an_answer_that_was_given_is_set_aside_only_after_a_yes(demo, denied):
    talk = Talk(demo, denied)
    assert "702" in talk("dont_know", fields=("cibil_score",))
    assert talk.case.details == denied
    talk("yes")
    assert (talk.case.unknown, talk.real) == ({"cibil_score"}, None)


def test_the_passing_figures_match_brute_force(demo, approved):
    found = outlook(demo, without(approved, "cibil_score"))
    passing = [n for n in range(300, 901) if bot.decide(demo, approved | {"cibil_score": n}).approved]
    assert found.approved is None
    assert found.stretches == ((passing[0], None),)
    assert found.levels == (("no_history", bot.decide(demo, approved | {"cibil_score": -1}).approved),)


@pytest.mark.parametrize("income", range(20, 200, 15))
def test_a_blank_stands_in_only_where_no_answer_could_flip_it(income):
    applicant = SMALL_DENIED | {"income": income}
    decisions = {bot.decide(small(), applicant | {"assets": n}).approved for n in range(50)}
    real = Talk(small(), applicant, unknown=["assets"]).real
    assert (real is None) == (len(decisions) == 2)
    assert real is None or {real.decision.approved} == decisions


def test_no_result_is_given_while_the_answer_could_flip_it(demo, approved):
    talk = Talk(demo, approved, unknown=["cibil_score"], confirmed=False)
    assert "depends on your CIBIL score" in talk("yes")
    assert talk.real is None
    talk("provide", values={"cibil_score": 781})
    assert talk.real.decision.approved


def test_a_rule_that_fails_anyway_is_told_and_a_stand_in_is_only_a_what_if(demo, denied):
    talk = Talk(demo, denied, unknown=["cibil_score"], confirmed=False)
    text = talk("yes")
    assert "would not change the result" in text
    assert "84%" in text
    assert "Option 1" in talk("yes")
    assert (talk.real, list(talk.case.what_if)) == (None, ["cibil_score"])
    assert "cibil_score" not in talk.case.details


def test_an_unknown_answer_is_never_a_reason(demo, denied):
    talk = Talk(demo, denied, unknown=["card_utilisation", "savings"])
    named = {factor.feature for factor in talk.real.reasons + talk.real.hurt + talk.real.helped}
    assert named
    assert named.isdisjoint(talk.case.unknown)
    assert "Whether the options work does depend" in talk("how")


def test_knowing_nothing_gives_no_result(demo, denied):
    talk = Talk(demo, denied, unknown=denied, confirmed=False)
    assert "cannot give a result yet" in talk("yes")
