"""A lender's terms, read from product.toml and applied in plain Python, as the docs define them."""

import math
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.product.product import Product

Person = dict[str, Any]

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min, "max": max, "abs": abs, "floor": math.floor,
    "where": lambda condition, then, otherwise: then if condition else otherwise,
    "emi": lambda amount, rate, months: amount * rate / 1200 / (1 - (1 + rate / 1200) ** -months),
}  # fmt: skip
_NAME = re.compile(r"(was|change)\((`[^`]+`|\w+)\)|(`[^`]+`|(?<![\w'.])[A-Za-z_]\w*)")


@dataclass(frozen=True)
class Terms:
    spec: dict[str, Any]
    # Where the spec is silent Kyun infers these two, so they are taken from it.
    codes: dict[str, list[Any]]  # By value and by name.
    ranges: dict[str, tuple[float, float]]

    @classmethod
    def of(cls, product: Product) -> "Terms":
        codes = {each.name: list(each.codes) if each.special else [] for each in product.schema}
        ranges = {each.name: (each.low, each.high) for each in product.schema if not each.is_category}
        return cls(tomllib.loads(product.spec_text), codes, ranges)

    def feature(self, name: str) -> dict[str, Any]:
        return self.spec.get("features", {}).get(name, {})

    def recourse(self, key: str, default: Any) -> Any:
        return self.spec.get("recourse", {}).get(key, default)

    def is_quantity(self, name: str, value: Any) -> bool:
        return name in self.ranges and value is not None and value not in self.codes[name]

    def in_declared_range(self, name: str, value: Any) -> bool:
        low, high = self.feature(name).get("min", -math.inf), self.feature(name).get("max", math.inf)
        return not self.is_quantity(name, value) or low <= value <= high

    def evaluate(self, formula: str, person: Person, before: Person | None = None) -> Any:
        """None where it is unknown. The formulas are the benchmark's own, so Python may run them."""

        def known(name: str, values: Any = person) -> Any:
            if values[name] is None or values[name] in self.codes[name]:
                raise ArithmeticError
            return values[name]

        def call(match: re.Match[str]) -> str:
            name = (match[2] or match[3]).strip("`")
            return f"{match[1] or 'now'}({name!r})" if name in person else match[0]

        readers = {
            "now": known,
            "was": lambda name: known(name, before),
            "change": lambda name: known(name) - known(name, before),
        }
        try:
            return eval(_NAME.sub(call, formula), _FUNCTIONS | readers)
        except ArithmeticError:
            return None

    def completed(self, person: Person) -> Person:
        """With the derived features, which these specs list after what they read."""
        person = dict(person)
        for name, table in self.spec.get("features", {}).items():
            if "formula" in table:
                person[name] = self.evaluate(table["formula"], person)
        return person

    def failed_rules(self, person: Person) -> list[str]:
        person = self.completed(person)
        return [name for name, rule in self.spec.get("rules", {}).items() if self._fails(rule, person)]

    def _fails(self, rule: dict[str, Any], person: Person) -> bool:
        value = person[rule["feature"]]
        if value is None or "allowed" in rule:
            return value not in rule.get("allowed", ())
        low, high = rule.get("min", -math.inf), rule.get("max", math.inf)
        return self.is_quantity(rule["feature"], value) and not low <= value <= high

    def move_cost(self, name: str, old: Any, new: Any) -> float | None:
        """None where the move is not allowed."""
        action = self.feature(name).get("action")
        if action is None or old == new:
            return None
        if "moves" in action:
            return action.get("cost", 1) if new in action["moves"].get(str(old), ()) else None
        if not (self.is_quantity(name, old) and self.is_quantity(name, new)):
            return None
        steps, slack, (low, high) = new / action["step"], 1e-6 * action["step"], self.ranges[name]
        is_allowed = (
            math.isclose(steps, round(steps), abs_tol=1e-6)
            and -action.get("down", 0) - slack <= new - old <= action.get("up", 0) + slack
            and min(low, old) <= new <= max(high, old)
            and self.in_declared_range(name, new)
        )
        return abs(new - old) / action["scale"] if is_allowed else None

    def cost(self, person: Person, actions: Person) -> float | None:
        """None where the actions are not an allowed plan."""
        costs = [self.move_cost(name, person[name], new) for name, new in actions.items()]
        if None in costs or not 0 < len(costs) <= self.recourse("max_changes", 3):
            return None
        return sum(costs) + len(costs) * self.recourse("per_change", 0)
