"""A whole audit, as data. The same product and applicants always give the same one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.audit.blind_spots import CheapFlips, cheap_flips
from bot.audit.denials import (
    Agreement,
    Reason,
    RecourseSummary,
    agreement,
    commonest_reasons,
    examine,
    recourse_summary,
    search,
)
from bot.audit.estimates import SEED, Share, share
from bot.audit.flaws import Perverse, TraitFlips, perverse_directions, trait_flips
from bot.audit.groups import Comparison, Gap, compare, sample_of, widest_gaps
from bot.audit.population import Population
from bot.audit.probes import wins
from bot.product.decision import approves
from bot.product.product import Product
from bot.product.spec import Standing

Progress = Callable[[Sequence[int]], Iterable[int]]

# Every model has a few such cases. A share is a finding once its whole interval is above this.
TOLERATED = {"no_recourse": 0.1, "far_flips": 0.05, "disagreement": 0.2}
_TRAIT_ROWS_EACH = 10  # Swapping a trait is cheap, so it gets this many applicants for each sampled denial.


@dataclass(frozen=True)
class Audit:
    standing: Standing
    findings: list[str]
    from_file: bool
    unread_rows: int
    approved: Share
    sampled: int  # The denials behind every share below, but for those of groups and traits.
    reasons: list[Reason]
    recourse: RecourseSummary
    groups: list[Comparison]
    gaps: list[Gap]
    traits: list[TraitFlips]
    perverse: Share
    perverse_ways: list[Perverse]
    flips: CheapFlips
    agreement: Agreement


def audit(product: Product, people: Population, *, sample: int, progress: Progress = iter) -> Audit:
    """`sample` is how many denials to examine. `progress` wraps the slow loop."""
    rows, approved = people.rows, approves(product, people.rows)
    shuffled = np.random.default_rng(SEED).permutation(len(rows))
    denied = shuffled[~approved[shuffled]]
    chosen = set(denied[:sample].tolist())
    groups = (members for grouping in people.groupings for members in grouping.members.values())
    wanted = chosen.union(*(sample_of(members, denied, sample).tolist() for members in groups))
    denials, searches = [], {}
    for at in progress(sorted(wanted)):
        if at in chosen:
            denials.append(examine(product, rows[at]))
        searches[at] = denials[-1].search if at in chosen else search(product, rows[at])

    comparisons = [compare(grouping, approved, denied, sample, searches) for grouping in people.groupings]
    gaps, recourse, agreed = widest_gaps(comparisons), recourse_summary(denials), agreement(denials)
    traits = trait_flips(product, rows[shuffled[: _TRAIT_ROWS_EACH * sample]])
    probed = rows[denied[:sample]]
    found = wins(product, probed)
    perverse, ways = perverse_directions(product, probed, found)
    flips = cheap_flips(product, probed, found)
    checks = {
        "protected_flips": any(trait.flipped.count for trait in traits),
        "perverse": perverse.count > 0,
        "far_flips": flips.far.low > TOLERATED["far_flips"],
        "group_gaps": bool(gaps),
        "no_recourse": recourse.no_plan.low > TOLERATED["no_recourse"],
        "disagreement": agreed.unconfirmed.low > TOLERATED["disagreement"],
    }
    return Audit(
        standing=product.spec.standing,
        findings=[name for name, is_found in checks.items() if is_found],
        from_file=people.from_file,
        unread_rows=len(people.errors),
        approved=share(int(approved.sum()), len(rows)),
        sampled=len(denials),
        reasons=commonest_reasons(denials),
        recourse=recourse,
        groups=comparisons,
        gaps=gaps,
        traits=traits,
        perverse=perverse,
        perverse_ways=ways,
        flips=flips,
        agreement=agreed,
    )
