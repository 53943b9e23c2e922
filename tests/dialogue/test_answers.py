from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bot
from bot.dialogue.answers.meanings import TERM_FOR_ROLE
from bot.dialogue.reply import Save
from bot.narrate.checks import english_phrases
from bot.product.product import ModelCard
from bot.understand.lexicon import lexicon
from bot.understand.meaning import Cue, Doubt, Intent
from tests.dialogue.products import SMALL_DENIED, SMALL_SPEC, small
from tests.dialogue.talk import Talk


@pytest.mark.parametrize("intent", sorted(set(get_args(Intent)) - {"out_of_scope"}))
def test_every_intent_has_an_answer_of_its_own_in_both_languages(demo, denied, intent):
    talk = Talk(demo, denied)
    talk(intent, fields=("savings",))
    assert talk.state.misses == 0
    assert "" != talk.text("en") != talk.text("hinglish") != ""


def test_the_glossary_has_every_term_that_is_understood():
    terms = {term for tags in lexicon().terms.tags.values() for term in tags} | set(TERM_FOR_ROLE.values())
    assert {f"glossary.{term}" for term in terms} == {
        key for key in english_phrases() if key.startswith("glossary.")
    }


def test_how_much_is_the_figure_at_which_the_decision_turns():
    turn = next(n for n in range(70, 201) if bot.decide(small(), SMALL_DENIED | {"income": n}).approved)
    text = Talk(small(), SMALL_DENIED)("how_much", fields=("income",))
    assert any(f"at {figure}." in text for figure in range(turn, turn + 5))


def test_how_much_names_the_rule_that_one_field_cannot_mend(demo, denied):
    text = Talk(demo, denied)("how_much", fields=("cibil_score",))
    assert "No change to your CIBIL score alone" in text
    assert "EMI share of income" in text


def test_the_approved_hear_their_room_for_any_field(demo, approved):
    assert "still approves you" in Talk(demo, approved)("how", fields=("monthly_income",))


def test_effect_gives_the_direction():
    talk = Talk(small(), SMALL_DENIED)
    assert "raising your income lifts" in talk("effect", fields=("income",))
    assert "raising your debt lowers" in talk("effect", fields=("debt",))


def test_effect_follows_a_field_through_what_is_worked_out_from_it(demo, denied):
    text = Talk(demo, denied)("effect", fields=("monthly_income",))
    assert "84%" in text
    assert "You do not meet it" in text


def test_no_history_is_neither_a_bad_score_nor_one_that_meets_the_rule(demo, denied):
    text = Talk(demo, denied | {"cibil_score": "no_history"})("effect", fields=("cibil_score",))
    assert "not a bad score" in text
    assert "You meet it" not in text


def test_a_protected_trait_in_use_is_owned_up_to(demo, denied):
    text = Talk(small(), SMALL_DENIED)("fairness")
    assert "reads a protected trait: sex" in text
    assert "pulled the model's score down" in text
    assert "does not prove" in Talk(demo, denied)("fairness")


def test_a_trait_that_the_spec_does_not_mark_is_still_listed():
    product = small(SMALL_SPEC.replace("protected = true", "protected = false"))
    assert "sex" in Talk(product, SMALL_DENIED)("fairness")


def test_accuracy_is_only_what_was_measured(demo):
    card = ModelCard("boosting", auc=0.81, wrongly_denied=0.07, wrongly_approved=0.12, measured_at=0.4)
    text = Talk(replace(demo, card=card))("about_model", cues=["accuracy"])
    assert all(
        figure in text for figure in ("81 times", "no to about 7", "yes to about 12", "pass mark of 40")
    )
    assert "cannot give you a figure" in Talk(small())("about_model", cues=["accuracy"])


def test_further_options_keep_their_numbers_and_are_approved(demo, denied):
    talk = Talk(demo, denied)
    first = talk.real.options
    assert "Option 4" in talk("how", cues=["more_options"])
    assert "Option 4" in talk("how", option=4)
    assert talk.state.listed.options[:3] == first
    assert all(bot.decide(demo, denied | one.plan.changes).approved for one in talk.state.listed.options)
    assert "There are only" in talk("how", option=20)


