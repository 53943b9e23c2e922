"""Reading the parts of product.toml that are written in each language."""

import re

from bot.errors import did_you_mean
from bot.languages import DEFAULT_LANGUAGE, languages
from bot.product.features import Synonyms, Text, Wording
from bot.product.sections import Section

# Each kind of text, and the placeholders that it may hold.
PLACEHOLDERS = {
    "label": (),
    "question": (),
    "statement": ("value",),
    "step": ("old", "new", "change"),
    "caution": (),
    "find_out": (),
    "why_asked": (),
}
_PLACEHOLDER = re.compile(r"\{(\w*)\}")


def read_wording(feature: Section) -> Wording:
    texts = {key: read_text(feature, key, allowed) for key, allowed in PLACEHOLDERS.items() if key in feature}
    return Wording(synonyms=read_synonyms(feature), **texts)


def read_text(parent: Section, key: str, placeholders: tuple[str, ...] = ()) -> Text:
    section = _by_language(parent, key)
    texts = {code: text for code in section if (text := section.string(code))}
    for code, text in texts.items():
        # In a label or a title, braces are only text.
        for name in () if key in ("label", "title") else _PLACEHOLDER.findall(text):
            if name not in placeholders:
                allowed = ", ".join(f"{{{each}}}" for each in placeholders)
                hint = did_you_mean(name, placeholders) or f" It may hold {allowed or 'none'}."
                section.note(code, f"There is no placeholder {{{name}}}.{hint}")
    return texts


def read_synonyms(parent: Section) -> Synonyms:
    section = _by_language(parent, "synonyms")
    found = {code: tuple(section.values(code)) for code in section}
    for code, words in found.items():
        if not all(isinstance(word, str) and word.strip() for word in words):
            section.note(code, "Expected a list of words in quotes.")
    return found


def _by_language(parent: Section, key: str) -> Section:
    """A table of languages. A bare value is English."""
    value = parent.table.get(key)
    if isinstance(value, str | list):
        parent = Section({key: {DEFAULT_LANGUAGE: value}}, parent.path, parent.mistakes)
    return parent.section(key).only(languages(), "language")
