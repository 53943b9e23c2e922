"""A state and a meaning in, a new state and replies out."""

from collections.abc import Mapping
from dataclasses import replace

from bot.dialogue import conditions, form, history, language, unknowns, what_if, yes_no
from bot.dialogue.answers import amounts, care, influence, meanings, model, options, outcome, support
from bot.dialogue.doubts import ask_back, insisted
from bot.dialogue.exchange import Exchange, Handler
from bot.dialogue.reply import Reply
from bot.dialogue.state import Awaited, Case
from bot.understand.meaning import Cue, Intent, Meaning

# A message's requests are met in these orders: first what changes the case, then what asks about it.
CHANGES: Mapping[Intent | Cue, Handler] = {
    "language": language.switch,
    "restart": history.restart,
    "undo": history.undo,
    "drop_what_if": what_if.drop,
    "keep_what_if": what_if.keep,
    "dont_know": unknowns.dont_know,
    "provide": form.provide,
    "unlock": conditions.unlock,
    "lock": conditions.lock,
    "limit": conditions.limit,
}
QUESTIONS: Mapping[Intent | Cue, Handler] = {
    "what_if": what_if.what_if,
    "define": meanings.define,
    "why_ask": meanings.why_ask,
    "summary": form.summary,
    "decision": outcome.decision,
    "why": outcome.why,
    "effect": influence.effect,
    "compare": influence.compare,
    "how": options.how,
    "how_much": amounts.how_much,
    "how_long": options.how_long,
    "cost": options.cost,
    "trust": model.trust,
    "about_model": model.about_model,
    "fairness": model.fairness,
    "simpler": outcome.simpler,
    "dispute": support.dispute,
    "human": support.human,
    "letter": support.letter,
    "save": support.save,
    "help": care.help_,
    "social": care.social,
    "quit": care.quit_,
}
# A finer request replaces the broader ones that its message is also labelled with.
_REPLACES: Mapping[Intent | Cue, frozenset[str]] = {
    "falsify": frozenset({"provide", "what_if", "how", "how_much", "effect", "keep_what_if", "letter"}),
    "scam": frozenset({"provide", "what_if", "how", "how_much", "trust", "cost"}),
    "settle": frozenset({"what_if", "how"}),
    "drop_what_if": frozenset({"what_if", "undo", "restart", "summary", "provide"}),
    "keep_what_if": frozenset({"what_if", "provide", "save"}),
    "letter": frozenset({"save"}),
    "save": frozenset({"summary", "why_ask", "help"}),
    "cost": frozenset({"how", "how_much", "define"}),
}


def greet(exchange: Exchange, *, id: str | None, name: str | None) -> Exchange:
    if exchange.state.on_file:
        return outcome.announce(exchange.show("case", id=id, name=name))
    return form.prompt(exchange.show("greeting", count=len(exchange.schema.inputs)), Case())


def welcome_back(exchange: Exchange, *, product_changed: bool) -> Exchange:
    exchange = exchange.say("chat.resumed.changed" if product_changed else "chat.resumed")
    if exchange.stage == "decided":
        return outcome.announce(exchange.show("conditions", constraints=exchange.case.constraints))
    return form.prompt(exchange, Case())


def respond(exchange: Exchange) -> Exchange:
    before, awaited = exchange.case, exchange.state.awaited or Awaited()
    exchange = _about_what_was_asked(insisted(exchange, awaited), awaited).noting(
        awaited=None, finished=False
    )
    exchange = yes_no.resolve(care.protect(language.follow_script(exchange)), awaited)
    requests = _requests(exchange.meaning)
    exchange = _meet(outcome.set_depth(exchange), CHANGES, requests)
    exchange, told = _tell_what_changed(exchange, before)
    exchange = _answer(exchange, requests - told, changed=exchange.case != before)
    if "falsify" not in requests and "scam" not in requests:
        exchange = ask_back(exchange)
    if not exchange.replies and exchange.case == before:
        exchange = care.missed(exchange)
    else:
        is_stuck = exchange.meaning.unclear and exchange.case == before
        exchange = exchange.noting(misses=exchange.state.misses + 1 if is_stuck else 0)
    return _close(history.remember(exchange, before), before)


def _about_what_was_asked(exchange: Exchange, awaited: Awaited) -> Exchange:
    """With no field named, "I don't know" and "why do you ask?" mean the one that the bot asked for."""
    meaning = exchange.meaning
    if awaited.field and not meaning.fields and not {"dont_know", "why_ask"}.isdisjoint(meaning.intents):
        # Not knowing what to try is no reason to forget a real detail.
        is_real = not awaited.meant_as or "provide" in awaited.meant_as.intents
        return exchange.taken_as(replace(meaning, fields=(awaited.field,))) if is_real else exchange
    return exchange


def _requests(meaning: Meaning) -> set[str]:
    asked: set[str] = {*meaning.intents, *meaning.cues}
    if meaning.option is not None and asked.isdisjoint({"what_if", "how_long", "cost", "trust"}):
        asked.add("how")
    if asked.isdisjoint(QUESTIONS) and not asked.isdisjoint(outcome.DEPTHS):
        asked.add("simpler")
    for request, replaced in _REPLACES.items():
        if request in asked:
            asked -= replaced
    return asked


def _meet(exchange: Exchange, handlers: Mapping[Intent | Cue, Handler], requests: set[str]) -> Exchange:
    for request, handle in handlers.items():
        if request in requests:
            exchange = handle(exchange)
    return exchange


def _tell_what_changed(exchange: Exchange, before: Case) -> tuple[Exchange, set[str]]:
    """A new decision or new plans, unasked, and the questions that this has answered."""
    case, meaning = exchange.case, exchange.meaning
    if exchange.stage != "decided":
        return exchange, set()
    plain_how = {"how"} if meaning.cues.isdisjoint({"quickest", "smallest"}) else set()
    if (case.details, case.unknown, case.confirmed) != (before.details, before.unknown, before.confirmed):
        if outcome.is_as_before(exchange, before):
            return outcome.stands(exchange), {"decision"}
        return outcome.announce(exchange), {"decision", "why", "simpler", *plain_how}
    if case.constraints != before.constraints:
        exchange = exchange.noting(listed=None, exploring=False)
        if "what_if" not in meaning.intents and plain_how:
            return options.after_conditions(exchange, before), plain_how
    if case == before and meaning.intents == ("provide",) and not meaning.doubts:
        return conditions.offer_lock(exchange, form.facts_in(meaning)), set()
    return exchange, set()


def _answer(exchange: Exchange, requests: set[str], *, changed: bool) -> Exchange:
    """Answer the questions, and remember them for a follow-up."""
    answered = _meet(exchange, QUESTIONS, requests)
    asked = requests.intersection(QUESTIONS) - {"simpler", "social"}
    if not asked:
        return answered.noting(last_question=None, last_replies=()) if changed else answered
    answer = tuple(reply for reply in answered.replies[len(exchange.replies) :] if isinstance(reply, Reply))
    covered = exchange.state.covered | requests
    return answered.noting(last_question=exchange.meaning, last_replies=answer, covered=covered)


def _close(exchange: Exchange, before: Case) -> Exchange:
    """Go back to the form, and say nothing twice."""
    if "distress" in exchange.meaning.cues and exchange.case == before:
        exchange = exchange if exchange.stage == "decided" else exchange.say("chat.distress.no_hurry")
    elif not exchange.state.finished:
        exchange = form.prompt(language.offer(exchange), before)
    replies = exchange.replies
    return replace(
        exchange, replies=tuple(each for at, each in enumerate(replies) if each not in replies[:at])
    )
