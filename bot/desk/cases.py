"""The lender's whole file, with the model's decision on every row."""

from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from bot.arrays import Mask
from bot.batch.whole import read_applicants
from bot.desk.case import Case
from bot.languages import languages
from bot.product.decision import meets_rules
from bot.product.product import Product
from bot.tables.cells import fold
from bot.tables.headings import language_column

# A case's decision is the file's where it records one, and otherwise the model's.
State = Literal["approved", "denied", "near", "unreproduced", "unreadable", "duplicate"]

NEAR = 0.05  # Of probability, on either side of the cut-off.


class Cases:
    """A case is known by its index here, since an ID may be absent or repeated."""

    def __init__(self, product: Product, file: Path) -> None:
        self.product = product
        self.applicants = applicants = read_applicants(
            product, file, keep=lambda headings: filter(None, [language_column(headings)])
        )
        readable = np.ones(len(self), dtype=bool)
        readable[list(applicants.errors)] = False
        self.probabilities = np.full(len(self), np.nan)
        if readable.any():
            self.probabilities[readable] = product.model.probability(applicants.rows[readable])
        threshold = product.spec.threshold
        by_model = (self.probabilities >= threshold) & meets_rules(product.spec, applicants.rows)
        on_file = np.array(applicants.approvals, dtype=float)  # NaN where none is recorded.
        approved = np.where(np.isnan(on_file), by_model, on_file == 1)
        uses = Counter(applicants.ids)
        self.states: dict[State, Mask] = {
            "approved": readable & approved,
            "denied": readable & ~approved,
            "near": np.abs(self.probabilities - threshold) <= NEAR,
            "unreproduced": readable & (approved != by_model),
            "unreadable": ~readable,
            "duplicate": np.array([id is not None and uses[id] > 1 for id in applicants.ids], dtype=bool),
        }

    def __len__(self) -> int:
        return len(self.applicants.numbers)

    def __getitem__(self, index: int) -> Case:
        file, error = self.applicants, self.applicants.errors.get(index)
        return Case(
            row=int(file.numbers[index]),
            id=file.ids[index],
            name=file.names[index],
            inputs={} if error else self.product.schema.decode(file.rows[index]),
            approved_on_file=file.approvals[index],
            language=self._language(index),
            error=error,
        )

    def rows_sharing_id(self, index: int) -> list[int]:
        """The numbers of the other rows that have this case's ID."""
        if not self.states["duplicate"][index]:
            return []
        ids, repeated = self.applicants.ids, np.flatnonzero(self.states["duplicate"]).tolist()
        return self.applicants.numbers[
            [at for at in repeated if ids[at] == ids[index] and at != index]
        ].tolist()

    def _language(self, index: int) -> str | None:
        column = next(iter(self.applicants.kept.values()), None)
        return self._language_codes.get(fold(column.cells[column.codes[index]] or "")) if column else None

    @cached_property
    def _language_codes(self) -> dict[str, str]:
        """A language by its code, its name, its locale or that locale's first part: "hi" is Hindi."""
        plainest_last = sorted(languages().values(), key=lambda language: -len(language.locale))
        return {
            fold(spelling): language.code
            for language in plainest_last
            for spelling in (language.locale.partition("_")[0], language.locale, language.name, language.code)
        }
