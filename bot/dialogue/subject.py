"""Which explanation a question is about, and what to say while there is none."""

from collections.abc import Callable
from functools import wraps
from typing import Literal

import numpy as np

from bot.dialogue.exchange import Exchange, Handler
from bot.dialogue.figures import is_allowed, with_derived
from bot.explanation.factors import typical
from bot.explanation.facts import Explanation, Option
from bot.product.decision import Decision
from bot.product.features import Applicant
from bot.product.product import Product
from bot.understand.meaning import Meaning

_CLOSE = 0.04  # Within this of the cut-off, a score is told as a close thing.

Answer = Callable[[Exchange, Explanation], Exchange]
# "tried": the what-if, where one is in force. "denial": the same, unless it is approved and the real
# details are not, since "why?" and "what should I change?" are then about the real denial.
Subject = Literal["real", "tried", "denial"]


def about(subject: Subject) -> Callable[[Answer], Handler]:
    """Make a handler of an answer that needs an explanation."""

    def decorate(answer: Answer) -> Handler:
        @wraps(answer)
        def handle(exchange: Exchange) -> Exchange:
            exchange, explanation = _chosen(exchange, subject)
            return answer(exchange, explanation) if explanation else no_decision(exchange)

        return handle

    return decorate


def is_close(decision: Decision) -> bool:
    return abs(decision.probability - decision.threshold) < _CLOSE


def closeness(exchange: Exchange, decision: Decision) -> Exchange:
    if decision.failed_rules:
        return exchange.say("chat.close.rule")
    if decision.approved:
        return exchange.say("chat.close.narrow_pass" if is_close(decision) else "chat.close.pass")
    return exchange.say("chat.close.near_miss" if is_close(decision) else "chat.close.miss")


def no_decision(exchange: Exchange) -> Exchange:
    if exchange.state.withheld:
        return exchange.say("chat.withheld")
    if exchange.stage == "form":
        return exchange.say("chat.not_yet.form", count=len(exchange.case.pending(exchange.schema)))
    if exchange.stage == "confirm":
        return exchange.say("chat.not_yet.confirm")
    return depends(exchange, exchange.case.details)


def depends(exchange: Exchange, known: Applicant) -> Exchange:
    """What can be said without the unknown answers, and an offer to go on with stand-ins as a what-if."""
    schema, outlook = exchange.schema, exchange.explainer.outlook(known)
    exchange = exchange.show("outlook", outlook=outlook, values=with_derived(schema, known))
    if outlook.blank_will_do:
        return exchange
    usual = {name: typical(exchange.product)[name] for name in outlook.unknown}
    offered = all(value is not None and is_allowed(schema[name], value) for name, value in usual.items())
    blank = next((name for name in outlook.unknown if _is_ever_blank(exchange.product, name)), None)
    exchange = exchange.show("stand_in", usual=usual if offered else {}, blank=blank)
    on_yes = Meaning(("what_if", "why", "how"), values=usual) if offered else None
    only = outlook.unknown[0] if len(outlook.unknown) == 1 else None
    return exchange.awaiting(on_yes=on_yes, bare_figure=only)


def chosen_option(exchange: Exchange) -> tuple[Exchange, Explanation | None, Option | None]:
    """The numbered option, from the list that was shown last. Where there is none, the exchange says so."""
    listed = exchange.state.listed or exchange.real
    if listed is None:
        return no_decision(exchange), None, None
    number, count = exchange.meaning.option or 1, len(listed.options)
    if 1 <= number <= count:
        return exchange, listed, listed.options[number - 1]
    return exchange.say("chat.option.only" if count else "chat.option.none", count=count), listed, None


def _chosen(exchange: Exchange, subject: Subject) -> tuple[Exchange, Explanation | None]:
    case, real = exchange.case, exchange.real
    if not case.what_if or exchange.state.withheld:
        return exchange, real
    tried = exchange.explainer.tried(case)
    if real and (tried is None or subject == "real" or (subject == "denial" and _mends(tried, real))):
        return exchange.say("chat.about.real"), real
    if tried is None or subject == "real":
        return exchange, None
    just_said = "what_if" in exchange.meaning.intents
    return exchange if just_said else exchange.show("in_force", what_if=case.what_if), tried


def _is_ever_blank(product: Product, name: str) -> bool:
    column = product.reference[:, product.schema.index(name)]
    return product.schema[name].takes_missing and bool(np.isnan(column).any())


def _mends(tried: Explanation, real: Explanation) -> bool:
    return tried.decision.approved and not real.decision.approved
