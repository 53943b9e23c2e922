"""FACE: the shortest path to approval through a density-weighted graph of real applicants."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from bot.arrays import Floats, Ints, Mask
from bot.recourse.methods.landing import different
from bot.recourse.methods.merit import Merit
from bot.recourse.methods.relaxed import Box
from bot.recourse.nearest import neighbours
from bot.recourse.results import Plan
from bot.recourse.space import space, spread_evenly, squared_distances

_MOST_NODES = 500
_NEIGHBOURS = 20
_CROWD = 5  # Density is judged by the distance to this many real applicants.
_ENDS_AT_ONCE = 40
_MOST_ENDS = 120


@dataclass(frozen=True)
class Graph:
    """Node 0 is the applicant. The rest are real applicants' changeable values, as far as within reach."""

    points: Floats
    positions: Ints  # In the reference; -1 for the applicant.
    weights: Floats  # From by to. Infinite where there is no edge.
    merits: Floats  # At least 0 where the node is approved.


def search(box: Box, merit: Merit, count: int) -> list[Plan]:
    graph = build(box, merit)
    lengths, previous = shortest_paths(graph.weights)
    ends = np.argsort(lengths, stable=True)
    ends = ends[np.isfinite(lengths[ends]) & (graph.merits[ends] >= 0)][:_MOST_ENDS]
    plans: list[Plan] = []
    reached, points = np.empty(0, dtype=np.intp), np.empty((0, len(box)))
    for start in range(0, len(ends), _ENDS_AT_ONCE):
        batch = ends[start : start + _ENDS_AT_ONCE]
        cut = _cut_down(box, merit, graph.points[batch])
        is_plan = cut.any(axis=1)
        reached, points = np.append(reached, batch[is_plan]), np.vstack([points, cut[is_plan]])
        found = islice(different(box, points), count)
        plans = [replace(plan, path=_path(graph, previous, int(reached[at]))) for at, plan in found]
        if len(plans) == count:
            break
    return plans


def build(box: Box, merit: Merit) -> Graph:
    problem, product = box.problem, box.problem.product
    points, positions = _nodes(box)
    after = problem.apply(box.snap(points))
    is_node = problem.is_possible(after) | (positions < 0)
    points, positions, after = points[is_node], positions[is_node], after[is_node]
    placed = space(product).place(after)
    apart = np.sqrt(squared_distances(placed, placed))
    apart[~allowed_edges(box, points)] = np.inf
    furthest = np.partition(apart, at := min(_NEIGHBOURS, len(apart)) - 1, axis=1)[:, at, np.newaxis]
    # The k-nearest-neighbour estimate: the thinner the crowd, the further one must look to find it.
    crowd = squared_distances(placed, neighbours(product).everyone)
    thinness = np.sqrt(np.partition(crowd, at := min(_CROWD, crowd.shape[1]) - 1, axis=1)[:, at]) + 1e-9
    weights = np.where(apart <= furthest, apart * np.add.outer(thinness, thinness) / 2, np.inf)
    return Graph(points, positions, weights, merit(after))


def _nodes(box: Box) -> tuple[Floats, Ints]:
    problem, reference = box.problem, box.problem.product.reference
    positions = spread_evenly(np.arange(len(reference), dtype=np.float64), _MOST_NODES).astype(np.intp)
    points = box.points(box.snap(box.clip(box.points(reference[positions]))))
    # Where the causal graph says that one move settles another feature, the cause decides.
    names = [problem.product.schema.names[column] for column in box.column]
    settles = np.array([[name in problem.reaches[column] for name in names] for column in box.column])
    points[(points != 0) @ (settles & np.not_equal.outer(box.column, box.column))] = 0.0
    points, positions = np.vstack([np.zeros(len(box)), points]), np.append(-1, positions)
    first = np.sort(np.unique(points, axis=0, return_index=True)[1])
    return points[first], positions[first]


def allowed_edges(box: Box, points: Floats) -> Mask:
    """From by to: where no feature that goes one way would have to go back."""
    allowed = ~np.eye(len(points), dtype=bool)
    for sizes in np.abs(points.T[(box.low >= 0) | (box.high <= 0)]):
        allowed &= sizes[:, np.newaxis] <= sizes
    return allowed


def shortest_paths(weights: Floats) -> tuple[Floats, Ints]:
    """Each node's distance from node 0, and the node before it. Bellman and Ford, a frontier at a time."""
    lengths, previous = np.full(len(weights), np.inf), np.zeros(len(weights), dtype=np.intp)
    lengths[0], frontier = 0.0, np.zeros(1, dtype=np.intp)
    while len(frontier):
        through = lengths[frontier, np.newaxis] + weights[frontier]
        shorter = np.flatnonzero(through.min(axis=0) < lengths)
        best = through[:, shorter].argmin(axis=0)
        lengths[shorter], previous[shorter] = through[best, shorter], frontier[best]
        frontier = shorter
    return lengths, previous


def _path(graph: Graph, previous: Ints, node: int) -> tuple[int, ...]:
    path = []
    while node:
        path.append(int(graph.positions[node]))
        node = previous[node]
    return tuple(reversed(path))


def _cut_down(box: Box, merit: Merit, ends: Floats) -> Floats:
    """Drop each end's least useful change, again and again. The last that was a plan, or else all zeros."""
    points, stages = ends.copy(), [ends]
    while len(open_ := np.flatnonzero((points != 0).sum(axis=1) > 1)):
        end, axis = np.nonzero(points[open_])
        trials = points[open_[end]]
        trials[np.arange(len(end)), axis] = 0.0
        merits = np.full(points[open_].shape, -np.inf)
        merits[end, axis] = merit(box.problem.apply(box.rows(trials)))
        points[open_, merits.argmax(axis=1)] = 0.0
        stages.append(points.copy())
    passes = box.problem.passes(box.snap(np.vstack(stages))).reshape(len(stages), -1)
    cut = np.zeros_like(ends)
    for stage, is_plan in zip(stages, passes, strict=True):
        cut[is_plan] = stage[is_plan]
    return cut
