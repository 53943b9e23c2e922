"""Asking back, before storing anything that may have been misread."""

from dataclasses import replace

from bot.dialogue.exchange import Exchange
from bot.dialogue.figures import is_allowed
from bot.dialogue.state import Awaited
from bot.understand.meaning import Doubt, Intent, Meaning


def ask_back(exchange: Exchange) -> Exchange:
    """Ask about the first doubt. A "yes" stores its guess, and brings up the next."""
    meaning = exchange.meaning
    if not meaning.doubts:
        return exchange
    doubt, *rest = meaning.doubts
    intent = _meant_as(exchange, doubt)
    if doubt.field is None:
        homeless = Meaning((intent,), doubts=(doubt,))
        return exchange.show("doubt_field", heard=doubt.heard).awaiting(on_field=homeless)
    if doubt.guess is not None and is_allowed(exchange.schema[doubt.field], doubt.guess):
        bounds = {name: bound for name, bound in meaning.bounds.items() if name == doubt.field}
        on_yes = Meaning((intent,), values={doubt.field: doubt.guess}, bounds=bounds, doubts=tuple(rest))
        asked = exchange.show("guess", field=doubt.field, heard=doubt.heard, guess=doubt.guess)
        return asked.awaiting(
            on_yes=on_yes, field=doubt.field, meant_as=replace(on_yes, doubts=()), doubted=doubt.heard
        )
    is_blank = doubt.kind == "out_of_range" and doubt.heard is None and doubt.field in meaning.values
    told = exchange.show(
        "doubt", kind="blank" if is_blank else doubt.kind, field=doubt.field, heard=doubt.heard
    )
    if exchange.state.misses and intent == "provide":
        told = told.say("chat.miss.skip")
    return ask_for(told, doubt.field, Meaning((intent,), bounds=meaning.bounds))


def ask_for(exchange: Exchange, field: str, meant_as: Meaning) -> Exchange:
    """Ask for one field's value, as a detail, a what-if or a limit."""
    if "provide" in meant_as.intents:
        return exchange.show("ask", field=field).awaiting(field=field)
    asked = exchange.say("chat.ask.limit" if "limit" in meant_as.intents else "chat.ask.what_if", label=field)
    return asked.awaiting(field=field, meant_as=meant_as)


def insisted(exchange: Exchange, awaited: Awaited) -> Exchange:
    """Someone who repeats a figure after "do you mean...?" means that figure, however unusual it is."""
    meaning = exchange.meaning
    for doubt in meaning.doubts:
        is_repeat = doubt.heard is not None and (doubt.field, doubt.heard) == (awaited.field, awaited.doubted)
        if doubt.field and is_repeat:
            others = tuple(other for other in meaning.doubts if other is not doubt)
            return exchange.taken_as(
                replace(meaning, values={**meaning.values, doubt.field: doubt.heard}, doubts=others)
            )
    return exchange


def doubting(exchange: Exchange, doubts: tuple[Doubt, ...]) -> Exchange:
    return exchange.taken_as(replace(exchange.meaning, doubts=(*exchange.meaning.doubts, *doubts)))


def _meant_as(exchange: Exchange, doubt: Doubt) -> Intent:
    meaning = exchange.meaning
    if "limit" in meaning.intents and doubt.field in meaning.bounds:
        return "limit"
    if exchange.stage != "decided" or doubt.field in meaning.stated:
        return "provide"
    supposing: tuple[Intent, ...] = ("what_if", "limit")
    return next((intent for intent in supposing if intent in meaning.intents), "provide")
