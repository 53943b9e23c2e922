"""Which explanation a question is about, and what to say while there is none."""

from collections.abc import Callable
from functools import wraps
from typing import Literal

from bot.dialogue.exchange import Exchange, Handler
from bot.dialogue.unknowns import depends
from bot.explanation.facts import Explanation, Option
from bot.product.decision import Decision

_CLOSE = 0.04  # Within this of the cut-off, a score is told as a close thing.

Answer = Callable[[Exchange, Explanation], Exchange]
# "tried": the what-if, while the talk is about one. "denial": the same, unless it is approved and the real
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


def offered(explanation: Explanation) -> tuple[Option, ...]:
    """The options or, for someone who has none, the nearest thing that would pass."""
    nearest = explanation.way_out_option
    return explanation.options or ((nearest,) if nearest else ())


def chosen_option(exchange: Exchange) -> tuple[Exchange, Explanation | None, Option | None]:
    """The numbered option, from the list that was shown last. Where there is none, the exchange says so."""
    listed = exchange.state.listed or exchange.real
    if listed is None:
        return no_decision(exchange), None, None
    options = offered(listed)
    number, count = exchange.meaning.option or 1, len(options)
    if 1 <= number <= count:
        return exchange, listed, options[number - 1]
    return exchange.say("chat.option.only" if count else "chat.option.none", count=count), listed, None


def _chosen(exchange: Exchange, subject: Subject) -> tuple[Exchange, Explanation | None]:
    case, real = exchange.case, exchange.real
    if not case.what_if or exchange.state.withheld:
        return exchange, real
    tried = exchange.explainer.tried(case)
    wants_real = subject == "real" or not exchange.state.exploring
    if real and (wants_real or tried is None or (subject == "denial" and _mends(tried, real))):
        told = exchange if exchange.state.reminded else exchange.say("chat.about.real")
        return told.noting(reminded=True), real
    if tried is None or subject == "real":
        return exchange, None
    exchange, just_said = exchange.noting(reminded=False), "what_if" in exchange.meaning.intents
    return exchange if just_said else exchange.show("in_force", what_if=case.what_if), tried


def _mends(tried: Explanation, real: Explanation) -> bool:
    return tried.decision.approved and not real.decision.approved
