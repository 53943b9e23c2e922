"""Whatever the bot tells a person to say, it must understand."""

import re
from pathlib import Path

import pytest

from bot.dialogue.conversation import Conversation
from bot.narrate.checks import english_phrases
from bot.narrate.narrator import Narrator
from bot.understand.reader import Reader

# A suggestion is named for the intent or cue that it is read as.
SUGGESTED = [key for key in english_phrases() if key.startswith("chat.suggest.")]
IN_THE_FORM = ("dont_know", "why_ask")
# The phrases that quote something to say, and what each quotation is read as.
QUOTED = {
    "chat.greeting.count": ["dont_know"],
    "chat.restart": ["undo"],
    "chat.what_if.first": ["drop_what_if"],
    "chat.option.try": ["what_if"],
    "chat.simpler.more": ["full"],
    "chat.help.always": ["undo", "restart", "save", "language", "quit"],
    "chat.miss.person": ["human"],
    "chat.language.offer": ["language"],
    "chat.stand_in.blank": ["provide"],
}
MANUAL = (Path(__file__).parents[2] / "docs" / "applicant.md").read_text("utf-8")


def read_as(product, text, expected):
    meaning = Reader(product).read(text, asking="savings" if expected in IN_THE_FORM else None)
    return {*meaning.intents, *meaning.cues}


@pytest.mark.parametrize("language", ["en", "hinglish"])
@pytest.mark.parametrize("key", SUGGESTED)
def test_a_suggestion_is_understood(demo, language, key):
    expected = key.rpartition(".")[2]
    assert expected in read_as(demo, Narrator(demo, language).say(key), expected)


@pytest.mark.parametrize("language", ["en", "hinglish"])
@pytest.mark.parametrize("key", QUOTED)
def test_a_quoted_command_is_understood(demo, language, key):
    text = Narrator(demo, language).say(key, count=2, number=2, label="savings")
    for quoted, expected in zip(re.findall(r'"(.+?)"', text), QUOTED[key], strict=True):
        assert expected in read_as(demo, quoted, expected), quoted


def test_following_the_first_suggestion_keeps_finding_new_things(demo, denied):
    conversation, said = Conversation(demo, applicant=denied), []
    for _ in range(7):
        said.append(conversation.suggestions()[0])
        conversation.say(said[-1])
    assert len(set(said)) == len(said)


def test_the_questions_in_the_manual_are_understood(demo):
    table = MANUAL.partition("## What you can ask")[2].partition("\n## ")[0]
    rows = [re.findall(r"`(.+?)`", line) for line in table.splitlines() if line.count("`") == 4]
    expected = (
        "decision why how how,what_if how_much how_long effect compare trust about_model fairness define "
        "dispute human letter simpler,full"
    )
    for examples, intents in zip(rows, expected.split(), strict=True):
        assert [text for text in examples if read_as(demo, text, None).isdisjoint(intents.split(","))] == []
