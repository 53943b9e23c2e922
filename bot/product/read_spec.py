"""Reading product.toml. Every mistake is reported at once, each with its key."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any, get_args

import numpy as np

from bot.arrays import Floats, Rows
from bot.errors import KyunError
from bot.product.columns import Source
from bot.product.features import Feature
from bot.product.formula import Formula
from bot.product.read_features import codings, read_category, read_features, read_formula, read_range
from bot.product.read_wording import read_text
from bot.product.schema import Schema
from bot.product.sections import Section, SpecError
from bot.product.spec import Effect, Lender, Realism, RecourseSettings, Rule, Spec, Standing
from bot.product.values import is_quantity

MAX_SPEC_CHARACTERS = 2_000_000
MAX_CHANGES = 1000

_KEYS = (
    "threshold", "standing", "title", "currency", "interest_rate", "reasons", "recourse", "features", "rules",
    "effects", "lender",
)  # fmt: skip


def parse_toml(text: str) -> dict[str, Any]:
    if len(text) > MAX_SPEC_CHARACTERS:
        raise KyunError(f"product.toml has {len(text):,} characters; the limit is {MAX_SPEC_CHARACTERS:,}.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise KyunError(f"product.toml is not valid TOML: {error}") from None


def read_spec(document: Mapping[str, Any], source: Source, rows: Rows) -> tuple[Spec, Rows]:
    """The spec, and the reference: `rows`, which are the source's columns, with every formula computed."""
    root = Section(document).only(_KEYS)
    schema = Schema(read_features(root.section("features"), source))
    _in_order(
        root, "features", {feature.name: feature.formula.names for feature in schema if feature.formula}
    )
    rules = root.section("rules")
    spec = Spec(
        schema=schema,
        threshold=root.number("threshold", 0.5, least=0, most=1),
        standing=root.choice("standing", get_args(Standing), "estimate"),
        title=read_text(root, "title"),
        currency=_currency(root),
        interest_rate=root.number("interest_rate", None, least=0, most=1000),
        baseline=root.section("reasons")
        .only(["baseline"])
        .choice("baseline", ("just_approved", "all"), "just_approved"),
        rules=tuple(rule for name in rules if (rule := _rule(name, rules.section(name), schema))),
        effects=_effects(root, schema),
        recourse=_recourse(root.section("recourse"), schema),
        lender=_lender(root.section("lender")),
    )
    if root.mistakes:
        raise SpecError(root.mistakes)
    reference = np.empty((len(rows), len(schema)))
    reference[:, : rows.shape[1]] = rows
    ranged = tuple(map(_with_range, schema, schema.derive(reference).T))
    return replace(spec, schema=Schema(ranged)), reference


def _with_range(feature: Feature, values: Floats) -> Feature:
    quantities = values[is_quantity(feature, values)]
    if feature.is_category or not quantities.size:
        return feature
    low = min(float(quantities.min()), feature.high) if feature.minimum is None else feature.minimum
    high = max(float(quantities.max()), low) if feature.maximum is None else feature.maximum
    return replace(feature, low=low, high=high)


def _in_order(root: Section, key: str, follows_from: Mapping[str, Iterable[str]]) -> list[str]:
    """The names, each after those that it follows from."""
    try:
        return list(TopologicalSorter({name: sorted(of) for name, of in follows_from.items()}).static_order())
    except CycleError as error:
        root.note(key, f"These follow from each other in a circle: {' -> '.join(error.args[1])}.")
        return []


def _currency(root: Section) -> str | None:
    code = root.string("currency")
    if code is not None and not re.fullmatch("[A-Z]{3}", code):
        root.note("currency", f"Expected a three-letter code, such as 'INR' or 'USD', not {code!r}.")
    return code


def _named_feature(section: Section, key: str, schema: Schema) -> Feature | None:
    name = section.choice(key, schema.names) if section.needs(key) else None
    return None if name is None else schema[name]


def _rule(name: str, section: Section, schema: Schema) -> Rule | None:
    feature = _named_feature(section, "feature", schema)
    limits = (
        ("min", "max", "allowed") if not feature else ("allowed",) if feature.is_category else ("min", "max")
    )
    section.only(("feature", "when", *limits))
    when = read_formula(section, "when", codings(schema.features))
    if not any(key in section for key in limits):
        section.note(None, f"A rule needs {' or '.join(limits)}.")
    if not feature:
        return None
    minimum, maximum = read_range(section)
    categories = tuple(level.value for level in feature.categories)
    allowed = [
        category
        for written in (section.values("allowed") if categories else ())
        for category in read_category(section, "allowed", written, categories)
    ]
    return Rule(name, feature.name, minimum, maximum, tuple(allowed), when)


def _effects(root: Section, schema: Schema) -> tuple[Effect, ...]:
    effects = [effect for section in root.sections("effects") if (effect := _effect(section, schema))]
    causes: dict[str, set[str]] = {}
    for effect in effects:
        causes.setdefault(effect.feature, set()).add(effect.cause)
    place = {name: position for position, name in enumerate(_in_order(root, "effects", causes))}
    return tuple(sorted(effects, key=lambda effect: place.get(effect.cause, 0)))


def _effect(section: Section, schema: Schema) -> Effect | None:
    section.only(("cause", "feature", "formula", "assumed")).needs("formula")
    cause, feature = _named_feature(section, "cause", schema), _named_feature(section, "feature", schema)
    formula = read_formula(section, "formula", codings(schema.features), looks_back=True)
    assumed = section.flag("assumed")
    if cause and cause.is_derived:
        section.note("cause", f"{cause.name!r} is derived. Name one of the features that it follows from.")
    if feature and (feature.is_derived or feature.is_category):
        section.note(
            "feature", f"An effect changes a number that applicants give, and {feature.name!r} is not one."
        )
    if not (cause and feature and formula):
        return None
    return Effect(
        cause.name, feature.name, formula, assumed, tuple(float(code.value) for code in feature.special)
    )


def _recourse(section: Section, schema: Schema) -> RecourseSettings:
    section.only(field.name for field in fields(RecourseSettings))
    max_changes = section.number("max_changes", 3, least=1, most=MAX_CHANGES)
    if max_changes != int(max_changes):
        section.note("max_changes", f"Expected a whole number, not {max_changes:g}.")
    return RecourseSettings(
        max_changes=int(max_changes),
        per_change=section.number("per_change", 0.0, least=0),
        margin=section.number("margin", 0.0, least=0, most=1),
        plausible=section.flag("plausible"),
        realism=section.choice("realism", get_args(Realism), "nearest"),
        require=_conditions(section.section("require"), schema, looks_back=True),
        valid=_conditions(section.section("valid"), schema, looks_back=False),
    )


def _conditions(section: Section, schema: Schema, *, looks_back: bool) -> dict[str, Formula]:
    known = codings(schema.features)
    return {
        name: found
        for name in section
        if (found := read_formula(section, name, known, looks_back=looks_back))
    }


def _lender(section: Section) -> Lender:
    keys = [field.name for field in fields(Lender)]
    section.only(keys)
    return Lender(**{key: section.string(key) for key in keys})
