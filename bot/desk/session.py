"""One open case: a conversation whose every explanation, answer and letter goes into the record."""

import datetime
import errno
import re
from dataclasses import dataclass, replace
from typing import Any

from bot.desk.case import Case
from bot.desk.entries import Entry, Origin
from bot.desk.letters import Letter
from bot.desk.panels import Panels, panels
from bot.desk.record import Record
from bot.dialogue.conversation import Conversation
from bot.dialogue.documents import Document, save_here
from bot.dialogue.language import chat_language
from bot.dialogue.reply import Turn
from bot.errors import KyunError
from bot.letters.letter import FORMATS
from bot.recourse.results import Constraints

_LONGEST_ID_IN_A_FILE_NAME = 40


@dataclass(frozen=True)
class Receipt:
    """How the recording has gone. A failure stays on show for as long as the case is open."""

    latest: int | None = None
    missed: int = 0
    cause: str = ""


class Session(Conversation):
    def __init__(self, origin: Origin, record: Record, case: Case, language: str) -> None:
        if case.error:
            raise KyunError(case.error)
        self.case, self.receipt = case, Receipt()
        self.withheld = not case.is_reproduced(origin.product)
        self._origin, self._book = origin, record
        super().__init__(
            origin.product,
            language,
            applicant=case.inputs,
            id=case.id,
            name=case.name,
            withhold_reasons=self.withheld,
            deliver=self._hand_over,
        )
        self._opened_in = self.language
        self._steps: list[dict[str, Any]] = []  # Enough to hold the same chat again.
        self._delivery: dict[str, Any] = {}
        self._given: list[tuple[str, Constraints, Panels]] = []
        self.panels = self._explain()

    def say(self, text: str) -> Turn:
        self._delivery = {}
        turn = super().say(text)
        self._steps.append({"message": turn.message, **self._delivery})
        answer = self._origin.entry(
            "answer",
            self.case,
            language=self.language,
            said=self.text(turn),
            constraints=self.constraints,
            what_if=self.what_if,
            request={"opened_in": self._opened_in, "steps": list(self._steps)},
        )
        self._keep(answer)
        self.panels = self._explain()
        return turn

    def set_language(self, code: str) -> None:
        super().set_language(code)
        self._steps.append({"language": code})
        self.panels = self._explain()

    @property
    def letter_language(self) -> str:
        """Someone down for Hindi is spoken to from Hinglish, and written to in Devanagari."""
        wanted = self.case.language
        return wanted if wanted and chat_language(wanted) == self.language else self.language

    def write_letter(self, *, language: str, format: str, form: str) -> str:
        """To the current folder, under a free name, which is returned. No record, no letter."""
        letter = self._letter(language=language, format=format, form=form)
        id = re.sub(r"[^\w-]+", "-", self.case.id or "", flags=re.ASCII).strip("-")
        stem = id[:_LONGEST_ID_IN_A_FILE_NAME] or f"row-{self.case.row}"
        name, media_type = f"kyun-letter-{stem}{FORMATS[format].suffix}", FORMATS[format].media_type
        return self._issue(letter, Document("letter", name, letter.content(self.product), media_type))

    def _letter(self, *, language: str, format: str, form: str = "india") -> Letter:
        today, conditions = datetime.date.today(), self.constraints
        return Letter(
            case=self.case, date=today, language=language, format=format, form=form, constraints=conditions
        )

    def _issue(self, letter: Letter, document: Document) -> str:
        with self._book.adding(letter.entry(self._origin)) as number:
            path = save_here(document)
        self.receipt = replace(self.receipt, latest=number)
        return path

    def _hand_over(self, document: Document) -> str:
        """A file that the chat was asked for. The chat tells of an OSError in its reply."""
        try:
            if document.kind == "chat":
                # A saved chat opens as an applicant's own, which would give the reasons that are held back.
                if self.withheld:
                    raise KyunError(self.narrator.say("desk.save.withheld"))
                path = save_here(document)
            elif self.applicant != self.case.inputs or self.unknown:
                raise KyunError(self.narrator.say("desk.save.changed"))
            else:
                path = self._issue(self._letter(language=self.language, format="html"), document)
        except (KyunError, OSError) as error:
            cause = str(getattr(error, "strerror", None) or error).rstrip(".")
            self._delivery = {"failed": cause}
            raise OSError(errno.EIO, cause) from error
        self._delivery = {"saved": path}
        return path

    def _explain(self) -> Panels:
        """The panels for the present language and locks. Each version is recorded once."""
        language, constraints = self.language, self.constraints
        for given in self._given:
            if given[:2] == (language, constraints):
                return given[2]
        made = panels(self.narrator, self.case, constraints)
        self._given.append((language, constraints, made))
        self._keep(
            self._origin.entry(
                "explanation", self.case, language=language, said=made.text, constraints=constraints
            )
        )
        return made

    def _keep(self, entry: Entry) -> None:
        """The customer on the line is still answered when the disk is full, and staff are told."""
        try:
            self.receipt = replace(self.receipt, latest=self._book.add(entry))
        except KyunError as error:
            self.receipt = replace(self.receipt, missed=self.receipt.missed + 1, cause=str(error))
