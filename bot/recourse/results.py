"""What a search is asked, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from bot.product.features import Value

Method = Literal["exact", "projection", "wachter", "dice", "face"]
Limit = tuple[float | None, float | None]


@dataclass(frozen=True)
class Constraints:
    """The person's own conditions. They bind a plan's consequences as well as its actions."""

    locked: frozenset[str] = frozenset()
    limits: Mapping[str, Limit] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    changes: dict[str, Value]  # Every input that differs: `applicant | changes` is approved.
    actions: dict[str, Value]  # The part that the person chooses.
    cost: float
    probability: float
    months: float | None = None  # 0 works today. None: the spec does not say how long a move takes.
    assumed: tuple[str, ...] = ()  # Features whose assumed change the approval depends on.
    # Actions for which every further allowed value was checked too, so "at least" or "or less" is true.
    open_ended: tuple[str, ...] = ()
    path: tuple[int, ...] | None = None  # For FACE: positions of the reference rows it went through.

    @property
    def conditional(self) -> bool:
        return bool(self.assumed)


@dataclass(frozen=True)
class Recourse:
    plans: list[Plan]
    complete: bool  # These are the cheapest plans, and if there are too few, no more exist.
    method: Method = "exact"


@dataclass(frozen=True)
class Reach:
    """How far one feature, moving alone, is from changing the decision."""

    feature: str
    # For the denied, the nearest round value that is approved. For the approved, the furthest
    # unfavourable one with approval all the way there. None: there is no such value.
    value: Value
    open_ended: bool = False  # Every value beyond `value` was checked and is approved too.
    proved: bool = True  # With no `value`: every value in the feature's range was ruled out.


@dataclass(frozen=True)
class Offer:
    """The largest loan that is approved today, with only the amount and the tenure changed."""

    amount: float
    changes: dict[str, Value]
    amount_at_same_tenure: float | None


@dataclass(frozen=True)
class WayOut:
    """Why there is no plan, and the nearest thing that would work."""

    # "rule": no allowed move meets `rules`. "lock": `features` are locked or limited.
    # "changes": more changes are needed. "reach": `features` must move further, or the wait be longer.
    # "realism": approved values exist, but none is plausible or still serves the person.
    # "score": nothing that can change is enough.
    obstacle: Literal["rule", "lock", "changes", "reach", "realism", "score"]
    features: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    plan: Plan | None = None  # Approved, once the obstacle is lifted.


@dataclass(frozen=True)
class Measures:
    """The quality of a set of plans."""

    validity: float
    proximity: float
    sparsity: float
    plausibility: float
    diversity: float
