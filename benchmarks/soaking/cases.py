"""Awkward applicants, with locks and limits, and rival plans that the search must not have missed."""

from dataclasses import dataclass
from random import Random
from typing import Any

from benchmarks.soaking.terms import Person, Terms

_RIVALS = 12
_OTHER_METHODS = ("projection", "wachter", "dice", "face")


@dataclass(frozen=True)
class Case:
    person: Person
    locked: list[str]
    limits: dict[str, tuple[float | None, float | None]]
    method: str | None  # For a call of `find_plans` beside the explanation.
    rivals: list[Person]  # Random actions, which may or may not be allowed.


def draw_case(random: Random, terms: Terms, people: list[Person]) -> Case:
    person = dict(random.choice(people))
    oddness = random.choice([0, 0.1, 0.1, 0.3, 0.9])
    for name in person:
        if random.random() < oddness:
            person[name] = _odd_value(random, terms, name, people)
    movable = [name for name in person if "action" in terms.feature(name)]
    values = terms.completed(person)
    # Consequences and derived features can be held too, so any feature is drawn now and then.
    held = [random.choice(movable if movable and random.random() < 0.7 else list(values)) for _ in range(4)]
    locked = [name for name in held[:2] if random.random() < 0.2]
    limits = {
        name: _limit(random, values[name], terms.ranges[name])
        for name in held[2:]
        if terms.is_quantity(name, values[name]) and random.random() < 0.2
    }
    method = random.choices([None, "exact", *_OTHER_METHODS], [72, 20, 2, 2, 2, 2])[0]
    rivals = [_rival(random, terms, person, movable) for _ in range(_RIVALS if method and movable else 0)]
    return Case(person, locked, limits, method, rivals)


def _odd_value(random: Random, terms: Terms, name: str, people: list[Person]) -> Any:
    other = random.choice(people)[name]
    if random.random() < 0.12:
        return None
    if not terms.is_quantity(name, other):
        return other
    low, high = terms.ranges[name]
    limits = [
        rule[end] for rule in terms.spec.get("rules", {}).values() for end in ("min", "max")
        if rule["feature"] == name and end in rule
    ]  # fmt: skip
    usual = [other, low, high, round(random.uniform(low, high)), other + 1 / 3, other + 1e-7, *limits]
    wild = random.choice([0, low - 1, -abs(high), high + 1, 10 * high, 1e12, 1e-9])
    value = random.choice([*usual, *terms.codes[name], wild])
    # One refused value hides all the others, so few are let through.
    return value if terms.in_declared_range(name, value) or random.random() < 0.2 else other


def _limit(random: Random, value: float, span: tuple[float, float]) -> tuple[float | None, float | None]:
    width = abs(value) or (span[1] - span[0]) / 10
    # About one end in six is already broken.
    low, high = sorted([value - random.uniform(-0.1, 0.5) * width, value + random.uniform(-0.1, 0.5) * width])
    return random.choice([(low, None), (None, high), (low, high), (value, value)])


def _rival(random: Random, terms: Terms, person: Person, movable: list[str]) -> Person:
    actions = {}
    for name in random.sample(movable, random.randint(1, min(3, len(movable)))):
        action, old = terms.feature(name)["action"], person[name]
        if "moves" in action:
            actions[name] = random.choice(action["moves"].get(str(old), [old]))
        elif terms.is_quantity(name, old):
            low, high = terms.ranges[name]
            new = random.uniform(max(low, old - action.get("down", 0)), min(high, old + action.get("up", 0)))
            actions[name] = round(round(new / action["step"]) * action["step"], 9)
    return actions
