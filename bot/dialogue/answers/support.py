"""Going further than the chat: disputes, people, letters and saving."""

from bot.dialogue.exchange import Exchange
from bot.dialogue.reply import Save
from bot.dialogue.subject import about
from bot.explanation.facts import Explanation
from bot.understand.meaning import Meaning

_SAVE_LETTER = Meaning(("letter",), cues=frozenset({"save"}))


def dispute(exchange: Exchange) -> Exchange:
    return exchange.show("dispute")


def human(exchange: Exchange) -> Exchange:
    return exchange.show("human")


@about("real")
def letter(exchange: Exchange, explanation: Explanation) -> Exchange:
    if "save" in exchange.meaning.cues:
        return exchange.adding(Save("letter"))
    shown = exchange.show("letter", explanation=explanation)
    return shown.say("chat.letter.offer").awaiting(on_yes=_SAVE_LETTER)


def save(exchange: Exchange) -> Exchange:
    """Straight after a letter, "save it" means the letter."""
    last = exchange.state.last_question
    just_shown = last and "letter" in last.intents and "save" not in last.cues and exchange.real
    is_bare = "summary" not in exchange.meaning.intents
    return exchange.adding(Save("letter" if just_shown and is_bare else "chat"))
