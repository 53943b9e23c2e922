"""Approval, lack of recourse and the cost of recourse for each group, and the gaps between groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Literal, get_args

import numpy as np

from bot.arrays import Ints, Mask
from bot.audit.denials import Search
from bot.audit.estimates import Estimate, Share, is_beyond_chance, mean, share
from bot.audit.population import SMALLEST_GROUP, Group, Grouping

Measure = Literal["approved", "no_plan", "cost"]

# Smaller gaps are not findings, however sure: with enough applicants every gap is.
_LEAST_GAP = {"approved": 0.05, "no_plan": 0.1}
_LEAST_COST_RATIO = 1.2


@dataclass(frozen=True)
class GroupFigures:
    """A figure that would rest on too few people is None."""

    group: Group
    approved: Share
    no_plan: Share | None  # Of its sampled denials: proved, or not found.
    cost: Estimate | None  # The mean cost of the best plan, over those who have one.


@dataclass(frozen=True)
class Comparison:
    column: str
    groups: list[GroupFigures]
    hidden_groups: int
    hidden_people: int

    @property
    def known(self) -> list[GroupFigures]:
        """Those who left it blank are no group to be fair to, and their gap could hide a real one."""
        return [each for each in self.groups if each.group != Group()]

    @property
    def is_possible(self) -> bool:
        return len(self.known) > 1


@dataclass(frozen=True)
class Gap:
    column: str
    measure: Measure
    lower_group: Group
    lower: Estimate
    higher_group: Group
    higher: Estimate


def sample_of(members: Ints, denied: Ints, size: int) -> Ints:
    """A group's part of the first `size` shuffled denials, topped up so that a minority is measured too."""
    belongs = np.isin(denied, members)
    return denied[belongs][: max(int(belongs[:size].sum()), size // 3)]


def compare(
    grouping: Grouping, approved: Mask, denied: Ints, size: int, searches: Mapping[int, Search]
) -> Comparison:
    figures = []
    for group, members in grouping.members.items():
        found = [searches[at] for at in sample_of(members, denied, size).tolist()]
        stuck = sum(each.plan is None for each in found)
        costs = np.array([each.plan.cost for each in found if each.plan])
        figures.append(
            GroupFigures(
                group,
                approved=share(int(approved[members].sum()), len(members)),
                no_plan=share(stuck, len(found)) if len(found) >= SMALLEST_GROUP else None,
                cost=mean(costs) if len(costs) >= SMALLEST_GROUP else None,
            )
        )
    return Comparison(grouping.column, figures, grouping.hidden_groups, grouping.hidden_people)


def widest_gaps(comparisons: Sequence[Comparison]) -> list[Gap]:
    """For each column and measure, the widest gap that is both large and beyond chance."""
    pairs = [_pairs(comparison, measure) for comparison in comparisons for measure in get_args(Measure)]
    tests = sum(map(len, pairs)) // 2
    real = [
        [gap for gap in gaps if _is_large(gap) and is_beyond_chance(gap.lower, gap.higher, comparisons=tests)]
        for gaps in pairs
    ]
    return [max(gaps, key=lambda gap: gap.higher.value - gap.lower.value) for gaps in real if gaps]


def _pairs(comparison: Comparison, measure: Measure) -> list[Gap]:
    measured = [(each.group, figure) for each in comparison.known if (figure := getattr(each, measure))]
    return [Gap(comparison.column, measure, *one, *other) for one, other in permutations(measured, 2)]


def _is_large(gap: Gap) -> bool:
    if gap.measure == "cost":
        return gap.higher.value > _LEAST_COST_RATIO * gap.lower.value
    return gap.higher.value - gap.lower.value >= _LEAST_GAP[gap.measure]
