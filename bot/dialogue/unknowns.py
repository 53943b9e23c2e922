"""Answers that the person does not know, and what can still be said without them."""

import numpy as np

from bot.dialogue.exchange import Exchange
from bot.dialogue.figures import incomputable, is_allowed, named, with_derived
from bot.explanation.factors import typical
from bot.explanation.facts import Explanation
from bot.product.features import Applicant, Feature, Value
from bot.product.product import Product
from bot.understand.meaning import Meaning

_MOST_TOLD_APART = 3


def dont_know(exchange: Exchange) -> Exchange:
    """Leave the answer open, and say how to find it. Nothing is ever put in its place unasked."""
    meaning, case, asking = exchange.meaning, exchange.case, exchange.asking
    names = [name for name in meaning.fields if name not in named(meaning)] or ([asking] if asking else [])
    names = [name for name in names if not exchange.schema[name].is_derived and name not in named(meaning)]
    if not names:
        return exchange.say("chat.unknown.nothing_asked")
    given = {
        name: case.details[name] for name in names if name in case.details and name not in meaning.stated
    }
    if given:
        # "I don't know what to do about my score" must not wipe the score.
        sure = Meaning(("dont_know",), fields=tuple(names), stated=frozenset(names), cues=meaning.cues)
        return exchange.show("forget", values=given).awaiting(on_yes=sure)
    for name in names:
        exchange = exchange.show(
            "find_out", field=name, refuses="refuses" in meaning.cues, in_form=exchange.stage != "decided"
        )
    details = {name: value for name, value in case.details.items() if name not in names}
    return exchange.amending(details=details, unknown=case.unknown.union(names))


def depends(exchange: Exchange, known: Applicant) -> Exchange:
    """What holds whatever the unknown answers are, and an offer to go on with stand-ins as a what-if."""
    outlook = exchange.explainer.outlook(known)
    exchange = exchange.show("outlook", outlook=outlook, values=with_derived(exchange.schema, known))
    if outlook.blank_will_do:
        return exchange
    usual = _stand_ins(exchange.product, known, outlook.unknown)
    if outlook.approved is None and 1 < len(usual) <= _MOST_TOLD_APART:
        for name in usual:
            others = {other: value for other, value in usual.items() if other != name}
            alone = exchange.explainer.outlook({**known, **others})
            if alone.approved is None:
                exchange = exchange.show("outlook_alone", outlook=alone, others=others)
    blank = next((name for name in outlook.unknown if _is_ever_blank(exchange.product, name)), None)
    return exchange.show("stand_in", usual=usual, blank=blank).awaiting(
        on_yes=Meaning(("what_if", "why", "how"), values=usual) if usual else None,
        bare_figure=outlook.unknown[0] if len(outlook.unknown) == 1 else None,
    )


def left_blank(exchange: Exchange, explanation: Explanation) -> list[str]:
    """The unknown answers that an explanation was made without."""
    return [
        name for name, value in explanation.values.items() if value is None and name in exchange.case.unknown
    ]


def unsure_options(exchange: Exchange, explanation: Explanation) -> Exchange:
    """Warn where an answer that was left blank could undo an option."""
    blank, inputs = left_blank(exchange, explanation), exchange.schema.inputs
    known = {each.name: explanation.values[each.name] for each in inputs if each.name not in blank}
    outlooks = (exchange.explainer.outlook(known | option.plan.changes) for option in explanation.options)
    if blank and not all(outlook.approved for outlook in outlooks):
        return exchange.say("chat.outlook.unsure_options", label=blank)
    return exchange


def _stand_ins(product: Product, known: Applicant, unknown: tuple[str, ...]) -> dict[str, Value]:
    """A typical answer for each, or nothing if any has none."""
    schema = product.schema
    usual = {name: _rounded(schema[name], typical(product)[name]) for name in unknown}
    usable = all(value is not None and is_allowed(schema[name], value) for name, value in usual.items())
    return usual if usable and not incomputable(schema, {**known, **usual}) else {}


def _rounded(feature: Feature, value: Value) -> Value:
    return float(f"{value:.3g}") if isinstance(value, float) and not feature.is_category else value


def _is_ever_blank(product: Product, name: str) -> bool:
    column = product.reference[:, product.schema.index(name)]
    return product.schema[name].takes_missing and bool(np.isnan(column).any())
