"""The conversation over standard input and output."""

import json
import sys
from collections.abc import Iterator
from io import TextIOWrapper
from typing import cast

from bot.cli.lines import bounded_lines
from bot.dialogue.conversation import Conversation
from bot.dialogue.reply import Turn
from bot.narrate.report import Report
from bot.understand.reader import MESSAGE_LIMIT

_PROMPT = "> "


def chat_in_text(conversation: Conversation) -> None:
    for turn in conversation.turns:
        if turn.message is not None:
            _write(f"{_PROMPT}{turn.message}\n\n")
        _write(f"{conversation.text(turn)}\n\n")
    for message in _messages(prompt=_PROMPT if sys.stdin.isatty() else ""):
        _write(f"{conversation.text(conversation.say(message))}\n\n")
        if conversation.finished:
            return


def chat_in_json(conversation: Conversation) -> None:
    """One object for each line, even after a goodbye: only the end of the input ends it."""
    _write(_as_json(conversation, conversation.turns[-1]))
    for message in _messages(prompt=""):
        _write(_as_json(conversation, conversation.say(message)))


def _as_json(conversation: Conversation, turn: Turn) -> str:
    explanation, language = conversation.explanation, conversation.language
    answer = {
        "text": conversation.text(turn),
        "language": language,
        "intents": turn.intents,
        "asking": conversation.asking,
        "applicant": conversation.applicant,
        "explanation": explanation and Report(conversation.product, explanation, language).to_dict(),
        "what_if": conversation.what_if,
        "suggestions": conversation.suggestions(),
        "finished": conversation.finished,
    }
    return json.dumps(answer) + "\n"


def _messages(*, prompt: str) -> Iterator[str]:
    cast(TextIOWrapper, sys.stdin).reconfigure(
        encoding=None if sys.stdin.isatty() else "utf-8-sig", errors="replace", newline="\n"
    )
    _write(prompt)
    for line in bounded_lines(sys.stdin, MESSAGE_LIMIT + 1):  # One more, for a carriage return.
        yield line.rstrip("\r\n")
        _write(prompt)


def _write(text: str) -> None:
    print(text, end="", flush=True)
