"""The work for one applicant, which is the same in this process, in a pool and on a cluster."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.batch.applicants import Entry
from bot.batch.formats import FORMATS
from bot.errors import KyunError
from bot.explanation.build import explain
from bot.languages import DEFAULT_LANGUAGE
from bot.narrate.report import Report
from bot.narrate.story import Depth
from bot.product.product import Product
from bot.recourse.results import NO_CONSTRAINTS, Constraints, Method
from bot.tables.columns import describe


class Result(NamedTuple):
    row: int
    text: str  # Whole lines.
    failed: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class Job:
    product: Product
    format: str = "text"
    language: str = DEFAULT_LANGUAGE
    depth: Depth = "full"
    method: Method = "exact"
    constraints: Constraints = NO_CONSTRAINTS

    def result(self, entry: Entry) -> Result:
        form = FORMATS[self.format]
        if entry.encoded is None:
            return Result(entry.row, form.failed(entry, entry.error or ""), failed=True)
        try:
            facts = explain(
                self.product, entry.encoded, constraints=self.constraints, method=self.method, id=entry.id
            )
            text = form.explained(entry, Report(self.product, facts, self.language, self.depth))
        except KyunError as cause:
            return Result(entry.row, form.failed(entry, describe(entry.row, str(cause))), failed=True)
        return Result(entry.row, text, failed=False)
