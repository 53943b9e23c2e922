"""The decision and its reasons, at three depths."""

from dataclasses import replace

from bot.dialogue import what_if
from bot.dialogue.answers.meanings import TERM_FOR_ROLE
from bot.dialogue.exchange import Exchange
from bot.dialogue.state import Case, Depth
from bot.dialogue.subject import about, closeness, no_decision, offered
from bot.dialogue.unknowns import depends, unsure_options
from bot.explanation.facts import Explanation
from bot.understand.meaning import Meaning

DEPTHS: tuple[Depth, ...] = ("short", "full", "technical")
# After one of these, "simpler" is about the story. After any other question, it is about that answer.
_RETOLD = frozenset({"decision", "why", "how", "letter", "compare", "effect"})
_HAS_GIST = frozenset({"trust", "about_model", "dispute", "human", "why_ask", "help"})


def announce(exchange: Exchange) -> Exchange:
    """The decision, why, and what to change: for details that have just been confirmed or corrected."""
    exchange, real = exchange.noting(covered=frozenset(), listed=None, exploring=False), exchange.real
    if real is None:
        return no_decision(exchange.show("story.standing"))
    if exchange.case.unknown:
        exchange = depends(exchange, exchange.case.details)
    told = unsure_options(exchange.show("story", explanation=real, depth=exchange.state.depth), real)
    return told.show("in_force", what_if=exchange.case.what_if) if exchange.case.what_if else told


def is_as_before(exchange: Exchange, before: Case) -> bool:
    """Whether a correction leaves the decision, its reasons and the advice as they were told."""
    old, new = exchange.explainer.real(before), exchange.real
    return bool(old and new and before.unknown == exchange.case.unknown and _told(old) == _told(new))


def _told(explanation: Explanation) -> tuple[object, ...]:
    factors = (*explanation.reasons, *explanation.hurt, *explanation.helped)
    return (
        explanation.decision,
        [(factor.feature, factor.value) for factor in factors],
        [(option.plan.actions, option.plan.months, option.repayment) for option in offered(explanation)],
        explanation.offer,
        explanation.room,
    )


def stands(exchange: Exchange) -> Exchange:
    return exchange.noting(listed=None).say("chat.stands").show("story.decision", explanation=exchange.real)


def decision(exchange: Exchange) -> Exchange:
    real, is_trying = exchange.real, exchange.case.what_if and not exchange.state.withheld
    if real:
        exchange = closeness(exchange.show("story.decision", explanation=real), real.decision)
    elif not is_trying:
        return no_decision(exchange)
    return what_if.result(exchange) if is_trying else exchange


@about("denial")
def why(exchange: Exchange, explanation: Explanation) -> Exchange:
    if explanation.decision.approved and "what_if" not in exchange.meaning.intents:
        exchange = exchange.show("story.decision", explanation=explanation)
    exchange = exchange.show("story.reasons", explanation=explanation)
    if exchange.state.depth != "short":
        exchange = exchange.show("story.weights", explanation=explanation)
        exchange = exchange.show("story.cross_check", explanation=explanation)
    if exchange.state.depth == "technical":
        return exchange.show("story.technical", explanation=explanation)
    return exchange


def set_depth(exchange: Exchange) -> Exchange:
    """The depth that a message asks for. "Simpler" is one step down from the present one."""
    meaning = exchange.meaning
    wanted = next((depth for depth in DEPTHS if depth in meaning.cues), None)
    is_about_story = exchange.stage == "decided" and _other_question(exchange) is None
    if wanted is None and "simpler" in meaning.intents and is_about_story:
        wanted = DEPTHS[max(DEPTHS.index(exchange.state.depth) - 1, 0)]
    return exchange.noting(depth=wanted) if wanted else exchange


def simpler(exchange: Exchange) -> Exchange:
    """The last thing said, again: the story at another depth, or a question with an example."""
    last = _other_question(exchange)
    if last and exchange.meaning.cues.isdisjoint(DEPTHS[1:]):
        return _gist(exchange, last).say("chat.simpler.any_word")
    if exchange.asking:
        entry = TERM_FOR_ROLE.get(exchange.schema[exchange.asking].role)
        return (exchange.say(f"glossary.{entry}") if entry else exchange).show(
            "example", field=exchange.asking
        )
    if exchange.stage == "confirm":
        return exchange.say("chat.simpler.confirm")
    return _retell(exchange)


def _other_question(exchange: Exchange) -> Meaning | None:
    last = exchange.state.last_question
    return last if last and _RETOLD.isdisjoint(last.intents) else None


def _gist(exchange: Exchange, last: Meaning) -> Exchange:
    """An answer in one sentence or, where it has no shorter form, once more and said to be the same."""
    tried = exchange.explainer.tried(exchange.case) if exchange.real and exchange.case.what_if else None
    if tried and "what_if" in last.intents:
        return exchange.say("chat.gist.approved" if tried.decision.approved else "chat.gist.denied")
    if intent := next((intent for intent in last.intents if intent in _HAS_GIST), None):
        return exchange.say(f"chat.gist.{intent}")
    told = exchange.say("chat.simpler.same")
    return replace(told, replies=(*told.replies, *exchange.state.last_replies))


@about("denial")
def _retell(exchange: Exchange, explanation: Explanation) -> Exchange:
    depth = exchange.state.depth
    told = exchange.noting(listed=explanation).show("story", explanation=explanation, depth=depth)
    return told.say("chat.simpler.more") if depth == "short" else told
