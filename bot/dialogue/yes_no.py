"""What "yes" and "no" stand for, which depends on what the bot last asked."""

from dataclasses import replace

from bot.dialogue.doubts import ask_for
from bot.dialogue.exchange import Exchange
from bot.dialogue.figures import named
from bot.dialogue.state import Awaited
from bot.understand.meaning import Meaning


def resolve(exchange: Exchange, awaited: Awaited) -> Exchange:
    meaning = exchange.meaning
    if named(meaning) or meaning.doubts:  # "No, 45,000": the figure says it all.
        return exchange
    if "yes" in meaning.intents:
        return _yes(exchange, awaited)
    return _no(exchange, awaited) if meaning.intents == ("no",) else exchange


def _yes(exchange: Exchange, awaited: Awaited) -> Exchange:
    meaning = exchange.meaning
    if agreed := awaited.on_yes:
        others = (intent for intent in meaning.intents if intent != "yes" and intent not in agreed.intents)
        return exchange.taken_as(replace(agreed, intents=(*agreed.intents, *others)))
    if awaited.field:
        return ask_for(
            exchange.say("chat.all_right"), awaited.field, awaited.meant_as or Meaning(("provide",))
        )
    if exchange.stage == "confirm":
        return exchange.amending(confirmed=True)
    if meaning.intents != ("yes",):
        return exchange
    if exchange.asking:
        return exchange.say("chat.all_right").show("example", field=exchange.asking)
    return exchange.say("chat.yes.decided")


def _no(exchange: Exchange, awaited: Awaited) -> Exchange:
    if awaited.field and awaited.on_yes:
        asked = ask_for(
            exchange.say("chat.no.guess"), awaited.field, awaited.meant_as or Meaning(("provide",))
        )
        return asked.noting(awaited=replace(awaited, on_yes=None))
    if awaited.on_yes or awaited.on_field or awaited.field:
        return exchange.say("chat.all_right")
    if exchange.stage == "confirm":
        return exchange.say("chat.fix.which").awaiting(on_field=Meaning(("provide",)))
    if exchange.asking:
        return exchange.say("chat.no.form").show("example", field=exchange.asking)
    return exchange.say("chat.no.decided")
