"""What to offer as the next thing to say."""

from collections.abc import Iterator
from itertools import islice

from bot.dialogue.exchange import Exchange
from bot.dialogue.reply import Reply, phrase
from bot.explanation.facts import Explanation

MOST_SUGGESTIONS = 4


def suggestions(exchange: Exchange) -> tuple[Reply, ...]:
    return tuple(islice(_in_order(exchange), MOST_SUGGESTIONS))


def _in_order(exchange: Exchange) -> Iterator[Reply]:
    state, real = exchange.state, exchange.real
    awaited = state.awaited if state.awaited and not state.awaited.is_aside else None
    if (awaited and awaited.on_yes) or (exchange.stage == "confirm" and not awaited):
        yield from (phrase("chat.suggest.yes"), phrase("chat.suggest.no"))
    elif exchange.asking:
        yield from (phrase("chat.suggest.dont_know"), phrase("chat.suggest.why_ask"))
        yield phrase("chat.suggest.undo" if state.earlier else "chat.suggest.help")
    elif real:
        if exchange.case.what_if:
            yield phrase("chat.suggest.drop_what_if")
        topics = list(_topics(exchange, real))
        # What has not been asked yet comes first.
        yield from (reply for _, reply in sorted(topics, key=lambda topic: topic[0] in state.covered))
    else:
        yield from (phrase("chat.suggest.summary"), phrase("chat.suggest.human"), phrase("chat.suggest.help"))


def _topics(exchange: Exchange, real: Explanation) -> Iterator[tuple[str, Reply]]:
    """Each with the intent or cue that it is understood as."""
    if real.options:
        yield "what_if", phrase("chat.suggest.what_if")
    if exchange.schema.with_role("loan_amount"):
        yield "how_much", phrase("chat.suggest.how_much")
    if any(option.plan.months is not None for option in real.options):
        yield "how_long", phrase("chat.suggest.how_long")
    yield "compare", phrase("chat.suggest.compare")
    if real.options:
        yield "more_options", phrase("chat.suggest.more_options")
    yield "trust", phrase("chat.suggest.trust")
    yield "letter", phrase("chat.suggest.letter")
    yield "about_model", phrase("chat.suggest.about_model")
    if not real.decision.approved:
        yield "dispute", phrase("chat.suggest.dispute")
        yield "human", phrase("chat.suggest.human")
