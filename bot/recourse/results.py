"""What a search is asked, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Literal

from bot.errors import KyunError
from bot.product.features import Value
from bot.product.schema import Schema

Method = Literal["exact", "projection", "wachter", "dice", "face"]
Obstacle = Literal["rule", "lock", "changes", "reach", "margin", "realism", "score"]
Limit = tuple[float | None, float | None]


@dataclass(frozen=True)
class Constraints:
    """The person's own conditions. They bind a plan's consequences as well as its actions."""

    locked: frozenset[str] = frozenset()
    # A limit binds the value after the plan, so one that is broken now is something the plan must mend.
    limits: Mapping[str, Limit] = field(default_factory=dict)

    def check(self, schema: Schema) -> None:
        for name in sorted(self.locked, key=str):
            schema.index(name)
        for name, limit in self.limits.items():
            if schema[name].is_category:
                raise KyunError(f"{name!r} is a category, so it has no limits. Lock it instead.")
            is_pair = isinstance(limit, tuple | list) and len(limit) == 2
            if not is_pair or not all(end is None or (isinstance(end, Real) and end == end) for end in limit):
                raise KyunError(
                    f"The limit on {name!r} is {limit!r}. Give (lowest, highest), each a number or None."
                )
            if limit[0] is not None and limit[1] is not None and limit[0] > limit[1]:
                raise KyunError(f"The limit on {name!r} is {limit!r}, whose lowest is above its highest.")


NO_CONSTRAINTS = Constraints()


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
    # For FACE: positions of the reference rows it went through. They point at other people, so they
    # stay out of the repr and of the JSON, which may be handed to the applicant.
    path: tuple[int, ...] | None = field(default=None, repr=False)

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
    proved: bool = True  # With no `value`: every value that a person could have was ruled out.
    # Inputs that follow for certain from the move, where `value` is approved only together with them.
    consequences: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Offer:
    """The largest loan that is approved today, with only the amount and the tenure changed."""

    amount: float
    changes: dict[str, Value]
    amount_at_same_tenure: float | None
    # False: approved, but it breaks `recourse.require`, so it is a fact and not advice.
    advisable: bool = True
    # No maximum is declared and the reference ends here, so a larger amount may be approved too.
    ends_with_data: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class WayOut:
    """Why there is no plan, and the nearest thing that would work."""

    # "rule": no allowed move meets `rules`. "lock": `features` are locked or limited.
    # "changes": more changes are needed. "reach": `features` must move further, or the wait be longer.
    # "margin": a plan passes the cut-off, but without the spec's margin.
    # "realism": approved values exist, but none is plausible or still serves the person.
    # "score": nothing that can change is enough.
    obstacle: Obstacle
    features: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    plan: Plan | None = None  # Approved, once the obstacle is lifted.
    proved: bool = True  # False: a search ran out of budget, so something milder may exist.


@dataclass(frozen=True)
class Measures:
    """The quality of a set of plans."""

    validity: float
    proximity: float
    sparsity: float
    plausibility: float
    diversity: float