def test_the_quickest_option_works_today(demo, denied):
    assert "you can do this today" in Talk(demo, denied)("how", cues=["quickest"])


def test_three_depths(demo, denied):
    talk = Talk(demo, denied)
    technical, full, short = talk("simpler", cues=["technical"]), talk("simpler"), talk("simpler")
    assert len(short) < len(full) < len(technical)
    assert ("SHAP" in technical, "SHAP" in full) == (True, False)


def test_simpler_is_about_the_last_answer(demo, denied):
    talk = Talk(demo, denied)
    talk("human")
    assert talk("simpler").startswith("In short: call")
    talk("what_if", values={"savings": 0})
    assert "would say no" in talk("simpler")
    talk("define", terms=("emi",))
    assert "instalment" in talk("simpler")
    assert talk.state.depth == "full"


def test_distress_comes_before_anything_else_and_the_form_waits(demo, denied):
    assert "14416" in Talk(demo, denied)("why", cues=["distress"]).split("\n\n")[1]
    assert "How old" not in Talk(demo)("social", cues=["distress"])


def test_it_will_not_try_false_details(demo, denied):
    talk = Talk(demo, denied)
    assert "crime" in talk("what_if", cues=["falsify"], values={"monthly_income": 90_000})
    assert (talk.case.details, talk.case.what_if) == (denied, {})


def test_contacts_come_from_the_lenders_file(demo):
    own = replace(demo, overrides={"locales/contacts.toml": '[fraud]\nhelpline = "555"'})
    assert "555" in Talk(own)("trust", cues=["scam"])


def test_a_letter_is_shown_and_saved_only_on_request(demo, denied):
    talk = Talk(demo, denied)
    assert "84%" in talk("letter")
    assert Save("letter") not in talk.replies
    talk("yes")
    assert Save("letter") in talk.replies


@pytest.mark.parametrize(
    "intent", ["decision", "why", "how", "how_much", "effect", "compare", "letter", "what_if"]
)
def test_withheld_reasons_stay_withheld(demo, denied, intent):
    text = Talk(demo, denied, withheld=True)(intent, fields=("savings",), values={"savings": 5})
    assert text.startswith("The decision on file")
    assert "\n" not in text


def meanings(product):
    schema = product.schema
    fields = st.sampled_from(schema.names)
    figures = st.sampled_from([None, -5, 0, 1, 2.5, 36, 700, 50_000, 1e12, "no_history", "salaried", "male"])
    doubts = st.builds(
        Doubt, st.sampled_from(["scale", "vague", "out_of_range"]), st.none() | fields, figures, figures
    )
    return st.tuples(
        st.lists(st.sampled_from(get_args(Intent)), min_size=1, max_size=2, unique=True),
        st.fixed_dictionaries(
            {},
            optional={
                "values": st.dictionaries(fields, figures, max_size=2),
                "deltas": st.dictionaries(fields, st.sampled_from([-1e6, -6, 6]), max_size=1),
                "bounds": st.dictionaries(fields, st.sampled_from(["min", "max"]), max_size=8),
                "fields": st.lists(fields, max_size=2, unique=True).map(tuple),
                "doubts": st.lists(doubts, max_size=1).map(tuple),
                "cues": st.sets(st.sampled_from(get_args(Cue)), max_size=1),
                "option": st.integers(0, 4),
            },
        ),
    )


@pytest.mark.parametrize("name", ["demo", "small"])
def test_any_run_of_meanings_gets_answers_and_only_facts_change_the_details(demo, denied, name):
    product, applicant = (demo, denied) if name == "demo" else (small(), SMALL_DENIED)

    @settings(max_examples=60)
    @given(
        st.sets(st.sampled_from(list(applicant)), max_size=1),
        st.lists(meanings(product), min_size=3, max_size=6),
    )
    def check(unknown, run):
        talk = Talk(product, applicant, unknown=unknown)
        for intents, carried in run:
            before = talk.case.details
            assert talk(*intents, **carried) or Save in map(type, talk.replies)
            assert "{" not in talk.text("hinglish")
            if {"provide", "dont_know", "undo", "restart", "yes", "keep_what_if"}.isdisjoint(
                [*intents, *carried.get("cues", ())]
            ):
                assert talk.case.details == before

    check()
