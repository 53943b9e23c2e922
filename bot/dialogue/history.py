"""Taking things back."""

from bot.dialogue.exchange import Exchange
from bot.dialogue.state import Case

UNDO_LIMIT = 200


def remember(exchange: Exchange, before: Case) -> Exchange:
    if exchange.case == before or "undo" in exchange.meaning.intents:
        return exchange
    return exchange.noting(earlier=(*exchange.state.earlier, before)[-UNDO_LIMIT:])


def undo(exchange: Exchange) -> Exchange:
    earlier, undone = exchange.state.earlier, exchange.case
    if not earlier:
        return exchange.say("chat.undo.nothing")
    case = earlier[-1]
    restored = {
        name: value
        for name, value in case.details.items()
        if name not in undone.details or undone.details[name] != value
    }
    answered = (undone.details.keys() - case.details.keys()) | (undone.unknown - case.unknown)
    removed = [name for name in exchange.schema.names if name in answered - restored.keys()]
    exchange = exchange.noting(case=case, earlier=earlier[:-1]).show(
        "undone", restored=restored, removed=removed
    )
    if case.what_if == undone.what_if:
        return exchange
    return (
        exchange.show("in_force", what_if=case.what_if) if case.what_if else exchange.say("chat.what_if.none")
    )


def restart(exchange: Exchange) -> Exchange:
    """Begin again, without asking first: an undo brings everything back."""
    return exchange.noting(case=Case(), listed=None, last_question=None).say("chat.restart")
