"""Whole conversations, one a TOML file. The people in them are invented, and their lines are model-written.

A turn is a message, or a table with the message under `say` and what must be true after it:
`says` and `never` (words of the answer), `has` (real details), `approved`, `locked`, `limits`, `files`,
or any property of the conversation, with "" for None. A message must be understood unless `lost` is set.
"""

import tomllib
from pathlib import Path

import pytest

import bot
from bot.dialogue.conversation import Conversation
from tests.dialogue.products import mortgages

SCRIPTS = sorted(Path(__file__).parent.glob("*.toml"))
LOST = ("did not follow", "could not find an answer", "samjha nahi", "nahi samjha", "jawab nahi mila")


def observed(conversation, files, key):
    explanation = conversation.explanation
    special = {
        "approved": explanation and explanation.decision.approved,
        "locked": sorted(conversation.constraints.locked),
        "limits": {
            name: [end or 0 for end in ends] for name, ends in conversation.constraints.limits.items()
        },
        "files": [file.kind for file in files],
    }
    found = special[key] if key in special else getattr(conversation, key)
    return "" if found is None else found


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)
def test_a_whole_conversation(demo, path):
    script, files = tomllib.loads(path.read_text("utf-8")), []
    product = mortgages() if script.get("product") == "mortgages" else demo
    conversation = Conversation(product, script["language"], deliver=files.append)
    for turn in script["turns"]:
        expected = {"say": turn} if isinstance(turn, str) else dict(turn)
        message = expected.pop("say")
        text = conversation.text(conversation.say(message))
        context = f"> {message}\n{text}"
        assert any(words in text for words in LOST) == expected.pop("lost", False), context
        assert [words for words in expected.pop("says", []) if words not in text] == [], context
        assert [words for words in expected.pop("never", []) if words in text] == [], context
        assert conversation.applicant.items() >= expected.pop("has", {}).items(), context
        assert {key: observed(conversation, files, key) for key in expected} == expected, context
        for plan in conversation.explanation.recourse.plans if conversation.explanation else ():
            assert plan.conditional or bot.decide(product, conversation.applicant | plan.changes).approved
            assert conversation.constraints.locked.isdisjoint(plan.changes)
    for language in ("en", "hinglish"):
        conversation.set_language(language)
        assert all(map(conversation.text, conversation.turns))
