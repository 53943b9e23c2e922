"""How one field counted, and how the person compares with those who were approved."""

from typing import Literal

import numpy as np

from bot.attribution.overall import strongest_interaction
from bot.dialogue.exchange import Exchange
from bot.dialogue.outlook import variations
from bot.dialogue.subject import about
from bot.dialogue.use import use_of
from bot.explanation.factors import typical
from bot.explanation.facts import Explanation
from bot.narrate.values import special_code
from bot.product.population import reference_approved
from bot.product.product import Product
from bot.product.values import is_quantity

Side = Literal["hurt_most", "hurt", "helped_most", "helped", "neither"]
Trend = Literal["rises", "falls", "flat", "mixed"]

_COMPARED = 4  # On each side.
_UNSEEN = 0.005  # A change in the score that rounds to nothing out of 100.


def side(explanation: Explanation, name: str) -> Side:
    hurt, helped = (
        [factor.feature for factor in factors] for factors in (explanation.hurt, explanation.helped)
    )
    if name in hurt:
        return "hurt_most" if name == hurt[0] else "hurt"
    if name in helped:
        return "helped_most" if name == helped[0] else "helped"
    return "neither"


def effect(exchange: Exchange) -> Exchange:
    names = exchange.meaning.fields or ((exchange.asking,) if exchange.asking else ())
    if exchange.stage != "decided" and names:
        for name in names:
            exchange = exchange.show("use", field=name, use=use_of(exchange.product, name))
        if any(exchange.schema[name].role == "credit_score" for name in names):
            # Before there is a result, "does this affect my score?" is as likely a worry about the chat.
            exchange = exchange.say("chat.no_enquiry")
        return exchange.say("chat.effect.later")
    return _effect(exchange) if names else compare(exchange)


@about("tried")
def _effect(exchange: Exchange, explanation: Explanation) -> Exchange:
    product = exchange.product
    for name in exchange.meaning.fields:
        use = use_of(product, name)
        if not use.counts:
            exchange = exchange.show("use", field=name, use=use)
            continue
        scored = [each for each in (name, *use.derived) if use_of(product, each).by_model]
        interaction = strongest_interaction(product, product.schema.encode(explanation.values), name)
        partner = interaction.feature if interaction and interaction.notable else None
        exchange = exchange.show(
            "effect",
            field=name,
            use=use,
            explanation=explanation,
            typical=typical(product)[name],
            sides={each: side(explanation, each) for each in scored},
            trend=_trend(product, explanation, name) if scored else None,
            # That a field acts with what is worked out from it has just been said.
            partner=partner if partner not in use.derived else None,
        )
    return exchange


def _trend(product: Product, explanation: Explanation, name: str) -> Trend | None:
    """Which way this applicant's score goes as one number rises, with what is worked out from it."""
    schema, feature = product.schema, product.schema[name]
    if feature.is_category or feature.is_derived or special_code(feature, explanation.values[name]):
        return None
    rows = variations(product, {each.name: explanation.values[each.name] for each in schema.inputs}, (name,))
    scores = product.model.probability(rows[is_quantity(feature, rows[:, schema.index(name)])])
    if not scores.size:
        return None
    rises = (scores - np.minimum.accumulate(scores)).max() > _UNSEEN
    falls = (np.maximum.accumulate(scores) - scores).max() > _UNSEEN
    if rises and falls:
        return "mixed"
    return "rises" if rises else "falls" if falls else "flat"


@about("tried")
def compare(exchange: Exchange, explanation: Explanation) -> Exchange:
    product = exchange.product
    leading = (*explanation.reasons, *explanation.hurt[:_COMPARED], *explanation.helped[:_COMPARED])
    names = dict.fromkeys(exchange.meaning.fields or [factor.feature for factor in leading])
    usual = {name: typical(product)[name] for name in names if typical(product)[name] is not None}
    if not usual:
        return exchange.say("chat.compare.too_few")
    return exchange.show(
        "compare",
        usual=usual,
        values=explanation.values,
        sides={name: side(explanation, name) for name in usual},
        share=float(reference_approved(product).mean()),
    )
