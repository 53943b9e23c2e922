"""What an analyst should know about a product: what it is, what looks wrong, and what has no translation."""

from collections.abc import Iterable, Iterator

import numpy as np

from bot.arrays import Floats
from bot.languages import DEFAULT_LANGUAGE, languages
from bot.making.recognise import is_identifier, protected_trait
from bot.product.features import Feature, Text
from bot.product.population import reference_approved
from bot.product.product import Product
from bot.product.read_wording import PLACEHOLDERS
from bot.product.sections import key_path
from bot.product.values import is_quantity

_MANY_QUESTIONS = 25
_SMALLEST_TYPICAL_LOAN = 500
_ONLY_IN_CHAT = ("question", "find_out", "why_asked")
_STANDINGS = {
    "estimate": 'Explanations are marked as estimates, until product.toml says standing = "decides".',
    "decides": "Explanations and letters speak as the lender's own decision.",
    "demo": "Explanations are marked as a demo.",
}


def summary(product: Product) -> Iterator[str]:
    spec, card, schema = product.spec, product.card, product.schema
    trained = f", trained on {card.training_rows:,} rows" if card.training_rows else ""
    yield f"Model: {card.family}{trained}, reading {len(product.model.used)} features."
    if card.auc is not None:
        yield f"Held-out AUC: {card.auc:.3f}, on {card.held_out_rows:,} rows."
    yield f"Cut-off (threshold): {spec.threshold:g}."
    approved = reference_approved(product)
    yield f"Approval rate: {approved.mean():.1%} of {len(approved):,} reference applicants."
    yield f"Plans may change: {_listed(each for each in schema if each.action) or 'nothing'}."
    if frozen := _listed(each for each in schema.inputs if not each.action):
        yield f"Frozen: {frozen}."
    if derived := _listed(schema.derived):
        yield f"Computed: {derived}."
    codes = sorted({float(code.value) for each in schema for code in each.special})
    if codes:
        holders = _listed(each for each in schema if each.special)
        yield f"Special codes: {', '.join(f'{code:.10g}' for code in codes)} in {holders}."
    yield _STANDINGS[spec.standing]


def concerns(product: Product) -> Iterator[str]:
    """Things that are allowed, and are probably not what the lender wants."""
    schema, spec = product.schema, product.spec
    scored = {source for position in product.model.used for source in schema.sources(schema.names[position])}
    decisive = scored.union(*(schema.sources(rule.feature) for rule in spec.rules))
    if protected := _listed(each for each in schema if each.protected and each.name in decisive):
        yield (
            f"THE DECISION USES PROTECTED TRAITS: {protected}. Lending on them may be unlawful. "
            "An applicant is told whenever one counts against them."
        )
    approved = reference_approved(product)
    if approved.all() or not approved.any():
        who = "Every" if approved.all() else "No"
        yield f"{who} reference applicant is approved. Check the threshold and the good outcome."
    if spec.recourse.margin and spec.threshold + spec.recourse.margin >= 1:
        yield "threshold plus recourse.margin is 1 or more, which no plan can reach."
    if not any(each.action for each in schema):
        yield "No feature has an action, so no one can be given a plan."
    if len(schema.inputs) > _MANY_QUESTIONS:
        yield f"The chat asks {len(schema.inputs)} questions. To ask fewer, train with --only or --drop."
    for feature, values in zip(schema, product.reference.T, strict=True):
        for concern in _feature_concerns(feature, values[is_quantity(feature, values)]):
            yield f"{_key(feature)}: {concern}"


def _feature_concerns(feature: Feature, quantities: Floats) -> Iterator[str]:
    if outside := np.count_nonzero((quantities < feature.low) | (quantities > feature.high)):
        yield f"min and max would refuse {outside:,} of the reference applicants."
    if feature.action and protected_trait(feature.name, [level.value for level in feature.categories]):
        yield "this looks like a protected trait, and plans may change it."
    if is_identifier(feature.name) and len(np.unique(quantities)) > 2:
        yield "this looks like an ID. The product needs it, so the folder holds it and the chat asks for it."
    typical = np.median(quantities) * feature.multiplier if quantities.size else np.inf
    if feature.role == "loan_amount" and typical < _SMALLEST_TYPICAL_LOAN:
        yield f"the typical loan is only {typical:g}. For amounts in thousands, set multiplier = 1000."


def untranslated(product: Product) -> dict[str, list[str]]:
    """For each language, the keys that have English words and none of its own."""
    texts = [("title", product.spec.title), *(pair for feature in product.schema for pair in _texts(feature))]
    missing = {
        code: [
            key
            for key, text in texts
            if text and code not in text and (language.chat or not key.endswith(_ONLY_IN_CHAT))
        ]
        for code, language in languages().items()
        if code != DEFAULT_LANGUAGE
    }
    return {code: keys for code, keys in missing.items() if keys}


def _texts(feature: Feature) -> Iterator[tuple[str, Text]]:
    key = _key(feature)
    for kind in PLACEHOLDERS:
        # Without a label, the name is shown in every language.
        yield (
            f"{key}.{kind}",
            getattr(feature.wording, kind) or ({DEFAULT_LANGUAGE: ""} if kind == "label" else {}),
        )
    for level in feature.categories:
        shown = {DEFAULT_LANGUAGE: level.value} if isinstance(level.value, str) else {}
        yield f"{key_path(f'{key}.categories', str(level.value))}.label", level.label or shown
    for position, code in enumerate(feature.special, start=1):
        yield f"{key}.special[{position}].label", code.label or {DEFAULT_LANGUAGE: ""}


def _key(feature: Feature) -> str:
    return key_path("features", feature.name)


def _listed(features: Iterable[Feature]) -> str:
    return ", ".join(feature.name for feature in features)
