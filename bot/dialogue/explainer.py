"""The engine as one conversation uses it, with its latest results remembered."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from bot.dialogue.outlook import Outlook, outlook
from bot.dialogue.state import Case
from bot.dialogue.trial import Trial, trial
from bot.explanation.build import explain
from bot.explanation.facts import Explanation, Factor
from bot.product.features import Applicant
from bot.product.product import Product
from bot.product.schema import Schema
from bot.recourse.results import Constraints

_REMEMBERED = 16

Pairs = tuple[tuple[str, Any], ...]


class Explainer:
    def __init__(self, product: Product, id: str | None = None) -> None:
        self.product = product
        self._id = id
        self._explained = lru_cache(_REMEMBERED)(self._explain)
        self._outlook = lru_cache(_REMEMBERED)(lambda known: outlook(product, dict(known)))

    def explain(self, applicant: Applicant, constraints: Constraints) -> Explanation:
        return self._explained(_frozen(applicant), constraints.locked, _frozen(constraints.limits))

    def outlook(self, known: Applicant) -> Outlook:
        """What the answers that `known` lacks could do to the decision."""
        return self._outlook(_frozen(known))

    def real(self, case: Case) -> Explanation | None:
        """None before the details are confirmed, and while an unknown answer stands in the way."""
        if case.stage(self.product.schema) != "decided":
            return None
        if case.unknown and not self.outlook(case.details).blank_will_do:
            return None
        found = self.explain(dict.fromkeys(case.unknown) | dict(case.details), case.constraints)
        return _without(found, case.unknown, self.product.schema) if case.unknown else found

    def trial(self, case: Case) -> Trial:
        return trial(self.product, case.details, case.what_if)

    def tried(self, case: Case) -> Explanation | None:
        """The explanation with the what-if in force, on the same terms as the real one."""
        values = self.trial(case).values
        return self.real(Case(values, case.unknown - values.keys(), case.confirmed, {}, case.constraints))

    def _explain(self, applicant: Pairs, locked: frozenset[str], limits: Pairs) -> Explanation:
        row = self.product.schema.encode(dict(applicant))
        return explain(self.product, row, constraints=Constraints(locked, dict(limits)), id=self._id)


def _without(explanation: Explanation, unknown: frozenset[str], schema: Schema) -> Explanation:
    """How the model treats a blank is no reason to give someone who merely does not know the answer."""

    def known(factors: tuple[Factor, ...]) -> tuple[Factor, ...]:
        return tuple(factor for factor in factors if unknown.isdisjoint(schema.sources(factor.feature)))

    reasons, helped, hurt = map(known, (explanation.reasons, explanation.helped, explanation.hurt))
    return replace(explanation, reasons=reasons, helped=helped, hurt=hurt)


def _frozen(mapping: Mapping[str, Any]) -> Pairs:
    return tuple(sorted(mapping.items()))
