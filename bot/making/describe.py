"""The keys of product.toml that can be inferred for a column, its words in each language included."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bot.arrays import Floats
from bot.languages import DEFAULT_LANGUAGE
from bot.making.knowledge import phrasebooks, plain_words
from bot.making.recognise import Heading, Recognised, is_yes_or_no, plain_unit, protected_trait
from bot.product.columns import Column
from bot.product.features import Category
from bot.product.read_wording import PLACEHOLDERS
from bot.product.values import spellings
from bot.tables.cells import truth

_BUREAU_CODES = {-7, -8, -9}
_SEXES = {"m": "male", "f": "female"}


def describe_number(
    name: str, found: Recognised | None, quantities: Floats, codes: Sequence[float]
) -> dict[str, Any]:
    keys = _described(name, found, ())
    keys["whole"] = bool((quantities % 1 == 0).all())
    if not found and (unit := plain_unit(name, quantities)):
        keys["unit"] = unit
    if found and found.concept.kind == "yes_no":
        hints = _in_each_language("phrases", "one_or_zero")
        keys["question"] = {code: f"{text} {hints[code]}" for code, text in keys["question"].items()}
    if codes:
        keys["special"] = [{"value": code, **_code_words(code, codes, keys.get("role"))} for code in codes]
    return keys


def describe_category(name: str, found: Recognised | None, categories: Sequence[Category]) -> dict[str, Any]:
    keys = _described(name, found, categories)
    if is_yes_or_no(categories):
        entries = {each: "yes" if truth(str(each)) else "no" for each in categories}
    elif {str(each).lower() for each in categories} == set(_SEXES):
        entries = {each: _SEXES[str(each).lower()] for each in categories}
    else:
        entries = {each: "_".join(plain_words(str(each))) for each in categories}
    levels = {spellings(each)[0]: words for each, key in entries.items() if (words := _entry("values", key))}
    return keys | ({"categories": levels} if levels else {})


def without_clashes(columns: Sequence[Column]) -> list[Column]:
    """A role goes to the first column that has it. Columns that would share a label keep their headings."""
    labels = Counter(column.inferred["label"][DEFAULT_LANGUAGE] for column in columns)
    roles = set()
    settled = []
    for column in columns:
        keys = dict(column.inferred)
        if labels[keys["label"][DEFAULT_LANGUAGE]] > 1:
            keys = {key: value for key, value in keys.items() if key not in (*PLACEHOLDERS, "synonyms")}
            keys["label"] = _own_label(column.name)
        if keys.get("role") in roles:
            del keys["role"]
        elif "role" in keys:
            roles.add(keys["role"])
        settled.append(replace(column, inferred=keys))
    return settled


def _described(name: str, found: Recognised | None, categories: Sequence[Category]) -> dict[str, Any]:
    keys: dict[str, Any] = {"label": _own_label(name)}
    if protected_trait(name, categories):
        return keys | _entry("traits", "_".join(plain_words(name))) | {"protected": True}
    if found:
        entry = _entry("concepts", found.concept.key)
        keys |= found.keys | {
            key: {code: _filled(text, code, found.heading) for code, text in texts.items()}
            if key != "synonyms"
            else texts
            for key, texts in entry.items()
        }
    return keys


def _own_label(name: str) -> dict[str, str]:
    return {
        DEFAULT_LANGUAGE: " ".join(plain_words(re.sub("%|(?i:(?<![a-z])pct(?![a-z]))", " percent ", name)))
        or name
    }


def _code_words(code: float, codes: Sequence[float], role: str | None) -> dict[str, Any]:
    if _BUREAU_CODES.issuperset(codes):
        return _entry("codes", str(code))
    if code == -1 and role == "credit_score":
        return _entry("codes", "no_history")
    return {
        "label": {key: text.format(code=code) for key, text in _in_each_language("phrases", "code").items()}
    }


def _in_each_language(table: str, key: str) -> dict[str, Any]:
    return {code: book[table][key] for code, book in phrasebooks().items() if key in book.get(table, {})}


def _entry(table: str, key: str) -> dict[str, dict[str, Any]]:
    """An entry of the phrasebooks, turned round: by kind of text, then by language."""
    turned: dict[str, dict[str, Any]] = {}
    for code, entry in _in_each_language(table, key).items():
        for kind, text in entry.items():
            turned.setdefault(kind, {})[code] = text
    return turned


def _filled(text: str, language: str, heading: Heading) -> str:
    """The text with what the heading says in its <slots>: how often, how late, and over what time."""
    phrases: Mapping[str, str] = phrasebooks()[language]["phrases"]
    slots: dict[str, str] = {}
    if heading.period:
        slots |= {"periodic": phrases[f"{heading.period}ly"], "each": phrases[f"each_{heading.period}"]}
    if heading.days:
        slots["days"] = phrases["days_between" if len(heading.days) > 1 else "days"].format(*heading.days)
    if heading.window_months:
        slots["window"] = phrases["last_month" if heading.window_months == 1 else "window"].format(
            heading.window_months
        )
    filled = re.sub(
        r" +(?=[ .?,।])", "", re.sub(r"<(\w+)>", lambda slot: slots.get(slot[1], ""), text)
    ).strip()
    return filled[0].upper() + filled[1:] if text.endswith((".", "?")) else filled
