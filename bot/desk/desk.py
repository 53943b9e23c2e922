"""One file of cases, open for searching."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from bot.arrays import Ints
from bot.desk.cases import Cases
from bot.desk.entries import Origin
from bot.desk.filters import InState
from bot.desk.lookup import Lookup
from bot.desk.query import Query, QueryReader
from bot.desk.record import Record
from bot.desk.session import Session
from bot.desk.tally import Tallier, Tally
from bot.dialogue.language import chat_language
from bot.narrate.blocks import Blocks
from bot.narrate.narrator import Narrator
from bot.product.store import load

QUERY_LIMIT = 300  # Characters.

_ROW = re.compile(r"(?P<word>row *)?(?P<number>[0-9]{1,15})", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Selection:
    query: Query
    indices: Ints

    @property
    def wants_reasons(self) -> bool:
        """Looking someone up does not."""
        return (bool(self.query.filters) or not self.query.rest) and len(self.indices) > 0


class Desk:
    def __init__(self, origin: Origin, record: Record) -> None:
        self.origin, self.record = origin, record
        self.cases = Cases(origin.product, origin.file)
        self.tallier = Tallier(self.cases)
        self._has_ids = any(self.cases.applicants.ids)
        self._lookup = Lookup(self.cases.applicants.ids, self.cases.applicants.names)

    @classmethod
    def open(cls, file: Path, *, product_folder: Path | None, record: Record) -> "Desk":
        record.check()
        return cls(Origin(load(product_folder), product_folder, file), record)

    def narrator(self, language: str) -> Narrator:
        return Narrator(self.origin.product, chat_language(language))

    def search(self, text: str) -> Selection:
        text = text.strip()
        if len(text) > QUERY_LIMIT:
            return Selection(Query((), f"{text[:20]}…"), np.arange(0))
        if not text:
            return Selection(Query((), ""), np.arange(len(self.cases)))
        if (row := _ROW.fullmatch(text)) and (row["word"] or not self._has_ids):
            return Selection(
                Query((), text), np.flatnonzero(self.cases.applicants.numbers == int(row["number"]))
            )
        query, people = self._reader.read(text), self._lookup.find(text)
        is_state = not query.rest and all(isinstance(each, InState) for each in query.filters)
        # A name can read as a filter: "Das Lakh" is ten lakh.
        if not query.filters or (len(people) and not is_state):
            return Selection(Query((), text), people)
        selected = np.logical_and.reduce([each.selects(self.cases) for each in query.filters])
        found = self._lookup.find(query.rest) if query.rest else np.arange(len(self.cases))
        return Selection(query, found[selected[found]])

    def summary(self, narrator: Narrator, selection: Selection, tally: Tally | None) -> Blocks:
        """The count, how the search was read and, once they are in, the commonest reasons."""
        return narrator.blocks(
            "desk/selection.j2",
            count=len(selection.indices),
            total=len(self.cases),
            filters=[each.described(narrator) for each in selection.query.filters],
            rest=selection.query.rest,
            states={state: int(mask[selection.indices].sum()) for state, mask in self.cases.states.items()},
            counting=selection.wants_reasons,
            tally=tally,
        )

    def session(self, index: int, language: str) -> Session:
        """Open a case's explanation, in the customer's language or else in this one, and record it."""
        case = self.cases[index]
        return Session(self.origin, self.record, case, case.language or language)

    @cached_property
    def _reader(self) -> QueryReader:
        return QueryReader(self.origin.product)
