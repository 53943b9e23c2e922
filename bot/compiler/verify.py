"""Asks the original what it can score, and holds the compiled copy to its answers."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from bot.arrays import Floats, Ints, Rows
from bot.compiler.columns import NEGLIGIBLE, UncompilableError
from bot.compiler.trace import Tracer
from bot.errors import KyunError
from bot.models.base import Model
from bot.models.calibrated import Calibrated
from bot.models.inputs import Input
from bot.models.linear import Linear
from bot.models.network import Network
from bot.models.opaque import Opaque
from bot.models.trees import Trees
from bot.models.walk import Walk

TOLERANCE = 1e-6
_MOST_REFERENCE_ROWS = 20_000
_MOST_SPLITS = 4_000
_MOST_VISITORS = 500
_ROWS_FOR_EACH_VALUE = 3
_MOST_PROBE_CELLS = 2_000_000


def refusals(original: Opaque, inputs: Sequence[Input], reference: Rows, tracer: Tracer) -> tuple[int, ...]:
    """The features in which the original cannot take a missing value.

    It must take every category, and every number, that an applicant could give.
    """
    for feature in tracer.strict:
        if not inputs[feature].categories:
            name = inputs[feature].name
            raise KyunError(
                f"The model takes only certain values of {name!r}. Declare them as its categories."
            )
    known_rows = reference[np.argsort(np.isnan(reference).sum(axis=1), kind="stable")]
    row = _one_scorable(original, known_rows)
    categories = [(f, float(code)) for f in original.used for code in range(len(inputs[f].categories))]
    for feature, code in _refused(original, row, categories):
        name, category = inputs[feature].name, inputs[feature].categories[int(code)]
        raise KyunError(
            f"The model cannot score {category!r} in {name!r}: it was not fitted on that category. "
            "Take it out of the data and the spec, or fit the model again."
        )
    # Each refusal takes a call to find, so the certain ones are not asked about.
    doubtful = [(f, np.nan) for f in original.used if f not in tracer.unfilled]
    refused = tuple(sorted(tracer.unfilled | {feature for feature, _ in _refused(original, row, doubtful)}))
    for feature in refused:
        if blanks := np.isnan(reference[:, feature]).sum():
            raise KyunError(
                f"The model cannot score a missing value in {inputs[feature].name!r}, and {blanks:,} of the "
                "reference rows have one. Fill or remove them as was done for training."
            )
    return refused


def _one_scorable(original: Opaque, rows: Rows) -> Floats:
    """A row that the original scores. The first may be just the one with a category that it refuses."""
    tried = rows[np.linspace(0, len(rows) // 2, 8).astype(np.intp)]
    for row in tried[:-1]:
        if _scores(original, row[np.newaxis]):
            return row
    original.output(tried[-1:])
    return tried[-1]


def _scores(original: Opaque, rows: Rows) -> bool:
    try:
        original.output(rows)
    except KyunError:
        return False
    return True


def _refused(original: Opaque, row: Floats, changes: list[tuple[int, float]]) -> Iterator[tuple[int, float]]:
    """The changes to a row that the original fails on, found by halving."""
    rows = np.tile(row, (len(changes), 1))
    for changed, (feature, value) in zip(rows, changes, strict=True):
        changed[feature] = value
    if not changes or _scores(original, rows):
        return
    if len(changes) == 1:
        yield changes[0]
    else:
        yield from _refused(original, row, changes[: len(changes) // 2])
        yield from _refused(original, row, changes[len(changes) // 2 :])


def check_copy(
    copy: Model, original: Opaque, inputs: Sequence[Input], reference: Rows, *, in_float32: bool = False
) -> None:
    """Compare the two on reference rows, and on each side of the places where the copy's output jumps."""
    random = np.random.default_rng(0)
    sample = reference[random.permutation(len(reference))[:_MOST_REFERENCE_ROWS]]
    parts = [member.model for member in copy.members] if isinstance(copy, Calibrated) else [copy]
    probes = [sample, _each_value(parts, original, inputs, sample, random)]
    for part in parts:
        if isinstance(part, Trees):
            probes.append(_at_splits(part, sample, _MOST_SPLITS // len(parts), random))
    rows = np.concatenate(probes)
    rows = rows[~((rows != 0) & (np.abs(rows) < NEGLIGIBLE)).any(axis=1)]
    gap = np.abs(copy.probability(rows) - original.probability(rows)).max()
    if not gap <= _tolerance(parts, in_float32):
        raise UncompilableError(f"a copy that differs from the original by {gap:.2g}")


def _tolerance(parts: list[Model], in_float32: bool) -> float:
    """XGBoost adds its leaves in float32, so over hundreds of trees its own rounding passes 1e-6."""
    trees = max(part.nodes.tree_count if isinstance(part, Trees) and in_float32 else 0 for part in parts)
    return max(TOLERANCE, float(np.finfo(np.float32).eps) * math.sqrt(trees) / 2)


def _each_value(
    parts: list[Model], original: Opaque, inputs: Sequence[Input], sample: Rows, random: np.random.Generator
) -> Rows:
    """Reference rows, each given one category, special code, missing value or edge of a bin."""
    features, values = [], []
    for feature in original.used:
        given = inputs[feature]
        cuts = np.concatenate([_cuts(part, feature) for part in parts])
        numbers = [*given.special, *cuts, *np.nextafter(cuts, np.inf)]
        tried = {*(range(len(given.categories)) if given.categories else numbers)}
        found = sorted(tried) if feature in original.refuses_missing else [*sorted(tried), np.nan]
        features += [feature] * len(found)
        values += found
    chosen = random.permutation(_ROWS_FOR_EACH_VALUE * len(values))[: _MOST_PROBE_CELLS // sample.shape[1]]
    chosen //= _ROWS_FOR_EACH_VALUE
    rows = sample[random.integers(len(sample), size=len(chosen))]
    return _changed(rows, np.array(features, dtype=np.intp)[chosen], np.array(values)[chosen])


def _cuts(model: Model, feature: int) -> Floats:
    assert isinstance(model, Linear | Network | Trees)
    return (model.nodes if isinstance(model, Trees) else model.encoding).pieces.cuts[feature]


def _at_splits(model: Trees, sample: Rows, most: int, random: np.random.Generator) -> Rows:
    """Rows that reach a split, moved onto its threshold and onto the next float above."""
    nodes = model.nodes
    visitor = Walk(nodes, model.node_value).visitors(sample[:_MOST_VISITORS])
    splits = nodes.splits[nodes.threshold[nodes.splits] > -np.inf]
    splits = random.permutation(splits)[:most]
    threshold = nodes.threshold[splits]
    both_sides = np.concatenate([threshold, np.nextafter(threshold, np.inf)])
    return _changed(sample[np.tile(visitor[splits], 2)], np.tile(nodes.feature[splits], 2), both_sides)


def _changed(rows: Rows, features: Ints, values: Floats) -> Rows:
    rows[np.arange(len(rows)), features] = values
    return rows
