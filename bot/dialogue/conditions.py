"""The person's own conditions: what cannot change, and how far the rest can."""

from bot.dialogue.doubts import ask_for, doubting
from bot.dialogue.exchange import Exchange
from bot.dialogue.figures import figures, named, with_derived
from bot.explanation.factors import changeable
from bot.narrate.values import is_amount
from bot.product.values import encode_value
from bot.recourse.results import Constraints, Limit
from bot.understand.meaning import Intent, Meaning


def lock(exchange: Exchange) -> Exchange:
    names, had = _subjects(exchange), exchange.case.constraints
    if not names:
        return _which(exchange, "lock")
    if fixed := [name for name in names if name not in changeable(exchange.product)]:
        exchange = exchange.say("chat.lock.never_moves", label=fixed)
    if moving := [name for name in names if name not in fixed]:
        exchange = exchange.say("chat.lock.noted", label=moving)
    limits = {name: limit for name, limit in had.limits.items() if name not in names}
    return exchange.amending(constraints=Constraints(had.locked.union(names), limits))


def offer_lock(exchange: Exchange, restated: tuple[str, ...]) -> Exchange:
    """Saying "I have no co-applicant" again after options that need one may mean that none can be had."""
    options = exchange.real.options if exchange.real else ()
    moved = tuple(name for name in restated if any(name in option.plan.actions for option in options))
    if not moved:
        return exchange
    return exchange.say("chat.lock.offer", label=moved).awaiting(on_yes=Meaning(("lock",), fields=moved))


def unlock(exchange: Exchange) -> Exchange:
    had = exchange.case.constraints
    held = [name for name in exchange.schema.names if name in had.locked or name in had.limits]
    names = _subjects(exchange) or held
    if not names:
        return exchange.say("chat.unlock.nothing")
    if fixed := [name for name in names if name not in changeable(exchange.product)]:
        exchange = exchange.say("chat.unlock.never_moves", label=fixed)
    if freed := [name for name in names if name not in fixed]:
        was_held = not set(freed).isdisjoint(held)
        exchange = exchange.say("chat.unlock.noted" if was_held else "chat.unlock.already", label=freed)
    limits = {name: limit for name, limit in had.limits.items() if name not in names}
    return exchange.amending(constraints=Constraints(had.locked.difference(names), limits))


def limit(exchange: Exchange) -> Exchange:
    schema, meaning = exchange.schema, exchange.meaning
    names = [name for name in named(meaning) if name in meaning.bounds]
    if not names and not meaning.doubts:
        unbounded = [*named(meaning), *meaning.fields]
        return (
            ask_for(exchange, unbounded[0], Meaning(("limit",))) if unbounded else _which(exchange, "limit")
        )
    present = with_derived(schema, exchange.case.details)
    given = figures(schema, meaning, names, present)
    exchange = doubting(exchange, given.doubts)
    for name, value in given.values.items():
        if not is_amount(schema[name], value):
            exchange = exchange.say("chat.limit.no_figure", label=name)
            continue
        had = exchange.case.constraints
        ends = _narrowed(
            had.limits.get(name, (None, None)), meaning.bounds[name], encode_value(schema[name], value)
        )
        exchange = exchange.amending(constraints=Constraints(had.locked - {name}, {**had.limits, name: ends}))
        other = 1 if meaning.bounds[name] == "min" else 0
        replaces = name in had.locked or had.limits.get(name, ends)[other] != ends[other]
        exchange = exchange.show("limited", field=name, limit=ends, replaces=replaces)
    return exchange


def _narrowed(had: Limit, bound: str, number: float) -> Limit:
    """The new end, and the old other end unless the two contradict each other."""
    low, high = had
    if bound == "min":
        return number, high if high is not None and high >= number else None
    return low if low is not None and low <= number else None, number


def _subjects(exchange: Exchange) -> list[str]:
    """The fields named, but for those that the same message tries or limits."""
    meaning = exchange.meaning
    return [name for name in meaning.fields if name not in named(meaning)] or list(meaning.fields)


def _which(exchange: Exchange, intent: Intent) -> Exchange:
    return exchange.say("chat.lock.which").awaiting(on_field=Meaning((intent,)))
