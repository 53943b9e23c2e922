"""The provably cheapest plans, by branch and bound over boxes of moves.

Sets of one feature are settled first, then of two, and so on. A box is dropped when even its cheapest
corner is too dear or the screen shows that it holds no plan; otherwise it is cut up, cheapest boxes first.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bot.arrays import Floats, Ints, Rows
from bot.recourse.boxes import Boxes, joined
from bot.recourse.problem import Problem
from bot.recourse.results import Plan, Recourse
from bot.recourse.screen import Screen
from bot.recourse.shortlist import Shortlist

# Work is counted from the number of boxes and candidates, weighted to come near a microsecond a unit.
BUDGET = 2_000_000
_ROUND_WORK = 300
_CHECK_WORK = 3
_GATE_WORK = 5
_OPAQUE_WORK = 4
_MOST_SLOTS = 1_000_000  # In all the sets of one size.
_WORK_AT_ONCE = 700
_FEWEST_AT_ONCE = 256
_FIRST_CHECKS = 6
_WIDE = 64


@dataclass
class Budget:
    left: float = BUDGET


def cheapest(
    problem: Problem, count: int, budget: Budget, *, by_time: bool = False, earlier: Sequence[Plan] = ()
) -> Recourse:
    """The best plans that do not change all the features of an `earlier` one, or of one another."""
    if not problem.moves.runs or (screen := Screen(problem)).is_hopeless():
        return Recourse([], True)
    taken = [frozenset(map(problem.product.schema.index, plan.actions)) for plan in earlier]
    search = _Search(problem, screen, Shortlist(problem.moves, count, by_time=by_time, earlier=taken), budget)
    complete = search.run()
    plans = []
    for entry in search.shortlist.entries:
        positions = np.array(entry.positions)[:, np.newaxis]
        plans.append(
            problem.plan(search.rows(Boxes(np.array(entry.runs)[:, np.newaxis], positions, positions))[0])
        )
    return Recourse([plan for plan in plans if plan], complete and all(plans))


class _Search:
    def __init__(self, problem: Problem, screen: Screen, shortlist: Shortlist, budget: Budget) -> None:
        self.problem, self.moves, self.shortlist, self.budget = problem, problem.moves, shortlist, budget
        self.screen = screen
        self.at_once = int(max(_FEWEST_AT_ONCE, _WORK_AT_ONCE / self.screen.work))
        scoring = 5 * screen.bound.work if screen.bound.is_informative else _OPAQUE_WORK
        self.check_work = _CHECK_WORK + scoring + _GATE_WORK * problem.settings.plausible

    def run(self) -> bool:
        """Whether the search finished."""
        sizes = min(self.problem.settings.max_changes, len(self.moves.columns))
        roots, complete = self._whole_runs(np.arange(len(self.moves.runs))[np.newaxis]), True
        for size in range(1, sizes + 1):
            # Larger sets are left enough to find something.
            reserve = self.budget.left / 3 if size < sizes else 0
            complete &= all(self._settle(some, reserve=reserve) for some in self._in_turn(roots))
            if size < sizes:
                roots, all_listed = self._extended(roots)
                complete &= all_listed
            if not len(roots):
                break
        return complete

    def _whole_runs(self, sets: Ints) -> Boxes:
        return Boxes(sets, np.broadcast_to(np.intp(0), sets.shape), self.moves.length.take(sets) - 1)

    def _extended(self, roots: Boxes) -> tuple[Boxes, bool]:
        """Each set that is still of use with one more run, of a later feature; and whether all had room."""
        (roots, rank), column = self._affordable(roots), self.moves.column
        first = column.searchsorted(column.take(roots.runs[-1]), side="right")
        counts = len(column) - first
        room = min(_MOST_SLOTS, max(self.budget.left, 0) * 5) / (len(roots.runs) + 1)
        if not (all_listed := counts.sum() <= room):
            order = np.argsort(rank, stable=True)
            counts[order[np.cumsum(counts[order]) > room]] = 0
        added = np.arange(counts.sum()) + (first - np.cumsum(counts) + counts).repeat(counts)
        sets = np.vstack([roots.runs.repeat(counts, axis=1), added])
        self.budget.left -= sets.size / 20
        if self.problem.effects:
            sets = sets[:, ~self.problem.clashes[column[sets[:-1]], column[added]].any(axis=0)]
        return self._whole_runs(sets), bool(all_listed)

    def _in_turn(self, roots: Boxes) -> Iterator[Boxes]:
        """The sets, best first, a batch at a time."""
        if self.problem.assumed:  # A set that causes no assumed effect was settled by the search before.
            assumes = np.isin(self.moves.column, self.problem.assuming).take(roots.runs).any(axis=0)
            roots = roots[np.flatnonzero(assumes)]
        if len(roots) <= self.at_once:
            return iter([roots])
        order = np.argsort(self.shortlist.rank(roots), stable=True)
        return (roots[order[start : start + self.at_once]] for start in range(0, len(order), self.at_once))

    def _settle(self, pool: Boxes, *, reserve: float) -> bool:
        """Work through boxes of one size. False if the budget ran out first."""
        while len(pool):
            pool, rank = self._affordable(pool)
            if not len(pool):
                break
            if self.budget.left <= reserve:
                return False
            children, waiting = self._divide(pool, rank)
            if self.shortlist.entries:
                children, _ = self._affordable(children)
            self.budget.left -= _ROUND_WORK + len(children) * self.screen.work + len(pool) / 10
            children = children[self.screen.admits(children)]
            is_point = (children.near == children.far).all(axis=0)
            self._check(children.nearest()[is_point])
            # On a vast grid, any plan at a far corner is worth having in case the budget runs out.
            self._check(children.furthest()[np.flatnonzero((children.sides > _WIDE).any(axis=0))])
            pool = joined([children[~is_point], waiting])
        return True

    def _affordable(self, boxes: Boxes) -> tuple[Boxes, Floats]:
        """The boxes that could join the shortlist, cut down to the part that could, and their ranks."""
        rank = self.shortlist.rank(boxes)
        spare = self.shortlist.ceiling(boxes.runs) - rank
        if len(kept := np.flatnonzero(spare >= 0)) < len(boxes):
            boxes, rank, spare = boxes[kept], rank[kept], spare[kept]
        if boxes.far is boxes.near or not self.shortlist.entries:
            return boxes, rank
        steps = (spare + 1e-8) / np.maximum(self.moves.step_cost, 1e-100).take(boxes.runs)
        return Boxes(boxes.runs, boxes.near, np.minimum(boxes.far, boxes.near + steps).astype(np.intp)), rank

    def _divide(self, pool: Boxes, rank: Floats) -> tuple[Boxes, Boxes]:
        """The parts of as many of the best boxes as make one batch, and the boxes that must wait."""
        sides, size = pool.sides, len(pool.runs)
        if sides.prod(axis=0, dtype=np.float64).sum() <= self.at_once:
            return pool.divided(sides), pool[np.arange(0)]
        fewest = 2 if self.screen.bound.is_informative else 4
        parts = np.minimum(sides, max(fewest, int((self.at_once / len(pool)) ** (1 / size))))
        parts[np.cumprod(parts, axis=0, dtype=np.float64) > self.at_once] = 1
        order = np.argsort(rank, stable=True)
        taken = max(1, int(np.cumsum(parts.prod(axis=0)[order]).searchsorted(self.at_once, side="right")))
        return pool[order[:taken]].divided(parts[:, order[:taken]]), pool[order[taken:]]

    def _check(self, candidates: Boxes) -> None:
        """Put candidates to the full test, the likeliest few first, until none left could be of use."""
        batch = _FIRST_CHECKS if self.screen.bound.is_informative else len(candidates)
        while len(candidates):
            candidates, rank = self._affordable(candidates)
            if not len(candidates):
                break
            order = _best_of_each_set_first(candidates.runs, rank)
            trying, candidates = candidates[order[:batch]], candidates[order[batch:]]
            self.budget.left -= _ROUND_WORK + len(trying) * self.check_work
            self.shortlist.add(trying[self.problem.passes(self.rows(trying))])
            batch *= 8

    def rows(self, candidates: Boxes) -> Rows:
        moved = np.tile(self.moves.row, (len(candidates), 1))
        places = np.arange(len(candidates)), self.moves.column.take(candidates.runs)
        moved[places] = self.moves.value(candidates.runs, candidates.near)
        return moved


def _best_of_each_set_first(runs: Ints, rank: Floats) -> Ints:
    by_set = np.lexsort((rank, *runs))
    repeats = np.zeros(len(rank), dtype=bool)
    repeats[by_set[1:]] = (runs[:, by_set[1:]] == runs[:, by_set[:-1]]).all(axis=0)
    return np.lexsort((rank, repeats))
