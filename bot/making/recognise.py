"""Which of the usual lending columns a column is, from its heading and its values. When unsure, none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bot.arrays import Floats
from bot.making.knowledge import Concept, concepts, lending, plain_words, words
from bot.product.features import Category
from bot.tables.cells import truth

_DAYS = re.compile(r"\b(\d+) (?:(?:to )?(\d+) )?(?:plus )?day\b")
_WINDOW = re.compile(r"\b(?:(?:last|past|l) )?(\d+) (month|m|year|y)\b")
_MULTIPLIERS = {"thousand": 1000, "lakh": 100_000}
_FEWEST_AMOUNTS = 13  # With fewer different values, a column may be a coded band.


@dataclass(frozen=True)
class Heading:
    """A heading's words, with "30 to 59 days" and "last 6 months" set aside."""

    words: frozenset[str]
    days: tuple[str, ...] = ()
    window_months: int | None = None

    @classmethod
    def of(cls, name: str) -> "Heading":
        text = " ".join(words(name)).replace("000 s", "thousand")
        days, window = _DAYS.search(text), _WINDOW.search(text)
        return cls(
            frozenset(_WINDOW.sub("", _DAYS.sub("", text)).split()),
            tuple(filter(None, days.groups())) if days else (),
            int(window[1][:4]) * (12 if window[2].startswith("y") else 1) if window else None,
        )

    @property
    def period(self) -> str | None:
        named = self.words & {"month", "year"}
        return next(iter(named)) if len(named) == 1 else None


@dataclass(frozen=True)
class Recognised:
    concept: Concept
    heading: Heading
    keys: dict[str, Any] = field(default_factory=dict)  # The unit and the like, as product.toml gives them.


def recognise(name: str, quantities: Floats, categories: Sequence[Category]) -> Recognised | None:
    heading = Heading.of(name)
    for concept in concepts():
        if _is_named(concept, heading):
            keys = (
                _category_keys(concept, categories)
                if categories
                else _number_keys(concept, heading, quantities)
            )
            if keys is not None:
                fixed = {
                    "role": concept.role,
                    "unit": concept.unit,
                    "per": concept.per,
                    "better": concept.better,
                }
                return Recognised(
                    concept, heading, {key: value for key, value in (fixed | keys).items() if value}
                )
    return None


def plain_unit(name: str, quantities: Floats) -> str | None:
    """The unit of an unrecognised number, where its heading states one."""
    said = plain_words(name)
    if not said or not quantities.size or quantities.min() < 0:
        return None
    if "percent" in words(name):
        return _share_unit(quantities)
    return said[0] if said[0] in ("months", "years") else None


def protected_trait(name: str, categories: Sequence[Category] = ()) -> str | None:
    """The trait that a column records, such as "marital status"."""
    values = {word for category in categories if isinstance(category, str) for word in plain_words(category)}
    if values == {"m", "f"}:
        return "sex"
    for trait, signs in lending()["protected"].items():
        if _has_signs(name, signs) or len(values & set(signs.get("values", "").split())) >= 2:
            return trait.replace("_", " ")
    return None


def is_identifier(name: str) -> bool:
    return _has_signs(name, lending()["identifiers"])


def is_usual(name: str) -> bool:
    """Whether the heading is that of a usual lending column, whatever its values."""
    heading = Heading.of(name)
    return any(_is_named(concept, heading) for concept in concepts())


def names_a_category(name: str) -> bool:
    """Whether the heading is that of a kind of thing and never of a quantity, as `loan_type` is."""
    heading = Heading.of(name)
    kinds = {concept.kind for concept in concepts() if _is_named(concept, heading)}
    return kinds == {"category"} or (not kinds and words(name)[-1:] == ["type"])


def is_yes_or_no(categories: Sequence[Category]) -> bool:
    return len(categories) == 2 and {truth(str(category)) for category in categories} == {True, False}


def _has_signs(name: str, signs: dict[str, Any]) -> bool:
    said = set(words(name))
    rest = said - set(lending()["filler"].split()) - {"co"}
    return (
        bool(said & set(signs["words"].split()))
        or (bool(rest) and rest <= set(signs.get("alone", "").split()))
        or any(all(either & said for either in _needed(each)) for each in signs.get("names", ()))
    )


def _needed(name: str) -> list[set[str]]:
    return [set(either.split("|")) for either in name.split()]


def _is_named(concept: Concept, heading: Heading) -> bool:
    if concept.kind != "count" and (heading.days or heading.window_months):
        return False
    allowed = {*lending()["filler"].split(), *concept.also.split()}
    if concept.kind == "duration":
        allowed |= {"month", "m", "year"}
    for name in concept.names:
        needed = _needed(name)
        if all(either & heading.words for either in needed) and heading.words <= allowed.union(*needed):
            return True
    return False


def _category_keys(concept: Concept, categories: Sequence[Category]) -> dict[str, Any] | None:
    return {} if concept.kind == ("yes_no" if is_yes_or_no(categories) else "category") else None


def _number_keys(concept: Concept, heading: Heading, quantities: Floats) -> dict[str, Any] | None:
    """None where the values do not look like the concept's: they may be coded, scaled or something else."""
    if not quantities.size or np.quantile(quantities, 0.01) < 0:
        return None
    if not concept.median[0] <= np.median(quantities) <= concept.median[1]:
        return None
    distinct = np.unique(quantities)
    is_varied = len(distinct) >= min(_FEWEST_AMOUNTS, len(quantities) // 3)
    match concept.kind:
        case "money" if is_varied and distinct[-1] > 1 and not heading.words & {"number", "count"}:
            multiplier = next((size for word, size in _MULTIPLIERS.items() if word in heading.words), None)
            return {"unit": "money", "per": heading.period or concept.per, "multiplier": multiplier}
        case "share" if is_varied and (unit := _share_unit(quantities)):
            return {"unit": unit}
        case "duration" if unit := _duration_unit(concept, heading, quantities):
            return {"unit": unit}
        case "count" if (distinct % 1 == 0).all() and len(distinct) > 2 and np.median(quantities) <= 100:
            return None if heading.words & {"amount", "value"} else {"unit": "count"}
        case "yes_no" if distinct.tolist() == [0, 1]:
            return {}
    return {} if concept.kind == "number" else None


def _share_unit(quantities: Floats) -> str | None:
    typical = np.median(quantities[quantities > 0]) if quantities.any() else 0
    return "ratio" if typical <= 1.2 else "percent" if 5 <= typical <= 150 else None


def _duration_unit(concept: Concept, heading: Heading, quantities: Floats) -> str | None:
    if heading.period or "m" in heading.words:
        return f"{heading.period or 'month'}s"
    median, longest = np.quantile(quantities, [0.5, 0.99])
    if concept.role == "tenure":
        # Loans run for half years; a customer's tenure with the bank does not.
        return "months" if np.mean(quantities % 6 == 0) >= 0.6 and longest <= 600 else None
    return "years" if 10 <= longest <= 50 and median <= 12 else None
