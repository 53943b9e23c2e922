"""Says a past entry again, to see whether the same words come out."""

import datetime
import errno
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bot.desk.case import Case
from bot.desk.entries import Entry, kyun_version
from bot.desk.letters import Letter
from bot.desk.panels import panels
from bot.dialogue.conversation import Conversation
from bot.dialogue.documents import Document
from bot.errors import KyunError
from bot.narrate.narrator import Narrator
from bot.product.product import Product
from bot.product.store import fingerprint
from bot.understand.secrets import HIDDEN


@dataclass(frozen=True)
class Check:
    product_changed: bool
    kyun_changed: bool
    said_now: str | None  # None where it cannot be said again at all.
    obstacle: str = ""  # Why not.


def check(entry: Entry, product: Product) -> Check:
    """Nothing is written: no entry, and no file."""
    changes = entry.product != fingerprint(product), entry.version != kyun_version()
    try:
        return Check(*changes, _said(entry, product))
    except KyunError as error:
        return Check(*changes, None, str(error))
    except (LookupError, TypeError, ValueError) as error:
        raise KyunError(f"Entry {entry.number} is damaged, and cannot be checked.") from error


def _said(entry: Entry, product: Product) -> str:
    case = Case(
        row=entry.row,
        id=entry.id,
        name=entry.name,
        inputs=entry.inputs,
        approved_on_file=entry.approved_on_file,
    )
    entry.constraints.check(product.schema)
    if entry.kind == "explanation":
        return panels(Narrator(product, entry.language), case, entry.constraints).text
    if entry.kind == "answer":
        return _answer(entry, product, case)
    return Letter(
        case=case,
        date=datetime.date.fromisoformat(entry.request["date"]),
        language=entry.language,
        format=entry.request["format"],
        form=entry.request["form"],
        constraints=entry.constraints,
    ).words(product)


def _answer(entry: Entry, product: Product, case: Case) -> str:
    step: Mapping[str, Any] = {}

    def as_it_went(_document: Document) -> str:
        if "saved" not in step:
            raise OSError(errno.EIO, step.get("failed"))
        return step["saved"]

    conversation = Conversation(
        product,
        entry.request["opened_in"],
        applicant=case.inputs,
        id=case.id,
        name=case.name,
        withhold_reasons=not case.is_reproduced(product),
        deliver=as_it_went,
    )
    for step in entry.request["steps"]:
        if "message" in step:
            conversation.say(step["message"])
        else:
            conversation.set_language(step["language"])
    said = conversation.text(conversation.turns[-1])
    if said != entry.said and HIDDEN in step["message"]:
        raise KyunError("Part of the message was a secret, such as a PAN, and was never kept.")
    return said
