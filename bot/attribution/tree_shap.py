"""Exact interventional SHAP for a sum of leaves, in bounded memory."""

from collections.abc import Iterator

import numpy as np

from bot.arrays import Floats, Row, Rows
from bot.attribution.explainer import Explainer, Shares
from bot.attribution.leaf_blocks import Block, Packed, blocks_of, pack, rows_per_pack
from bot.attribution.leaf_tables import Table, tabulate
from bot.attribution.long_leaves import long_shares
from bot.models.leaves import Leaves

_KEPT_CELLS = 1 << 22  # 32 MB of tables.
_LONGEST_TABLE = 20
# A batch has a fixed cost for each leaf, which only many applicants, or many pairs with the baseline, repay.
_FEWEST_IN_A_BATCH = 200
_FEWEST_PAIRS_IN_A_BATCH = 50_000


class _Baseline:
    """The baseline as packs of bits. The first is kept, and any more are made again when needed."""

    def __init__(self, leaves: Leaves, rows: Rows) -> None:
        self._leaves, self._rows, self._step = leaves, rows, rows_per_pack(leaves)
        self._first = pack(leaves, rows[: self._step])

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Packed]:
        yield self._first
        for start in range(self._step, len(self), self._step):
            yield pack(self._leaves, self._rows[start : start + self._step])


class TreeShap(Explainer):
    """Keeps tables for the shortest leaves, as far as memory allows, and works out the rest on demand."""

    def __init__(self, leaves: Leaves, baseline: Rows) -> None:
        self._leaves = leaves
        packed = _Baseline(leaves, baseline)
        self._tables: list[Table] = []
        self._long: list[Block] = []
        cells = 0
        for block in blocks_of(leaves):
            cells += len(block) << block.length
            if cells <= _KEPT_CELLS:
                self._tables += [tabulate(part, packed) for part in block.by_table_size()]
            else:
                self._long.append(block)
        # The tables hold all that short leaves need of the baseline, so only long ones keep it in memory.
        self._baseline: _Baseline | tuple[()] = packed if self._long else ()

    @property
    def is_quick(self) -> bool:
        return not self._long

    def one(self, row: Row) -> Shares:
        return Shares(self._one(row, self._tables, self._long))

    def many(self, rows: Rows) -> Floats:
        pairs = len(rows) * len(self._baseline)
        if len(rows) < _FEWEST_IN_A_BATCH and pairs < _FEWEST_PAIRS_IN_A_BATCH:
            return super().many(rows)
        step = rows_per_pack(self._leaves)
        values = np.empty(rows.shape)
        for start in range(0, len(rows), step):
            values[start : start + step] = self._batch(rows[start : start + step])
        return values

    def _one(self, row: Row, tables: list[Table], long: list[Block]) -> Floats:
        met = self._leaves.met_by(row).astype(np.intp)
        values = np.zeros(len(row))
        for table in tables:
            table.block.credit(table.shares(met.take(table.block.conditions, mode="wrap")), values)
        for block in long:
            block.credit(long_shares(block, met.take(block.conditions) == 1, self._baseline), values)
        return values

    def _batch(self, rows: Rows) -> Floats:
        applicants = pack(self._leaves, rows)
        values = np.zeros(rows.shape[::-1])
        for table in self._tables:
            table.add_many(applicants, values)
        too_long = []
        for block in self._long:
            if self._worth_a_table(block.length, len(rows)):
                for part in block.by_table_size():
                    tabulate(part, self._baseline).add_many(applicants, values)
            else:
                too_long.append(block)
        if too_long:
            return values.T + [self._one(row, [], too_long) for row in rows]
        return values.T

    def _worth_a_table(self, length: int, applicants: int) -> bool:
        """Whether a table that is used once costs less than pairing each applicant with each baseline row."""
        return length <= _LONGEST_TABLE and length << length < applicants * len(self._baseline) // 2
