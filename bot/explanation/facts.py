"""Everything that is known about one applicant's decision. A narrative may state nothing else."""

from dataclasses import dataclass

from bot.attribution.results import CrossCheck, LimeWeights, ShapValues
from bot.product.decision import Decision
from bot.product.features import Value
from bot.product.spec import Rule
from bot.recourse.results import Constraints, Measures, Offer, Plan, Reach, Recourse, WayOut


@dataclass(frozen=True)
class Factor:
    """A feature that helped or hurt, with the person's figure beside that of approved applicants."""

    feature: str
    value: Value
    typical: Value  # The approved applicants' median or commonest category. None if they are too few.
    weight: float  # Its SHAP value.
    changeable: bool  # Whether any action reaches it, directly or as a consequence.
    rule: Rule | None = None  # Set where the reason is a failed rule and not a weak point.
    protected: bool = False


@dataclass(frozen=True)
class Repayment:
    emi: float
    interest: float  # Over the whole tenure.


@dataclass(frozen=True)
class Option:
    """A plan, with what follows from it."""

    plan: Plan
    derived: dict[str, Value]  # The derived features that it changes, at their new values.
    repayment: Repayment | None  # None where the spec gives no amount, tenure or interest rate.


@dataclass(frozen=True)
class Explanation:
    values: dict[str, Value]  # The applicant, derived features included.
    constraints: Constraints
    decision: Decision
    shap: ShapValues
    lime: LimeWeights
    cross_check: CrossCheck
    recourse: Recourse
    reasons: tuple[Factor, ...]  # For the denied: failed rules, then what hurt the score most.
    helped: tuple[Factor, ...]  # Strongest first.
    hurt: tuple[Factor, ...]  # Strongest first, whatever the decision.
    repayment: Repayment | None  # Of the loan as asked for.
    options: tuple[Option, ...]  # One for each of `recourse.plans`.
    measures: Measures | None  # None without plans.
    way_out: WayOut | None  # For the denied who have no plan.
    way_out_option: Option | None
    offer: Offer | None  # None where no amount is approved today, or the product has no loan amount.
    room: tuple[Reach, ...]  # For the approved: how far each leading feature could slip.
    id: str | None = None
