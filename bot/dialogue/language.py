"""Choosing the language, and offering to follow the person's own."""

from dataclasses import replace

from bot.dialogue.exchange import Exchange
from bot.dialogue.reply import phrase
from bot.languages import DEFAULT_LANGUAGE, Language, language, languages
from bot.understand.meaning import Meaning


def chat_language(code: str) -> str:
    """The language itself or, for a script that terminals do not shape, the same tongue in one they do."""
    wanted = language(code)
    if wanted.chat:
        return wanted.code
    return next((other.code for other in _spoken() if _tongue(other) == _tongue(wanted)), DEFAULT_LANGUAGE)


def switch(exchange: Exchange) -> Exchange:
    wanted, present = exchange.meaning.wanted_language, exchange.state.language
    others = [other.code for other in _spoken() if other.code != present]
    if wanted is None and len(others) == 1:
        wanted = others[0]
    if wanted not in languages():
        return exchange.show("languages", names=[other.name for other in _spoken()])
    switched = exchange.noting(language=chat_language(wanted), language_settled=True)
    return switched.say("chat.language.switched" if language(wanted).chat else "chat.language.script")


def follow_script(exchange: Exchange) -> Exchange:
    """A whole message in another script is no borrowed word, so it needs no asking."""
    written = exchange.meaning.written_in
    if not _differs(exchange) or written is None or language(written).chat:
        return exchange
    followed = exchange.noting(language=chat_language(written), language_settled=True)
    return followed.say("chat.language.script")


def offer(exchange: Exchange) -> Exchange:
    """Offer the person's language once, and never while a "yes" is wanted for something else."""
    written = exchange.meaning.written_in
    is_busy = exchange.state.awaited or exchange.stage == "confirm" or "distress" in exchange.meaning.cues
    if is_busy or written is None or not _differs(exchange):
        return exchange
    in_theirs = replace(phrase("chat.language.offer"), language=chat_language(written))
    offered = exchange.adding(in_theirs).noting(language_settled=True)
    return offered.awaiting(on_yes=Meaning(("language",), wanted_language=written), is_aside=True)


def _differs(exchange: Exchange) -> bool:
    written, state = exchange.meaning.written_in, exchange.state
    return not state.language_settled and written in languages() and chat_language(written) != state.language


def _spoken() -> list[Language]:
    return [each for each in languages().values() if each.chat]


def _tongue(each: Language) -> str:
    return each.locale.partition("_")[0]
