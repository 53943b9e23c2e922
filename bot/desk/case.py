"""One application from the lender's file."""

from dataclasses import dataclass

from bot.arrays import Row
from bot.product.decision import decide
from bot.product.features import Applicant
from bot.product.product import Product


@dataclass(frozen=True, kw_only=True)
class Case:
    row: int  # Its number in the file, which tells apart two cases with one ID.
    id: str | None
    name: str | None
    inputs: Applicant  # Empty where the row cannot be read.
    approved_on_file: bool | None  # None where the file records no decision.
    language: str | None = None  # The customer's, where the file gives one that Kyun has.
    error: str | None = None

    def encoded(self, product: Product) -> Row:
        return product.schema.encode(self.inputs)

    def is_reproduced(self, product: Product) -> bool:
        """If it is not, something else made the decision, and the model's reasons are not the real ones."""
        return self.approved_on_file in (None, decide(product, self.encoded(product)).approved)
