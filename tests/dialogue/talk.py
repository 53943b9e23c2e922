"""Drives the dialogue with meanings, so that its tests do not depend on how sentences are read."""

from bot.dialogue.drawing import draw
from bot.dialogue.exchange import Exchange
from bot.dialogue.explainer import Explainer
from bot.dialogue.reply import Reply
from bot.dialogue.respond import respond
from bot.dialogue.state import Case, State
from bot.narrate.blocks import as_text
from bot.narrate.narrator import Narrator
from bot.understand.meaning import Meaning


class Talk:
    """With every detail given, it starts at the decision."""

    def __init__(self, product, details=(), *, language="en", confirmed=True, unknown=(), **state):
        case = Case({k: v for k, v in dict(details).items() if k not in unknown}, frozenset(unknown))
        if confirmed and not case.pending(product.schema):
            case = Case(case.details, case.unknown, confirmed=True)
        self.exchange = Exchange(Explainer(product), State(language, case, **state), Meaning())

    def __call__(self, *intents, cues=(), **carried):
        """The answer, as text."""
        meaning = Meaning(intents, cues=frozenset(cues), **carried)
        self.exchange = respond(Exchange(self.exchange.explainer, self.exchange.state, meaning))
        return self.text()

    def text(self, language=None):
        product, language = self.exchange.product, language or self.exchange.state.language
        replies = [reply for reply in self.exchange.replies if isinstance(reply, Reply)]
        return as_text(
            block for reply in replies for block in draw(Narrator(product, reply.language or language), reply)
        )

    def __getattr__(self, name):
        return getattr(self.exchange, name)
