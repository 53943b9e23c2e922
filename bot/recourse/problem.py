"""One applicant's search: what may move, what counts as a plan, and how a plan is told."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bot.arrays import Mask, Row, Rows
from bot.product.decision import decide, meets_rules
from bot.product.features import Value, closed
from bot.product.formula import Formula
from bot.product.product import Product
from bot.product.spec import Effect, RecourseSettings
from bot.product.values import decode_value, is_quantity
from bot.recourse.consequences import consequences, effects_on, reached
from bot.recourse.moves import Moves, allowed_moves, differs, is_movable
from bot.recourse.realism import holds, is_realistic
from bot.recourse.results import Constraints, Plan


@dataclass(frozen=True, eq=False)
class Problem:
    """Methods that take `moved` take the applicant's row with allowed actions written in."""

    product: Product
    row: Row
    constraints: Constraints
    settings: RecourseSettings
    assumed: bool = field(default=False, kw_only=True)  # Whether assumed effects are counted on.
    today: bool = field(default=False, kw_only=True)  # Whether only moves that take no time are allowed.
    stretch: float = field(default=1.0, kw_only=True)  # How many times further than the spec a move may go.

    @cached_property
    def moves(self) -> Moves:
        schema, per_change = self.product.schema, self.settings.per_change
        moves = allowed_moves(schema, self.row, self.constraints, per_change=per_change, stretch=self.stretch)
        return Moves(self.row, [run for run in moves.runs if run.works_today]) if self.today else moves

    @property
    def target(self) -> float:
        """The probability that a plan must reach."""
        return self.product.spec.threshold + self.settings.margin

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        return effects_on(self.product, self.row, assumed=self.assumed)

    @cached_property
    def reaches(self) -> Mapping[int, frozenset[str]]:
        """For each column that can move, the features that can change when it does."""
        schema = self.product.schema
        return {
            column: reached(schema, self.effects, [schema.names[column]]) for column in self.moves.columns
        }

    @cached_property
    def clashes(self) -> Mask:
        """Pairs of columns that one plan cannot both act on, since one's consequence would undo the other."""
        schema = self.product.schema
        clash = np.zeros((len(schema), len(schema)), dtype=bool)
        for column, names in self.reaches.items():
            clash[column, [schema.index(name) for name in names - {schema.names[column]}]] = True
        return clash | clash.T

    @cached_property
    def assuming(self) -> list[int]:
        """The columns whose moves can set off an assumed effect."""
        causes = {effect.cause for effect in self.effects if effect.assumed}
        return [column for column, names in self.reaches.items() if names & causes] if causes else []

    @property
    def requirements(self) -> tuple[Formula, ...]:
        return tuple(self.settings.require.values())

    @cached_property
    def declared_ranges(self) -> Mapping[int, tuple[float, float]]:
        """What a consequence or a derived feature must stay within. The present value is always within."""
        schema, ranges = self.product.schema, {}
        for feature in (*(schema[effect.feature] for effect in self.effects), *schema.derived):
            column = schema.index(feature.name)
            low, high = feature.declared_range
            ranges[column] = (min(low, self.row[column]), max(high, self.row[column]))
        return ranges

    @cached_property
    def fences(self) -> Mapping[int, tuple[float, float]]:
        """The range that a column must lie in after a plan, for each that a lock or a limit names."""
        schema, fences = self.product.schema, {}
        for name, limit in self.constraints.limits.items():
            column = schema.index(name)
            if is_movable(schema[name], self.row[column]):
                fences[column] = closed(*limit)
        for column in map(schema.index, self.constraints.locked):
            if not math.isnan(present := self.row[column]):
                low, high = fences.get(column, (present, present))
                # A formula may round its last digit differently for one row and for many.
                dust = 1e-12 * abs(present) * schema.features[column].is_derived
                fences[column] = (max(low, present - dust), min(high, present + dust))
        return fences

    def apply(self, moved: Rows) -> Rows:
        """The applicants that these actions lead to."""
        return consequences(self.product, self.row, moved, assumed=self.assumed)

    def passes(self, moved: Rows) -> Mask:
        """Which rows are plans. The costlier checks see only what the cheaper ones leave."""
        acted = differs(moved, self.row)
        after = self.apply(moved)
        passes = acted.sum(axis=1) <= self.settings.max_changes
        if self.effects:
            passes &= ~((acted @ self.clashes) & acted).any(axis=1)
        passes &= self.is_possible(after) & self.serves(after) & meets_rules(self.product.spec, after)
        if passes.any():
            passes[passes] = self.product.model.probability(after[passes]) >= self.target
        if self.settings.plausible and passes.any():
            passes[passes] = is_realistic(self.product, self.row, after[passes], self.settings.realism)
        return passes

    def is_possible(self, after: Rows) -> Mask:
        """Where locks and limits hold, and what changed is a quantity within its declared range."""
        possible = np.ones(len(after), dtype=bool)
        for column, (low, high) in self.fences.items():
            possible &= (after[:, column] >= low) & (after[:, column] <= high)
        for column, (low, high) in self.declared_ranges.items():
            values = after[:, column]
            fits = (
                is_quantity(self.product.schema.features[column], values) & (values >= low) & (values <= high)
            )
            possible &= fits | ~differs(values, self.row[column])
        return possible

    def serves(self, after: Rows) -> Mask:
        """Where everything in `recourse.require` is true."""
        return holds(self.product.schema, self.row, after, self.requirements)

    def plan(self, moved: Row) -> Plan | None:
        """The plan for a row that `passes`, or None if the lender's decision does not bear it out."""
        rows = moved[np.newaxis]
        after = self.apply(rows)[0]
        decision = decide(self.product, after)
        if not decision.approved:
            return None
        (cost,), (months,) = self.moves.price(rows)
        certain = consequences(self.product, self.row, rows)[0] if self.assumed else after
        return Plan(
            changes=changed_inputs(self.product, self.row, after),
            actions=changed_inputs(self.product, self.row, moved),
            cost=round(float(cost), 12),
            probability=decision.probability,
            months=None if math.isnan(months) else int(months),
            assumed=tuple(changed_inputs(self.product, certain, after)),
        )


def pose(product: Product, row: Row, constraints: Constraints) -> Problem:
    """The problem as the spec sets it, once the person's conditions are checked."""
    constraints.check(product.schema)
    return Problem(product, row, constraints, product.spec.recourse)


def changed_inputs(product: Product, before: Row, after: Row) -> dict[str, Value]:
    changed = [(product.schema.features[at], after[at]) for at in np.flatnonzero(differs(after, before))]
    return {
        feature.name: decode_value(feature, value) for feature, value in changed if not feature.is_derived
    }
