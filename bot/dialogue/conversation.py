"""The one conversation behind the screen, the plain and JSON chats, the desk and the browser."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from bot.attribution.shap import explainer as shap_explainer
from bot.dialogue.documents import Deliver, chat_document, letter_document
from bot.dialogue.drawing import draw
from bot.dialogue.exchange import Exchange
from bot.dialogue.explainer import Explainer
from bot.dialogue.language import chat_language
from bot.dialogue.listening import heard, shown
from bot.dialogue.reply import Reply, Save, Turn, phrase
from bot.dialogue.respond import greet, respond, welcome_back
from bot.dialogue.saved import Line, SavedChat, dump, fitted, parse
from bot.dialogue.state import Case, Stage, State
from bot.dialogue.suggestions import suggestions
from bot.explanation.facts import Explanation
from bot.languages import DEFAULT_LANGUAGE
from bot.narrate.blocks import Blocks, as_text
from bot.narrate.narrator import Narrator
from bot.narrate.safe import printable
from bot.product.features import Applicant, Value
from bot.product.product import Product
from bot.product.store import fingerprint
from bot.recourse.results import Constraints
from bot.understand.meaning import Meaning
from bot.understand.reader import Reader


class Conversation:
    """With `applicant`, it starts at the decision. Without `deliver`, it cannot save anything."""

    def __init__(
        self,
        product: Product,
        language: str = DEFAULT_LANGUAGE,
        *,
        applicant: Applicant | None = None,
        id: str | None = None,
        name: str | None = None,
        withhold_reasons: bool = False,
        deliver: Deliver | None = None,
    ) -> None:
        self.product = product
        self._name = name
        self._deliver = deliver
        self._explainer = Explainer(product, id)
        self._turns: list[Turn] = []
        self._state = State(chat_language(language), withheld=withhold_reasons)
        if applicant is not None:
            details = product.schema.decode(product.schema.encode(applicant))
            self._state = replace(self._state, case=Case(details, confirmed=True), on_file=True)
        self._record(None, greet(self._exchange(), id=id, name=name))

    @classmethod
    def resume(cls, product: Product, saved: bytes, *, deliver: Deliver | None = None) -> "Conversation":
        """Go on from a saved chat. Its lines are shown as they were said, and nothing is read again."""
        chat = parse(saved)
        conversation = cls(product, chat.language, deliver=deliver)
        conversation._turns[:] = [
            Turn(line.message, (), (Reply("earlier", {"answer": line.answer}),)) for line in chat.lines
        ]
        restored = conversation._exchange().noting(case=fitted(chat.case, product.schema))
        changed = chat.product != fingerprint(product)
        conversation._record(None, welcome_back(restored, product_changed=changed))
        return conversation

    def say(self, text: str) -> Turn:
        text = printable(text)
        meaning = heard(self._reader, text, self._state, self.product.schema)
        return self._record(shown(text), respond(self._exchange().taken_as(meaning)), meaning)

    @property
    def turns(self) -> Sequence[Turn]:
        return self._turns

    def blocks(self, turn: Turn) -> Blocks:
        """The answer in the present language, whichever it was first given in."""
        return tuple(block for reply in turn.replies for block in self._drawn(reply))

    def text(self, turn: Turn) -> str:
        return as_text(self.blocks(turn))

    @property
    def language(self) -> str:
        return self._state.language

    def set_language(self, code: str) -> None:
        self._state = replace(self._state, language=chat_language(code), language_settled=True)

    @property
    def narrator(self) -> Narrator:
        return Narrator(self.product, self.language)

    def suggestions(self) -> tuple[str, ...]:
        """A few things to say next, each of which the bot understands."""
        return tuple(block.text for reply in suggestions(self._exchange()) for block in self._drawn(reply))

    @property
    def applicant(self) -> dict[str, Value]:
        """The real answers so far, with None for one that is unknown or blank."""
        case = self._state.case
        settled = [name for name in self.fields if name in case.details or name in case.unknown]
        return {name: case.details.get(name) for name in settled}

    @property
    def asking(self) -> str | None:
        return self._state.asking(self.product.schema)

    @property
    def explanation(self) -> Explanation | None:
        """Of the real details, under the person's locks and limits. None until there is a decision."""
        return self._exchange().real

    @property
    def finished(self) -> bool:
        return self._state.finished

    @property
    def stage(self) -> Stage:
        return self._state.case.stage(self.product.schema)

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.product.schema.inputs)

    @property
    def pending(self) -> tuple[str, ...]:
        return self._state.case.pending(self.product.schema)

    @property
    def unknown(self) -> frozenset[str]:
        return self._state.case.unknown

    @property
    def progress(self) -> tuple[int, int]:
        """How many of the form's questions are behind us, and how many there are."""
        return len(self.fields) - len(self.pending), len(self.fields)

    @property
    def what_if(self) -> dict[str, Value]:
        return dict(self._state.case.what_if)

    @property
    def constraints(self) -> Constraints:
        return self._state.case.constraints

    def prepare(self) -> None:
        """Do the one-time work now, while the greeting is being read, so that no reply waits for it."""
        self._reader.read("")
        shap_explainer(self.product)

    @cached_property
    def _reader(self) -> Reader:
        # The greeting does not need it, so the first paint does not wait for it.
        return Reader(self.product)

    def _exchange(self) -> Exchange:
        return Exchange(self._explainer, self._state, Meaning())

    def _drawn(self, reply: Reply) -> Blocks:
        return draw(Narrator(self.product, reply.language or self.language), reply)

    def _record(self, message: str | None, answered: Exchange, meaning: Meaning | None = None) -> Turn:
        self._state = answered.state
        replies = [self._save(reply) if isinstance(reply, Save) else reply for reply in answered.replies]
        self._turns.append(Turn(message, meaning.intents if meaning else (), tuple(replies)))
        return self._turns[-1]

    def _save(self, request: Save) -> Reply:
        if self._deliver is None:
            return phrase("chat.save.unavailable")
        if request.kind == "letter" and self.explanation:
            document = letter_document(self.narrator, self.explanation, self._name)
        else:
            lines = tuple(Line(turn.message, self.text(turn)) for turn in self._turns)
            chat = SavedChat(fingerprint(self.product), self.language, self._state.case, lines)
            document = chat_document(dump(chat))
        try:
            path = self._deliver(document)
        except OSError as error:
            return phrase("chat.save.failed", cause=error.strerror or error)
        return Reply("saved", {"kind": request.kind, "path": path})
