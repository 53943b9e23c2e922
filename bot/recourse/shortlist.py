"""The best plans found so far, and what a candidate must beat to join them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.arrays import Floats, Ints
from bot.recourse.boxes import Boxes
from bot.recourse.moves import Moves

_UNSAID_MONTHS = 1e4  # A plan whose time the spec does not give ranks after every other.
_DECIMALS = 9  # Costs that differ by less are a tie.


class Entry(NamedTuple):
    """Sorts by rank; ties go to fewer changes, then to earlier features, then to smaller moves."""

    rank: float
    size: int
    runs: tuple[int, ...]
    positions: tuple[int, ...]
    columns: frozenset[int]


class Shortlist:
    """Candidates must arrive in order of how many features they change.

    Then no newcomer changes only some of an entry's features, so no entry is ever disqualified,
    and what has been cut off for being too dear is never wanted again.
    """

    def __init__(self, moves: Moves, count: int, *, by_time: bool, earlier: Sequence[frozenset[int]]) -> None:
        self._moves, self._count, self._earlier = moves, count, earlier
        self.entries: list[Entry] = []
        # A month outweighs any difference in cost.
        self._month = moves.cost(np.arange(len(moves.runs)), moves.length).sum() + 1 if by_time else 0.0

    def rank(self, boxes: Boxes) -> Floats:
        """Of each box's best candidate: its cost, or its time and then its cost."""
        rank = self._moves.cost(boxes.runs, boxes.near).sum(axis=0)
        if self._month:
            months = self._moves.months(boxes.runs, boxes.near).max(axis=0)
            rank += np.nan_to_num(months, nan=_UNSAID_MONTHS) * self._month
        return rank.round(_DECIMALS)

    def ceiling(self, runs: Ints) -> Floats:
        """The highest rank that is still of use, for each set of runs."""
        size = len(runs)
        limits = [(columns, -np.inf) for columns in self._earlier]
        limits += [(entry.columns, _to_beat(entry, size)) for entry in self.entries[: self._count - 1]]
        is_full = len(self.entries) == self._count
        ceiling = np.full(runs.shape[1], _to_beat(self.entries[-1], size) if is_full else np.inf)
        for columns, limit in limits:
            in_plan = np.array([run.column in columns for run in self._moves.runs], dtype=np.intp)
            np.minimum(ceiling, limit, out=ceiling, where=in_plan.take(runs).sum(axis=0) == len(columns))
        return ceiling

    def add(self, passed: Boxes) -> None:
        """Take in candidates that are plans, and that were within the ceiling when this size began."""
        ranks = self.rank(passed)
        order = np.lexsort((*passed.near[::-1], *passed.runs[::-1], ranks))
        best = {entry.columns: entry for entry in self.entries}
        seen: set[frozenset[int]] = set()
        for at in order:
            runs = passed.runs[:, at]
            columns = frozenset(self._moves.column[runs].tolist())
            entry = Entry(
                ranks[at], len(runs), tuple(runs.tolist()), tuple(passed.near[:, at].tolist()), columns
            )
            best[columns] = min(entry, best.get(columns, entry))
            seen.add(columns)
            if len(seen) == self._count:
                break
        self.entries = sorted(best.values())[: self._count]


def _to_beat(entry: Entry, size: int) -> float:
    return entry.rank if entry.size == size else np.nextafter(entry.rank, -np.inf)
