"""One message on its way to an answer. Each handler takes an exchange and gives back a further one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from bot.dialogue.explainer import Explainer
from bot.dialogue.reply import Reply, Save, phrase
from bot.dialogue.state import Awaited, Case, Stage, State
from bot.explanation.facts import Explanation
from bot.product.product import Product
from bot.product.schema import Schema
from bot.understand.meaning import Meaning


@dataclass(frozen=True)
class Exchange:
    explainer: Explainer
    state: State
    meaning: Meaning
    replies: tuple[Reply | Save, ...] = ()

    @property
    def product(self) -> Product:
        return self.explainer.product

    @property
    def schema(self) -> Schema:
        return self.product.schema

    @property
    def case(self) -> Case:
        return self.state.case

    @property
    def stage(self) -> Stage:
        return self.case.stage(self.schema)

    @property
    def asking(self) -> str | None:
        return self.state.asking(self.schema)

    @property
    def real(self) -> Explanation | None:
        """The explanation of the real details, where there is one to give."""
        return None if self.state.withheld else self.explainer.real(self.case)

    def is_real(self, explanation: Explanation) -> bool:
        """Whether an explanation is of the real details, and not of a what-if."""
        return self.real is not None and self.real.values == explanation.values

    def sources(self, name: str) -> tuple[str, ...]:
        """The inputs that a field is worked out from, in the order that they are asked."""
        return tuple(each for each in self.schema.names if each in self.schema.sources(name))

    def adding(self, reply: Reply | Save) -> "Exchange":
        return replace(self, replies=(*self.replies, reply))

    def show(self, template: str, /, **facts: Any) -> "Exchange":
        return self.adding(Reply(template, facts))

    def say(self, key: str, /, **values: Any) -> "Exchange":
        return self.adding(phrase(key, **values))

    def noting(self, **changes: Any) -> "Exchange":
        return replace(self, state=replace(self.state, **changes))

    def amending(self, **changes: Any) -> "Exchange":
        return self.noting(case=replace(self.case, **changes))

    def awaiting(self, **awaited: Any) -> "Exchange":
        return self.noting(awaited=Awaited(**awaited))

    def taken_as(self, meaning: Meaning) -> "Exchange":
        return replace(self, meaning=meaning)


Handler: TypeAlias = Callable[[Exchange], Exchange]
