import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.dialogue.conversation import Conversation
from bot.errors import KyunError
from bot.understand.reader import MESSAGE_LIMIT


def transcript(conversation):
    return [conversation.text(turn) for turn in conversation.turns]


def after(product, *messages, **options):
    conversation = Conversation(product, **options)
    for message in messages:
        conversation.say(message)
    return conversation


def test_the_greeting_says_whose_model_it_is_and_what_it_never_needs(demo):
    (greeting,) = transcript(Conversation(demo))
    assert all(words in greeting for words in ("demo", "not your bank", "no credit enquiry", "PAN"))


def test_a_switch_redraws_the_whole_conversation(demo, denied):
    messages = ("why", "what if I borrow 3 lakh", "what is FOIR")
    conversation = after(demo, *messages, applicant=denied)
    conversation.set_language("hinglish")
    all_along = Conversation(demo, applicant=denied)
    all_along.set_language("hinglish")
    for message in messages:
        all_along.say(message)
    assert transcript(conversation) == transcript(all_along)


def test_the_panel_knows_the_progress(demo):
    conversation = after(demo, "31", "I don't know")
    assert conversation.applicant == {"age": 31, "employment": None}
    assert (conversation.progress, conversation.unknown) == ((2, 13), {"employment"})
    assert conversation.pending[0] == conversation.asking == "months_in_job"


def test_no_to_a_guess_is_not_a_zero(demo):
    conversation = after(demo, "31", "salaried", "20 months", "45", "no")
    assert conversation.asking == "monthly_income"
    assert "monthly_income" not in conversation.applicant


def test_a_bare_name_says_which_detail_to_fix(demo, denied):
    conversation = after(demo, *map(str, denied.values()), "no", "savings")
    assert conversation.asking == "savings"
    conversation.say("55000")
    assert (conversation.applicant["savings"], conversation.stage) == (55_000, "confirm")


def test_the_figure_for_a_what_if_is_not_a_real_detail(demo, denied):
    conversation = after(demo, "what if I add a co-applicant", "20000", applicant=denied)
    assert (conversation.applicant, conversation.what_if) == (denied, {"co_applicant_income": 20_000})


@pytest.mark.parametrize("secret", ["ABCDE1234F", "2345 6789 0123", "482913"])
def test_a_secret_is_kept_nowhere(demo, secret):
    files = []
    conversation = after(demo, f"my otp or pan is {secret}", "save the chat", deliver=files.append)
    kept = repr([vars(conversation), files]) + "".join(transcript(conversation))
    assert len(files) == 1
    assert secret not in kept
    assert conversation.applicant == {}


def test_a_message_past_the_limit_is_neither_read_nor_kept(demo):
    conversation = after(demo, "31 " + "x" * MESSAGE_LIMIT)
    assert "too long" in transcript(conversation)[-1]
    assert (conversation.applicant, len(conversation.turns[-1].message)) == ({}, 4)


def test_a_case_from_a_file_starts_at_the_decision(demo, denied):
    conversation = Conversation(demo, applicant=denied, id="A-007", name="Test\x1b[31m Person")
    assert conversation.explanation.id == "A-007"
    assert "Test[31m Person (A-007)" in transcript(conversation)[0]
    assert Conversation(demo, applicant=denied, withhold_reasons=True).explanation is None
    with pytest.raises(KyunError, match="age"):
        Conversation(demo, applicant=denied | {"age": 230})


@settings(max_examples=60)
@given(
    st.lists(
        st.text(max_size=30) | st.sampled_from(["{{ 7*7 }}", "[/]", "\x1b[2J", "{label}", "yes", "1e999"]),
        max_size=4,
    )
)
def test_any_text_gets_a_printable_answer(demo, messages):
    conversation = after(demo, *messages)
    shown = "".join([*transcript(conversation), *(turn.message or "" for turn in conversation.turns)])
    assert all(transcript(conversation))
    assert "\x1b" not in shown
