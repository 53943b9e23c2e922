"""What must be true of an answer. Each check yields a sentence for each fault that it finds."""

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from scipy.special import expit

from benchmarks.soaking.cases import Case
from benchmarks.soaking.terms import Person, Terms

Answer = dict[str, Any]
Faults = Iterator[str]

_TOLERANCE = 2e-6  # A compiled model is promised to 1e-6, and XGBoost rounds to float32 as well.
_UNFINISHED = re.compile(
    r"\b(None(?! of )|nan|NaN|inf|Infinity|Undefined)\b|[{}∞]|\de[-+]\d|\b[a-z]+\.[a-z]+_[a-z]+"
)


@dataclass(frozen=True)
class Checker:
    terms: Terms
    score: Callable[[Person], float]  # The original model's probability.
    case: Case

    def approves(self, person: Person, margin: float = 0.0) -> bool:
        passes = self.score(person) >= self.terms.spec["threshold"] + margin
        return passes and not self.terms.failed_rules(person)

    def explanation(self, answer: Answer) -> Faults:
        if json.loads(json.dumps(answer, allow_nan=False)) != answer:
            yield "The explanation is not plain JSON"
        yield from self.decision(answer)
        yield from self.attribution(answer)
        yield from self.reasons(answer)
        yield from self.plans(answer["recourse"]["plans"])
        if not (answer["approved"] or answer["recourse"]["plans"] or answer["recourse"]["way_out"]):
            yield "There is neither a plan nor a way out"
        for what, person in promises(self.case.person, answer):
            if not self.approves(person):
                yield f"The {what} is denied: {person}"

    def decision(self, answer: Answer) -> Faults:
        person = self.case.person
        if abs(answer["probability"] - self.score(person)) > _TOLERANCE:
            yield f"The probability is off: {answer['probability']} for {self.score(person)}"
        if answer["failed_rules"] != self.terms.failed_rules(person):
            yield f"The failed rules are wrong: {answer['failed_rules']}"
        if answer["approved"] != self.approves(person):
            yield f"The decision is wrong: at {self.score(person)}"

    def attribution(self, answer: Answer) -> Faults:
        shap, lime = answer["shap"], answer["lime"]
        if None in (shap["baseline"], *shap["values"].values(), lime["fidelity"], *lime["weights"].values()):
            yield "A SHAP value or LIME weight is not finite"
            return
        total = shap["baseline"] + math.fsum(shap["values"].values())
        probability = expit(total) if shap["scale"] == "log_odds" else total
        if abs(probability - self.score(self.case.person)) > _TOLERANCE:
            yield f"The SHAP sum is off: {probability} for {self.score(self.case.person)}"

    def reasons(self, answer: Answer) -> Faults:
        if answer["approved"] == bool(answer["reasons"]):
            yield "The denied must have reasons, and the approved none"
        rules = [reason["rule"] for reason in answer["reasons"] if reason["rule"]]
        if rules != answer["failed_rules"]:
            yield f"The reasons do not name the failed rules: {rules}"
        score_fails = answer["probability"] < answer["threshold"]
        for reason in answer["reasons"]:
            if not reason["rule"] and not (score_fails and answer["shap"]["values"][reason["feature"]] < 0):
                yield f"A reason is not adverse: {reason['feature']}"

    def plans(self, plans: list[Answer]) -> Faults:
        if plans and self.approves(self.case.person):
            yield "An approved applicant has a plan"
        for plan in plans:
            yield from (f"{fault}: {plan['changes']}" for fault in self._plan(plan))

    def _plan(self, plan: Answer) -> Faults:
        person, actions = self.case.person, plan["actions"]
        after = person | plan["changes"]
        if not self.approves(after) or not self.approves(
            after, self.terms.recourse("margin", 0) - _TOLERANCE
        ):
            yield "A plan is denied, or short of the margin"
        if abs(plan["probability"] - self.score(after)) > _TOLERANCE:
            yield "A plan's probability is off"
        cost = self.terms.cost(person, actions)
        if cost is None or not actions.items() <= plan["changes"].items():
            yield "A plan breaks a step, a reach, a range or max_changes"
        elif not math.isclose(cost, plan["cost"], rel_tol=1e-7, abs_tol=1e-9):
            yield "A plan's cost is off"
        effects = self.terms.spec.get("effects", [])
        follow = {effect["feature"] for effect in effects if effect["cause"] in plan["changes"]}
        if not plan["changes"].keys() <= actions.keys() | follow:
            yield "A plan changes what no action or effect reaches"
        if not all(self.terms.in_declared_range(name, new) for name, new in plan["changes"].items()):
            yield "A consequence is out of range"
        yield from self._conditions(after)

    def _conditions(self, person: Person) -> Faults:
        before, after = self.terms.completed(self.case.person), self.terms.completed(person)
        if any(after[name] != before[name] for name in self.case.locked):
            yield "A plan breaks a lock"
        for name, (low, high) in self.case.limits.items():
            if self.terms.is_quantity(name, after[name]):
                beyond = max(
                    0 if low is None else low - after[name], 0 if high is None else after[name] - high
                )
                if beyond > 1e-12 * abs(after[name]):
                    yield "A plan breaks a limit"
        requirements = self.terms.recourse("require", {}).values()
        if any(self.terms.evaluate(formula, after, before) is False for formula in requirements):
            yield "A plan breaks a requirement"

    def cheapest(self, plans: list[Answer]) -> Faults:
        """For the exact search, when it says that its answer is proved."""
        for earlier, later in combinations(plans, 2):
            if earlier["actions"].keys() <= later["actions"].keys():
                yield f"A plan repeats an earlier one: {later['actions']}"
        has_more_terms = self.terms.recourse("plausible", False) or "effects" in self.terms.spec
        if has_more_terms or self.approves(self.case.person):
            return
        best = plans[0]["cost"] if plans else math.inf
        for rival in self.case.rivals:
            cost, after = self.terms.cost(self.case.person, rival), self.case.person | rival
            is_cheaper = cost is not None and cost < best - 1e-6 and not any(self._conditions(after))
            if is_cheaper and self.approves(after, self.terms.recourse("margin", 0) + _TOLERANCE):
                yield f"A cheaper plan was missed: {rival}"


def promises(person: Person, answer: Answer) -> Iterator[tuple[str, Person]]:
    """Everyone whom the explanation calls approved, apart from its plans."""
    way_out = answer["recourse"]["way_out"]
    if way_out and way_out["plan"]:
        yield "way out", person | way_out["plan"]["changes"]
    if answer["offer"]:
        yield "offer", person | answer["offer"]["changes"]
    for room in answer["room"]:
        yield "room to slip", person | {room["feature"]: room["value"]} | room["consequences"]


def narrative(text: str) -> Faults:
    if found := _UNFINISHED.search(text):
        yield f"The narrative is unfinished: {text[max(found.start() - 80, 0) : found.end() + 40]!r}"
    if len(text.split()) < 10:
        yield "The narrative is empty"
