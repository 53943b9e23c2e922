"""Trying changes without making them."""

from bot.dialogue.doubts import ask_for, doubting
from bot.dialogue.exchange import Exchange
from bot.dialogue.figures import figures, incomputable, named, with_derived
from bot.dialogue.form import facts_in, store, worked_out
from bot.dialogue.subject import chosen_option, is_close, no_decision
from bot.dialogue.unknowns import depends
from bot.dialogue.use import use_of
from bot.product.decision import decide
from bot.product.features import Applicant
from bot.understand.meaning import Doubt, Meaning


def what_if(exchange: Exchange) -> Exchange:
    schema, meaning = exchange.schema, exchange.meaning
    names = [name for name in named(meaning) if name not in facts_in(meaning) and name not in meaning.bounds]
    if exchange.stage != "decided" or exchange.state.withheld:
        return _too_early(exchange, names)
    if meaning.option is not None and not names:
        return _try_option(exchange)
    for name in names:
        if schema[name].is_derived:
            exchange = worked_out(exchange, name)
    present = exchange.explainer.trial(exchange.case).values
    given = figures(schema, meaning, [name for name in names if not schema[name].is_derived], present)
    exchange = doubting(exchange, given.doubts)
    if given.values:
        listed = exchange.state.listed
        if listed and not exchange.is_real(listed):  # Its options were for a what-if that has now moved on.
            exchange = exchange.noting(listed=None)
        earlier = {name: value for name, value in exchange.case.what_if.items() if name not in given.values}
        return _suppose(exchange, earlier | given.values)
    return exchange if names or exchange.meaning.doubts else _ask_what(exchange)


def drop(exchange: Exchange) -> Exchange:
    tried = exchange.case.what_if
    if not tried:
        return exchange.say("chat.what_if.none")
    dropped = [name for name in exchange.meaning.fields if name in tried] or tried
    kept = {name: value for name, value in tried.items() if name not in dropped}
    if kept:
        return _suppose(exchange, kept)
    exchange = exchange.amending(what_if={}).noting(listed=None).say("chat.what_if.dropped")
    return exchange.show("story.decision", explanation=exchange.real) if exchange.real else exchange


def keep(exchange: Exchange) -> Exchange:
    """Make the what-if the real details, with what follows from it for certain."""
    case = exchange.case
    if not case.what_if:
        return exchange.say("chat.what_if.none")
    values = {**case.what_if, **exchange.explainer.trial(case).follows}
    return store(exchange.say("chat.what_if.kept"), values)


def result(exchange: Exchange) -> Exchange:
    """What is being tried, what follows from it, and the decision that it would get."""
    schema, case = exchange.schema, exchange.case
    trial, tried, real = exchange.explainer.trial(case), exchange.explainer.tried(case), exchange.real
    before, after = with_derived(schema, case.details), with_derived(schema, trial.values)
    derived = {f.name: after[f.name] for f in schema.derived if after.get(f.name) != before.get(f.name)}
    exchange = exchange.noting(reminded=False).show(
        "trying",
        what_if=case.what_if,
        follows=trial.follows | derived,
        unaffordable=trial.unaffordable,
        before=before,
    )
    if unread := [name for name in case.what_if if not use_of(exchange.product, name).counts]:
        exchange = exchange.say("chat.use.none", label=unread)
    if tried is None:
        return depends(exchange, trial.values)
    hopeful = schema.encode(dict.fromkeys(case.unknown) | trial.values | trial.hoped)
    rescued = not tried.decision.approved and decide(exchange.product, hopeful).approved
    narrow = tried.decision.approved and is_close(tried.decision)
    return exchange.show("tried", tried=tried, real=real, hoped=trial.hoped if rescued else {}, narrow=narrow)


def _suppose(exchange: Exchange, changes: Applicant) -> Exchange:
    details = exchange.case.details
    if needed := incomputable(exchange.schema, {**details, **changes}):
        return exchange.show("incomputable", field=needed, sources=exchange.sources(needed))
    changes = {name: new for name, new in changes.items() if name not in details or details[name] != new}
    if not changes:
        return exchange.amending(what_if={}).say("chat.what_if.same")
    is_first = not exchange.case.what_if
    shown = result(exchange.amending(what_if=changes).noting(exploring=True))
    return shown.say("chat.what_if.first" if is_first else "chat.what_if.unchanged")


def _try_option(exchange: Exchange) -> Exchange:
    exchange, listed, option = chosen_option(exchange)
    if listed is None or option is None:
        return exchange
    # Options that were worked out under a what-if still need it.
    under = {name: value for name, value in exchange.case.what_if.items() if listed.values[name] == value}
    return _suppose(exchange, under | {name: option.plan.changes[name] for name in option.plan.actions})


def _ask_what(exchange: Exchange) -> Exchange:
    if not exchange.meaning.fields:
        return exchange.say("chat.what_if.what").awaiting(on_field=Meaning(("what_if",)))
    name = exchange.meaning.fields[-1]
    if exchange.schema[name].is_derived:
        return worked_out(exchange, name)
    return ask_for(exchange, name, Meaning(("what_if",)))


def _too_early(exchange: Exchange, names: list[str]) -> Exchange:
    """In the form, "suppose 5 lakh" is more likely an answer than a what-if."""
    values, pending = exchange.meaning.values, exchange.case.pending(exchange.schema)
    guesses = tuple(
        Doubt("vague", name, guess=values[name]) for name in names if name in pending and name in values
    )
    if guesses:
        return doubting(exchange.say("chat.what_if.too_early"), guesses)
    return exchange if exchange.meaning.doubts else no_decision(exchange)
