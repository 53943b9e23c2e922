"""One entry of the record: who was told what, and all that is needed to say it again."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from bot.desk.case import Case
from bot.narrate.safe import printable
from bot.product.features import Value
from bot.product.product import Product
from bot.product.store import fingerprint
from bot.recourse.results import NO_CONSTRAINTS, Constraints

Kind = Literal["explanation", "answer", "letter"]


@dataclass(frozen=True, kw_only=True)
class Entry:
    number: int = 0  # Given by the record.
    time: str  # ISO 8601, in UTC.
    kind: Kind
    id: str | None
    name: str | None
    file: str
    row: int
    approved_on_file: bool | None
    product: str  # Its fingerprint.
    product_folder: str | None  # None for the demo.
    version: str
    language: str
    inputs: Mapping[str, Value]  # As they are in the file.
    locked: list[str]
    limits: Mapping[str, list[float | None]]
    what_if: Mapping[str, Value]
    request: Mapping[str, Any]  # A letter's date, form and format, or the chat that led to an answer.
    said: str

    @property
    def constraints(self) -> Constraints:
        limits = {name: (low, high) for name, (low, high) in self.limits.items()}
        return Constraints(frozenset(self.locked), limits)


@cache
def kyun_version() -> str:
    return version("kyun")


@dataclass(frozen=True)
class Origin:
    """The product that speaks, and the file that its cases come from."""

    product: Product
    product_folder: Path | None
    file: Path

    def entry(
        self,
        kind: Kind,
        case: Case,
        *,
        language: str,
        said: str,
        constraints: Constraints = NO_CONSTRAINTS,
        what_if: Mapping[str, Value] | None = None,
        request: Mapping[str, Any] | None = None,
    ) -> Entry:
        return Entry(
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            kind=kind,
            id=case.id and printable(case.id),
            name=case.name and printable(case.name),
            file=_whole(self.file),
            row=case.row,
            approved_on_file=case.approved_on_file,
            product=fingerprint(self.product),
            product_folder=_whole(self.product_folder) if self.product_folder else None,
            version=kyun_version(),
            language=language,
            inputs=case.inputs,
            locked=sorted(constraints.locked),
            limits={name: list(limit) for name, limit in constraints.limits.items()},
            what_if=what_if or {},
            request=request or {},
            said=said,
        )


def _whole(path: Path) -> str:
    return printable(str(path.resolve()))
