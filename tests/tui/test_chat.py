import threading

import pytest
from textual import events

from bot.dialogue.conversation import Conversation
from bot.errors import KyunError
from bot.tui.app import ChatApp
from tests.tui.driving import FORM, press, say, screen, settle, whole_reply

SMALLEST = (80, 24)


def chat(demo, language="en", **options):
    return ChatApp(lambda: Conversation(demo, language, **options))


@pytest.mark.parametrize(
    ("language", "yes", "verdict", "reason"),
    [("en", "yes", "Not approved", "84% of"), ("hinglish", "haan", "Approve nahi hua", "84% le jaati")],
)
async def test_a_whole_application_by_keyboard(demo, language, yes, verdict, reason):
    async with chat(demo, language).run_test(size=SMALLEST) as pilot:
        await settle(pilot)
        assert "demo" in screen(pilot.app).lower()
        await say(pilot, *FORM)
        assert "₹6,00,000" in screen(pilot.app)
        assert "▼" not in screen(pilot.app), "the question that ends the read-back must be in view"
        await say(pilot, yes)
        assert verdict in screen(pilot.app)
        reply = await whole_reply(pilot)
        assert reason in reply
        assert "■" in reply
        assert "Option 3" in reply


async def test_a_bad_answer_loses_nothing(demo):
    async with chat(demo).run_test(size=SMALLEST) as pilot:
        await say(pilot, "230", "31", "salaried", "20 months", "abc")
        assert "3 of 13 answered" in screen(pilot.app)
        assert "▸ Monthly income" in screen(pilot.app)


async def test_f2_redraws_what_was_already_said(demo):
    async with chat(demo).run_test(size=(100, 40)) as pilot:
        await say(pilot, "31")
        assert "How old are you?" in screen(pilot.app)
        await press(pilot, "f2")
        assert "Aapki umar kitni hai?" in screen(pilot.app)
        assert "How old" not in screen(pilot.app)
        assert "F1 Madad" in screen(pilot.app)
        await press(pilot, "f2")
        assert "How old are you?" in screen(pilot.app)


async def test_help_lists_the_live_keys_and_closes(demo):
    async with chat(demo).run_test(size=SMALLEST) as pilot:
        await settle(pilot)
        await press(pilot, "f1")
        assert "PgUp/PgDn" in screen(pilot.app)
        await press(pilot, "escape")
        await say(pilot, "31")
        assert "31 years" in screen(pilot.app)


async def test_a_suggestion_is_shown_whole_and_sent_with_tab_and_enter(demo, denied):
    async with chat(demo, applicant=denied).run_test(size=SMALLEST) as pilot:
        await settle(pilot)
        first = pilot.app.chat.snapshot.suggestions[0]
        assert first in screen(pilot.app)
        await press(pilot, "tab", "enter")
        assert pilot.app.chat.snapshot.bubbles[-2].blocks[0].text == first


@pytest.mark.parametrize("text", ["[/]", "[@click=app.quit]x[/]", "[bold]{{ 7*7 }}", "<b>hi</b>"])
async def test_markup_stays_text(demo, text):
    async with chat(demo).run_test(size=(100, 40)) as pilot:
        await say(pilot, text)
        assert text in screen(pilot.app)


async def test_escapes_and_secrets_never_reach_the_screen(demo):
    async with chat(demo).run_test(size=(100, 40)) as pilot:
        await settle(pilot)
        pilot.app.chat.send("\x1b[2J my PAN is ABCDE1234F")
        assert "ABCDE1234F" not in screen(pilot.app)
        await settle(pilot)
        assert "ABCDE1234F" not in screen(pilot.app)
        assert "\x1b" not in screen(pilot.app)


async def test_typing_goes_on_while_the_engine_works(demo):
    conversation, free = Conversation(demo), threading.Event()
    answer = conversation.say
    conversation.say = lambda text: free.wait(30) and answer(text)
    async with ChatApp(lambda: conversation).run_test(size=(100, 40)) as pilot:
        await settle(pilot)
        await pilot.press(*"31", "enter", *"salaried", "enter")
        assert "│ salaried │" in screen(pilot.app)
        assert not conversation.applicant
        free.set()
        await settle(pilot)
        assert conversation.applicant == {"age": 31, "employment": "salaried"}


async def test_keys_that_arrive_in_a_burst_keep_their_order(demo):
    conversation = Conversation(demo)
    async with ChatApp(lambda: conversation).run_test() as pilot:
        await settle(pilot)
        for key in [*"39", "backspace", "1", "enter", *"salaried", "enter"]:
            pilot.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await settle(pilot)
        assert [turn.message for turn in conversation.turns[1:]] == ["31", "salaried"]


async def test_every_line_of_a_paste_is_kept(demo):
    conversation = Conversation(demo)
    async with ChatApp(lambda: conversation).run_test() as pilot:
        await settle(pilot)
        pilot.app.post_message(events.Paste("age 31,\nincome 38000"))
        await settle(pilot)
        await press(pilot, "enter")
        assert conversation.applicant == {"age": 31, "monthly_income": 38_000}


async def test_a_long_chat_scrolls_back_to_its_greeting(demo):
    conversation = Conversation(demo)
    for _ in range(45):
        conversation.say("thanks")
    async with ChatApp(lambda: conversation).run_test(size=(80, 120)) as pilot:
        await settle(pilot)
        assert "I am Kyun" not in screen(pilot.app)
        for _ in range(12):
            await press(pilot, "pageup")
        assert "I am Kyun" in screen(pilot.app)


async def test_no_color_keeps_the_meaning(demo, denied, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with chat(demo, applicant=denied).run_test(size=SMALLEST) as pilot:
        await settle(pilot)
        assert "✗ Not approved" in screen(pilot.app)
        assert "◀ Counted against you" in await whole_reply(pilot)


@pytest.mark.parametrize("size", [(40, 16), (12, 6), (2, 2)])
async def test_a_tiny_terminal_still_takes_answers(demo, denied, size):
    async with chat(demo, applicant=denied).run_test(size=size) as pilot:
        await say(pilot, "why")
        await press(pilot, "f3", "f3", "f1", "escape")
        await pilot.resize_terminal(*SMALLEST)
        await settle(pilot)
        assert "84%" in screen(pilot.app)


async def test_a_product_that_will_not_open_ends_the_app_with_its_error():
    def start():
        raise KyunError("damaged")

    app = ChatApp(start)
    async with app.run_test() as pilot:
        await settle(pilot)
    assert str(app.return_value) == "damaged"
