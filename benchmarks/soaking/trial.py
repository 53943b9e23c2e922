"""One lender's run: put generated applicants to the public functions, then check every answer."""

import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
import tomlkit

import bot
from benchmarks.soaking.cases import Case, draw_case
from benchmarks.soaking.checks import Answer, Checker, Faults, narrative, promises
from benchmarks.soaking.terms import Person, Terms
from bot.product.product import Product

HANG_SECONDS = 60  # Of processor time, for one applicant.


@dataclass(frozen=True)
class Lender:
    product: Product
    people: list[Person]
    # The original model's probabilities. A product that Kyun trained has no original.
    original: Callable[[list[Person]], Any] | None = None

    @classmethod
    def imported(cls, estimator: Any, frame: pd.DataFrame, spec: Any) -> "Lender":
        types = {name: float if kind.kind in "iuf" else kind for name, kind in frame.dtypes.items()}

        def original(people: list[Person]) -> Any:
            table = pd.DataFrame(people, columns=frame.columns, dtype=object)
            return estimator.predict_proba(table.where(table.notna(), np.nan).astype(types))[:, 1]

        people = frame.astype(object).where(frame.notna(), None).to_dict("records")
        return cls(bot.from_estimator(estimator, frame, spec=spec, good=1), people, original)

    @classmethod
    def trained(cls, product: Product) -> "Lender":
        return cls(product, [product.schema.decode(row) for row in product.reference[:2000]])

    def scores(self, people: list[Person]) -> list[float]:
        if self.original and people:
            return self.original(people).tolist()
        return [bot.decide(self.product, person).probability for person in people]

    def with_random_terms(self, random: Random) -> "Lender":
        """Another cut-off and other terms for plans, set as a lender would: by editing the folder."""
        scores = sorted(self.scores(random.sample(self.people, 40)))
        spec = tomlkit.parse(self.product.spec_text)
        spec["threshold"] = min(max(round(random.choice(scores[8:32]), 3) + 0.0003, 0.02), 0.97)
        recourse = spec.setdefault("recourse", {})
        recourse["max_changes"] = random.choice([1, 2, 3, 3])
        recourse["per_change"] = random.choice([0, 0.25])
        recourse["margin"] = random.choice([0, 0.02])
        with TemporaryDirectory() as scratch:
            folder = Path(scratch, "product")
            bot.save(self.product, folder)
            (folder / "product.toml").write_text(tomlkit.dumps(spec), encoding="utf-8")
            return replace(self, product=bot.load(folder))


@dataclass
class Outcome:
    case: Case
    seconds: float = 0.0
    answer: Answer | None = None  # None where the applicant was refused, or Kyun failed.
    search: Answer = field(default_factory=lambda: {"plans": [], "complete": False})
    faults: list[str] = field(default_factory=list)

    @property
    def plans(self) -> list[Answer]:
        return self.answer["recourse"]["plans"] + self.search["plans"] if self.answer else []


def try_lender(lender: Lender, count: int, random: Random) -> list[Outcome]:
    terms = Terms.of(lender.product)
    outcomes = [_ask(lender.product, terms, draw_case(random, terms, lender.people)) for _ in range(count)]
    answered = [outcome for outcome in outcomes if outcome.answer]
    # One call for everybody: a pipeline takes about as long for one row as for a thousand.
    people = {_key(person): person for each in answered for person in _mentioned(each, terms)}
    scores = dict(zip(people, lender.scores(list(people.values())), strict=True))
    for outcome in answered:
        outcome.faults += faults(outcome, Checker(terms, lambda person: scores[_key(person)], outcome.case))
    return outcomes


def faults(outcome: Outcome, checker: Checker) -> Faults:
    yield from checker.explanation(outcome.answer)
    yield from checker.plans(outcome.search["plans"])
    if outcome.case.method == "exact" and outcome.search["complete"]:
        yield from checker.cheapest(outcome.search["plans"])


def _ask(product: Product, terms: Terms, case: Case) -> Outcome:
    outcome, start = Outcome(case), process_time()
    conditions = {"locked": case.locked, "limits": case.limits}
    needed = [each.name for each in product.schema if not each.takes_missing]
    values = terms.completed(case.person)
    refusable = [name for name in needed if values[name] is None]
    refusable += [name for name, value in case.person.items() if not terms.in_declared_range(name, value)]
    try:
        with _watchdog():
            report = bot.explain(product, case.person, **conditions)
            answer, hinglish = report.to_dict(), replace(report, language="hinglish").text
            if case.method:
                outcome.search = asdict(bot.find_plans(product, case.person, 3, case.method, **conditions))
        outcome.faults += [*narrative(answer["text"]), *narrative(hinglish)]
        if refusable:
            outcome.faults.append(f"A bad value was accepted: {refusable}")
        else:
            outcome.answer = answer
    except bot.KyunError as error:
        if not any(name in str(error) for name in refusable):
            outcome.faults.append(f"A good applicant was refused: {error}")
    except Exception as error:
        outcome.faults.append(f"{type(error).__name__} was raised: {traceback.format_exc(-3)}")
    outcome.seconds = process_time() - start
    return outcome


@contextmanager
def _watchdog() -> Iterator[None]:
    def stop(_number: int, _frame: object) -> None:
        raise TimeoutError("Kyun hung")

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _mentioned(outcome: Outcome, terms: Terms) -> Iterator[Person]:
    person = outcome.case.person
    yield person
    yield from (person | plan["changes"] for plan in outcome.plans)
    yield from (promised for _, promised in promises(person, outcome.answer))
    yield from (person | rival for rival in outcome.case.rivals if terms.cost(person, rival) is not None)


def _key(person: Person) -> tuple[Any, ...]:
    return tuple(person.values())
