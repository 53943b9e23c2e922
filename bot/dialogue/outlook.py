"""What an answer that the person does not know could do to the decision."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from bot.arrays import Floats, Rows
from bot.dialogue.figures import partial_row
from bot.product.decision import approves, breaks
from bot.product.features import Applicant, Feature, Value
from bot.product.product import Product
from bot.product.spec import Rule
from bot.product.values import decode_value, is_quantity
from bot.recourse.grid import multiples

_FEWEST_STEPS = 60
_DECADES = 4
_COMBINATIONS = 1500


@dataclass(frozen=True)
class Outlook:
    unknown: tuple[str, ...]
    approved: bool | None  # None: it depends on the unknown answers.
    failed_rules: tuple[Rule, ...]  # Those that fail whatever the answers are.
    blank_will_do: bool  # Leaving them blank gives the same decision, and breaks no rule.
    # With one unknown answer: the numbers tried, the stretches of them that are approved (None for an
    # end that is the range's own), and each category or special code with whether it is approved.
    tried: tuple[Value, Value] | None = None
    stretches: tuple[tuple[Value, Value], ...] = ()
    levels: tuple[tuple[Value, bool], ...] = ()


def outlook(product: Product, known: Applicant) -> Outlook:
    schema = product.schema
    unknown = tuple(feature.name for feature in schema.inputs if feature.name not in known)
    rows = variations(product, known, unknown)
    passes = approves(product, rows)
    approved = bool(passes.all()) if passes.all() or not passes.any() else None
    columns = schema.columns(rows)
    settled = [rule for rule in product.spec.rules if schema.sources(rule.feature) <= known.keys()]
    failed = tuple(rule for rule in settled if breaks(rule, schema, columns).all())
    blank_will_do = (
        _takes_blanks(product, unknown)
        and approved == approves(product, partial_row(schema, known)[np.newaxis]).item()
    )
    if len(unknown) > 1:
        return Outlook(unknown, approved, failed, blank_will_do)
    feature, numbers = schema[unknown[0]], columns[unknown[0]]
    is_number = is_quantity(feature, numbers) & (not feature.is_category)
    results = [(decode_value(feature, number), bool(ok)) for number, ok in zip(numbers, passes, strict=True)]
    line = [result for result, keep in zip(results, is_number, strict=True) if keep]
    levels = tuple(result for result, keep in zip(results, is_number, strict=True) if not keep)
    tried = (line[0][0], line[-1][0]) if line else None
    return Outlook(unknown, approved, failed, blank_will_do, tried, _stretches(line), levels)


def variations(product: Product, known: Applicant, varied: tuple[str, ...]) -> Rows:
    """The applicant at every candidate value of one field, or at many combinations of several."""
    schema = product.schema
    count = _COMBINATIONS if len(varied) > 1 else len(_candidates(schema[varied[0]]))
    rows = np.tile(partial_row(schema, known), (count, 1))
    random = np.random.default_rng(0) if len(varied) > 1 else None
    for name in varied:
        values = _candidates(schema[name])
        if random:
            # Most draws land near an end of the range, where a decision is likeliest to change.
            values = values[np.rint(random.beta(0.3, 0.3, count) * (len(values) - 1)).astype(np.intp)]
        rows[:, schema.index(name)] = values
    needed = [schema.index(each.name) for each in schema.derived if not each.takes_missing]
    return rows[~np.isnan(schema.derive(rows)[:, needed]).any(axis=1)]


def _candidates(feature: Feature) -> Floats:
    """Round numbers across the range, finer where they are small, then the special codes."""
    if feature.is_category:
        return np.arange(float(len(feature.categories)))
    low, high = feature.low, feature.high
    coarsest = math.floor(math.log10((high - low) / _FEWEST_STEPS)) if high > low else 0
    steps = [float(f"1e{coarsest - decade}") for decade in range(_DECADES)]
    steps = [max(step, 1.0) for step in steps] if feature.whole else steps
    finer = [multiples(max(low, -100 * step), min(high, 100 * step), step) for step in steps[1:]]
    numbers = np.unique(np.concatenate([[low, high], multiples(low, high, steps[0]), *finer]))
    codes = [float(code.value) for code in feature.special]
    return np.concatenate([numbers[is_quantity(feature, numbers)], codes])


def _takes_blanks(product: Product, unknown: tuple[str, ...]) -> bool:
    schema = product.schema
    touched = {each.name for each in schema if not schema.sources(each.name).isdisjoint(unknown)}
    ruled = {
        name
        for rule in product.spec.rules
        for name in (rule.feature, *(rule.when.names if rule.when else ()))
    }
    return touched.isdisjoint(ruled) and all(schema[name].takes_missing for name in touched)


def _stretches(line: list[tuple[Value, bool]]) -> tuple[tuple[Value, Value], ...]:
    runs = [[value for value, _ in run] for approved, run in groupby(line, lambda each: each[1]) if approved]
    return tuple(
        (None if run[0] == line[0][0] else run[0], None if run[-1] == line[-1][0] else run[-1])
        for run in runs
    )
