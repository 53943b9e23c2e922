"""One applicant's explanation in one language: as text, and as the JSON that other programs read."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bot.explanation.facts import Explanation, Factor, Option
from bot.languages import DEFAULT_LANGUAGE, language
from bot.narrate import story
from bot.narrate.blocks import as_text
from bot.narrate.narrator import Narrator
from bot.narrate.reasons import reason
from bot.product.product import Product


@dataclass(frozen=True)
class Report:
    product: Product
    explanation: Explanation
    language: str = DEFAULT_LANGUAGE
    depth: story.Depth = "full"

    def __post_init__(self) -> None:
        language(self.language)  # Refuses an unknown one now, and not when the text is first read.

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Report(id={self.id!r}, approved={self.approved}, probability={self.probability:.3f})"

    @property
    def id(self) -> str | None:
        return self.explanation.id

    @property
    def approved(self) -> bool:
        return self.explanation.decision.approved

    @property
    def probability(self) -> float:
        return self.explanation.decision.probability

    @property
    def threshold(self) -> float:
        return self.explanation.decision.threshold

    @property
    def failed_rules(self) -> list[str]:
        return self.explanation.decision.failed_rules

    @cached_property
    def narrator(self) -> Narrator:
        return Narrator(self.product, self.language)

    @cached_property
    def text(self) -> str:
        return as_text(story.story(self.narrator, self.explanation, self.depth))

    def to_dict(self) -> dict[str, Any]:
        """Only what strict JSON holds. docs/json.md describes every key."""
        facts = self.explanation
        way_out = facts.way_out and {
            **_fields(facts.way_out),
            "plan": facts.way_out_option and self._plan(facts.way_out_option, None),
        }
        return _plain(
            {
                "id": facts.id,
                **_fields(facts.decision),
                "standing": self.product.spec.standing,
                "language": self.language,
                "applicant": facts.values,
                "reasons": [self._factor(f) | {"text": reason(self.narrator, f)} for f in facts.reasons],
                "helped": [self._factor(factor) for factor in facts.helped],
                "hurt": [self._factor(factor) for factor in facts.hurt],
                "shap": facts.shap,
                "lime": facts.lime,
                "cross_check": facts.cross_check,
                "recourse": {
                    **_fields(facts.recourse),
                    "plans": [self._plan(one, number) for number, one in enumerate(facts.options, 1)],
                    "measures": facts.measures,
                    "way_out": way_out,
                    "locked": sorted(facts.constraints.locked),
                    "limits": facts.constraints.limits,
                },
                "repayment": facts.repayment,
                "offer": facts.offer,
                "room": facts.room,
                "text": self.text,
            }
        )

    def _factor(self, factor: Factor) -> dict[str, Any]:
        rule = factor.rule and factor.rule.name
        return _fields(factor) | {"rule": rule, "label": self.narrator.label(factor.feature)}

    def _plan(self, option: Option, number: int | None) -> dict[str, Any]:
        return _fields(option.plan) | {
            "conditional": option.plan.conditional,
            "derived": option.derived,
            "repayment": option.repayment,
            "text": as_text(story.option(self.narrator, self.explanation, option, number)),
        }


def _fields(record: Any) -> dict[str, Any]:
    """A dataclass's fields, but for those that it keeps out of its repr: they are the engine's workings."""
    return {field.name: getattr(record, field.name) for field in fields(record) if field.repr}


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, np.generic):
        return _plain(value.item())
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return _plain(_fields(value)) if is_dataclass(value) else value
