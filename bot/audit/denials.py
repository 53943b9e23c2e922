"""Each sampled denial put through the engine, and what they come to together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.arrays import Row
from bot.attribution.cross_check import cross_check
from bot.attribution.lime import lime_weights
from bot.attribution.shap import shap_values
from bot.audit.estimates import Share, share, tally
from bot.explanation.factors import factors, leading, reasons
from bot.product.decision import decide
from bot.product.product import Product
from bot.recourse.exact import BUDGET, Budget
from bot.recourse.problem import pose
from bot.recourse.results import NO_CONSTRAINTS, Plan
from bot.recourse.search import solve
from bot.recourse.way_out import way_out

# "conditional": the only plan needs an assumed effect. "none" is proved, where "not_found" ran out of budget.
Outcome = Literal["plan", "conditional", "none", "not_found"]

_SEARCH_BUDGET = BUDGET / 10  # One applicant can wait seconds for a search. Hundreds cannot.


@dataclass(frozen=True)
class Cause:
    feature: str
    by_rule: bool


@dataclass(frozen=True)
class Block:
    """A way out's obstacle, with the features of any rules that no allowed move mends."""

    obstacle: str
    rules_on: tuple[str, ...]


@dataclass(frozen=True)
class Search:
    plan: Plan | None
    complete: bool

    @property
    def outcome(self) -> Outcome:
        if self.plan:
            return "conditional" if self.plan.conditional else "plan"
        return "none" if self.complete else "not_found"


@dataclass(frozen=True)
class Denial:
    causes: tuple[Cause, ...]
    search: Search
    block: Block | None
    verdict: str
    disputed: tuple[str, ...]


@dataclass(frozen=True)
class Reason:
    feature: str
    by_rule: bool
    given: Share
    first: int  # How many are told it first.


@dataclass(frozen=True)
class Blocked:
    obstacle: str
    rules_on: tuple[str, ...]
    share: Share


@dataclass(frozen=True)
class RecourseSummary:
    outcomes: dict[Outcome, Share]
    no_plan: Share  # Proved, or not found.
    # These two are shares of those who are proved to have no plan.
    blocked: list[Blocked]
    reasons: list[Reason]


@dataclass(frozen=True)
class Agreement:
    verdicts: dict[str, Share]
    disagree: Share
    unconfirmed: Share  # They disagree, or LIME fits too badly to say.
    disputed: dict[str, Share]


def search(product: Product, row: Row) -> Search:
    found = solve(pose(product, row, NO_CONSTRAINTS), 1, Budget(_SEARCH_BUDGET))
    return Search(found.plans[0] if found.plans else None, found.complete)


def examine(product: Product, row: Row) -> Denial:
    shap = shap_values(product, row)
    ranked = factors(product, row, shap)
    told = reasons(product, decide(product, row), ranked, leading(ranked, sign=-1, shap=shap))
    check = cross_check(product, row, shap, lime_weights(product, row))
    found = search(product, row)
    return Denial(
        causes=tuple(dict.fromkeys(Cause(factor.feature, factor.rule is not None) for factor in told)),
        search=found,
        block=_block(product, row) if found.outcome == "none" else None,
        verdict=check.verdict,
        disputed=tuple(each.name for each in check.groups if not each.agree and check.verdict != "poor_fit"),
    )


def _block(product: Product, row: Row) -> Block:
    way = way_out(product, row)
    if way.rules:
        features = (rule.feature for rule in product.spec.rules if rule.name in way.rules)
        return Block("rule", tuple(dict.fromkeys(features)))
    return Block(way.obstacle if way.proved or way.obstacle != "score" else "unknown", ())


def commonest_reasons(denials: Sequence[Denial]) -> list[Reason]:
    firsts = [denial.causes[0] for denial in denials if denial.causes]
    given = tally((cause for denial in denials for cause in denial.causes), len(denials))
    return [Reason(cause.feature, cause.by_rule, part, firsts.count(cause)) for cause, part in given.items()]


def recourse_summary(denials: Sequence[Denial]) -> RecourseSummary:
    stuck = [denial for denial in denials if denial.block]
    blocks = tally((denial.block for denial in denials if denial.block), len(stuck))
    return RecourseSummary(
        outcomes=tally((denial.search.outcome for denial in denials), len(denials)),
        no_plan=share(sum(denial.search.plan is None for denial in denials), len(denials)),
        blocked=[Blocked(block.obstacle, block.rules_on, part) for block, part in blocks.items()],
        reasons=commonest_reasons(stuck),
    )


def agreement(denials: Sequence[Denial]) -> Agreement:
    verdicts, total = [denial.verdict for denial in denials], len(denials)
    return Agreement(
        verdicts=tally(verdicts, total),
        disagree=share(verdicts.count("signs") + verdicts.count("ranks"), total),
        unconfirmed=share(total - verdicts.count("agree"), total),
        disputed=tally((name for denial in denials for name in denial.disputed), total),
    )
