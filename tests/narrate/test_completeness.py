"""Every catalogue and template in the project, whichever part owns it."""

import ast
from pathlib import Path

import pytest

import bot
from bot.languages import languages
from bot.narrate.checks import (
    Use,
    english_phrases,
    language_faults,
    shipped_templates,
    template_faults,
    use_faults,
)


@pytest.mark.parametrize("code", languages())
def test_a_language_has_every_phrase_with_the_same_placeholders(code):
    assert list(language_faults(languages()[code])) == []


@pytest.mark.parametrize("name", shipped_templates())
def test_a_template_reads_only_known_phrases_and_variables(name):
    assert list(template_faults(name, shipped_templates()[name], english_phrases(), {})) == []


def written_keys(node):
    if isinstance(node, ast.IfExp):
        return written_keys(node.body) + written_keys(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def uses_in_python():
    for file in Path(bot.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(call, ast.Call) and call.args and ast.unparse(call.func).split(".")[-1] == "say":
                names = frozenset(keyword.arg for keyword in call.keywords)
                for key in written_keys(call.args[0]):
                    if "." in key and " " not in key:  # A conversation's `say` takes a message.
                        yield Use(f"{file.name}, line {call.lineno}", key, None if None in names else names)


def test_python_says_only_known_phrases():
    uses, phrases = list(uses_in_python()), english_phrases()
    assert uses
    assert [fault for use in uses for fault in use_faults(use, phrases)] == []
