"""A letter for one case, and its entry in the record."""

import datetime
from dataclasses import dataclass, replace

from bot.desk.case import Case
from bot.desk.entries import Entry, Origin
from bot.errors import KyunError
from bot.explanation.build import explain
from bot.letters.letter import write_letter
from bot.narrate.narrator import Narrator
from bot.product.product import Product
from bot.recourse.results import NO_CONSTRAINTS, Constraints


@dataclass(frozen=True, kw_only=True)
class Letter:
    case: Case
    date: datetime.date
    language: str
    format: str
    form: str = "india"
    constraints: Constraints = NO_CONSTRAINTS

    def content(self, product: Product) -> bytes:
        case = self.case
        if case.error:
            raise KyunError(case.error)
        if not case.is_reproduced(product):
            outcome = "approved" if case.approved_on_file else "denied"
            say = Narrator(product).say
            raise KyunError(f"{say(f'desk.unreproduced.{outcome}')} {say('desk.letter.refused')}")
        return write_letter(
            product,
            explain(product, case.encoded(product), constraints=self.constraints, id=case.id),
            date=self.date,
            language=self.language,
            format=self.format,
            form=self.form,
            name=case.name,
        )

    def words(self, product: Product) -> str:
        """The same in every format, so they are what the record keeps."""
        return replace(self, format="text").content(product).decode()

    def entry(self, origin: Origin) -> Entry:
        return origin.entry(
            "letter",
            self.case,
            language=self.language,
            said=self.words(origin.product),
            constraints=self.constraints,
            request={"date": self.date.isoformat(), "form": self.form, "format": self.format},
        )
