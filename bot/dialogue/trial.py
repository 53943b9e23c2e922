"""The applicant as a what-if leaves them, with the same consequences that a plan would have."""

from dataclasses import dataclass

import numpy as np

from bot.dialogue.figures import is_allowed, partial_row
from bot.narrate.values import is_amount
from bot.product.features import Applicant, Feature, Value
from bot.product.product import Product
from bot.product.values import encode_value
from bot.recourse.consequences import consequences
from bot.recourse.problem import changed_inputs


@dataclass(frozen=True)
class Trial:
    values: dict[str, Value]  # The real details, the what-if over them, and what follows for certain.
    follows: dict[str, Value]
    hoped: dict[str, Value]  # What is only assumed to follow, and so is not in `values`.
    unaffordable: tuple[str, ...]  # Fields that a consequence would take out of range. They stay as they are.


def trial(product: Product, details: Applicant, what_if: Applicant) -> Trial:
    schema = product.schema
    steps = {name: new for name, new in what_if.items() if _is_step(schema[name], details.get(name), new)}
    before, moved = partial_row(schema, details), partial_row(schema, {**details, **steps})

    def following(*, assumed: bool) -> dict[str, Value]:
        after = consequences(product, before, moved[np.newaxis], assumed=assumed)[0]
        # A figure that the person gave is theirs, whatever else would have moved it.
        return {
            name: new for name, new in changed_inputs(product, before, after).items() if name not in what_if
        }

    certain = following(assumed=False)
    follows = {name: new for name, new in certain.items() if is_allowed(schema[name], new)}
    hoped = {
        name: new
        for name, new in following(assumed=True).items()
        if new != certain.get(name) and is_allowed(schema[name], new)
    }
    unaffordable = tuple(name for name in certain if name not in follows)
    return Trial({**details, **follows, **what_if}, follows, hoped, unaffordable)


def _is_step(feature: Feature, old: Value, new: Value) -> bool:
    """Whether a change is one that a person makes. Supposing less time in a job makes no one younger."""
    if feature.is_category:
        return old is not None
    if not (is_amount(feature, old) and is_amount(feature, new)):
        return False
    rises = encode_value(feature, new) > encode_value(feature, old)
    return feature.action is None or bool(feature.action.up if rises else feature.action.down)
