"""How far one feature is from changing the decision.

It states the decision itself, so it does not carry the margin that plans do.
"""

from dataclasses import replace

import numpy as np

from bot.arrays import Row
from bot.errors import KyunError
from bot.product.decision import approves, decide
from bot.product.features import Feature
from bot.product.product import Product
from bot.product.values import decode_value
from bot.recourse.moves import is_movable
from bot.recourse.problem import Problem, changed_inputs, pose
from bot.recourse.results import NO_CONSTRAINTS, Reach
from bot.recourse.sweep import FURTHEST, Sweep, Swept
from bot.recourse.verdicts import Verdicts


def reach(product: Product, row: Row, feature: str) -> Reach:
    """For any input, with or without an action, over its whole range."""
    described, column = product.schema[feature], product.schema.index(feature)
    if described.is_derived:
        sources = ", ".join(sorted(product.schema.sources(feature)))
        raise KyunError(
            f"{feature!r} is worked out from {sources}, so it cannot move alone. Ask about one of those."
        )
    problem, approved = pose(product, row, NO_CONSTRAINTS), decide(product, row).approved
    if described.is_category:
        return _other_category(problem, described, approved=approved)
    if not is_movable(described, row[column]):
        return Reach(feature, None, proved=False) if approved else _from_worst(problem, described)
    return _room(problem, described) if approved else _distance(problem, described)


def _other_category(problem: Problem, feature: Feature, *, approved: bool) -> Reach:
    """Of the categories that are approved, one that the person can move to, and then the best scoring."""
    product, column = problem.product, problem.product.schema.index(feature.name)
    rows = np.tile(problem.row, (len(feature.categories), 1))
    rows[:, column] = np.arange(len(rows))
    works = approves(product, product.schema.derive(rows))
    if approved or not works.any():
        return Reach(feature.name, None, open_ended=bool(works.all()))
    allowed = np.isin(rows[:, column], [run.first for run in problem.moves.runs if run.column == column])
    best = np.lexsort((-product.model.probability(rows), ~allowed, ~works))[0]
    return Reach(feature.name, feature.categories[best].value)


def _distance(problem: Problem, feature: Feature) -> Reach:
    column = problem.product.schema.index(feature.name)
    alone = Sweep(problem, column, with_effects=False)
    tries = [(alone, direction) for direction in _better_first(feature)]
    # A plan may get there by this action and what follows from it, and the two answers must agree.
    if feature.action and any(effect.cause == feature.name for effect in problem.effects):
        followed = Sweep(problem, column, with_effects=True)
        tries += [
            (followed, way) for way, most in ((1, feature.action.up), (-1, feature.action.down)) if most
        ]
    swept = [(sweep, direction, sweep.towards(direction, approved=False)) for sweep, direction in tries]
    found = [(sweep, way, each.changed_at) for sweep, way, each in swept if each.changed_at is not None]
    if not found:
        proved = all(each.proved for _, _, each in swept) and _denied_beyond_data(problem, feature)
        return Reach(feature.name, None, proved=proved)
    sweep, direction, value = min(found, key=lambda each: abs(each[2] - alone.origin))
    moved = sweep.rows(np.array([value]))
    return Reach(
        feature.name,
        decode_value(feature, value),
        open_ended=_stays_approved(sweep, value, direction),
        consequences=changed_inputs(problem.product, moved[0], sweep.verdicts.apply(moved)[0]),
    )


def _from_worst(problem: Problem, feature: Feature) -> Reach:
    """With no present quantity to start from, the answer is the least favourable value that is approved."""
    product, direction = problem.product, _better_first(feature)[0]
    column, row = product.schema.index(feature.name), problem.row.copy()
    row[column] = np.nan_to_num(feature.low if direction > 0 else feature.high, posinf=0, neginf=0)
    problem = replace(problem, row=product.schema.derive(row))
    sweep = Sweep(problem, column, with_effects=False)
    swept = Swept(sweep.origin, sweep.origin, True)
    if not decide(product, row).approved:
        swept = sweep.towards(direction, approved=False)
    if swept.changed_at is None:
        return Reach(feature.name, None, proved=swept.proved and _denied_beyond_data(problem, feature))
    value = swept.changed_at
    return Reach(feature.name, decode_value(feature, value), _stays_approved(sweep, value, direction))


def _denied_beyond_data(problem: Problem, feature: Feature) -> bool:
    """A sweep ends with the reference, but where no limit is declared a person's value need not."""
    spans = []
    if feature.minimum is None and feature.low > 0:
        spans.append((0.0, feature.low))
    if feature.maximum is None and feature.high < FURTHEST:
        spans.append((feature.high, FURTHEST))
    column = problem.product.schema.index(feature.name)
    for span in spans:
        low, high = problem.row.copy(), problem.row.copy()
        low[column], high[column] = span
        verdicts = Verdicts(problem, [column], (low, high), with_effects=False)
        if not verdicts.surely(*verdicts.ranges.whole(low, high), approved=False)[0]:
            return False
    return True


def _room(problem: Problem, feature: Feature) -> Reach:
    """Where the spec does not say which way is worse, it is the way to the nearest denial."""
    sweep = Sweep(problem, problem.product.schema.index(feature.name), with_effects=False)
    directions = _better_first(feature)[1:] if feature.better else (-1, 1)
    swept = min(
        (sweep.towards(direction, approved=True) for direction in directions),
        key=lambda each: np.inf if each.changed_at is None else abs(each.changed_at - sweep.origin),
    )
    value = None if swept.last_same == sweep.origin else decode_value(feature, swept.last_same)
    return Reach(feature.name, value, swept.changed_at is None and swept.proved, swept.proved)


def _better_first(feature: Feature) -> tuple[int, ...]:
    return (-1, 1) if feature.better == "lower" else (1, -1)


def _stays_approved(sweep: Sweep, value: float, direction: int) -> bool:
    end = sweep.end(direction)
    marks = np.linspace(value, end, 33)
    return value != end and bool(sweep.surely(marks[:-1], marks[1:], approved=True).all())
