"""Looking after the person: distress, secrets, frauds, small talk, and a way forward when lost."""

from bot.dialogue.exchange import Exchange
from bot.understand.reader import MESSAGE_LIMIT

_MISSES_BEFORE_A_PERSON = 3


def protect(exchange: Exchange) -> Exchange:
    """What must be said before anything else, the most urgent first."""
    meaning = exchange.meaning
    if "distress" in meaning.cues:
        exchange = exchange.show("distress")
    if meaning.secrets:
        exchange = exchange.show("secret", kinds=meaning.secrets)
    if "falsify" in meaning.cues:
        exchange = exchange.say("chat.falsify")
    if "scam" in meaning.cues:
        exchange = exchange.show("scam")
    if "settle" in meaning.cues and "define" not in meaning.intents:
        exchange = exchange.say("chat.settle")
    return exchange


def social(exchange: Exchange) -> Exchange:
    cues = exchange.meaning.cues
    if exchange.replies:
        return exchange
    if "venting" in cues:
        real = exchange.real
        return exchange.say("chat.social.venting_denied" if real and real.options else "chat.social.venting")
    if "thanks" in cues:
        return exchange.say("chat.social.thanks")
    return exchange.say("chat.social.greeting" if "greeting" in cues else "chat.social.other")


def help_(exchange: Exchange) -> Exchange:
    return exchange.show("help", decided=exchange.stage == "decided")


def quit_(exchange: Exchange) -> Exchange:
    return exchange.noting(finished=True).say("chat.goodbye")


def missed(exchange: Exchange) -> Exchange:
    """Each miss in a row offers more, and the third a way round, before starting over."""
    misses = exchange.state.misses % _MISSES_BEFORE_A_PERSON + 1
    exchange = exchange.noting(misses=misses, last_question=None)
    if exchange.meaning.too_long:
        return exchange.say("chat.too_long", limit=MESSAGE_LIMIT)
    if exchange.asking:
        lost = exchange.say("chat.miss.form", label=exchange.asking).show("example", field=exchange.asking)
        return lost.say("chat.miss.skip") if misses > 1 else lost
    if exchange.stage == "confirm":
        return exchange.say("chat.miss.confirm")
    if misses == 2:
        return help_(exchange.say("chat.miss.again"))
    return exchange.say("chat.miss.person" if misses == _MISSES_BEFORE_A_PERSON else "chat.miss.first")
