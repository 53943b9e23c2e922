"""A product from a table of past applications. Its model only imitates the outcomes in the table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from bot.arrays import Mask
from bot.errors import KyunError, did_you_mean
from bot.making.draft import draft
from bot.making.fitting import fit
from bot.making.layout import GivenSpec, declared_features, lay_out, mentioned, spec_text, with_settings
from bot.making.measure import cut_off, default_approval_rate, measured, reference_sample
from bot.making.observe import as_frame, currency_of, holds_numbers, observe
from bot.making.outcome import outcomes
from bot.making.recognise import names_a_category
from bot.making.screening import Finding, repeats, screen
from bot.product.product import ModelCard, Product
from bot.product.read_spec import parse_toml

FEWEST_OF_EACH_OUTCOME = 5
_HELD_OUT = 0.2
_MOST_CODES = 12


@dataclass(frozen=True)
class Trained:
    product: Product
    findings: tuple[Finding, ...]
    rows_without_outcome: int
    other_outcomes: tuple[str, ...]  # The values of the target that were taken as not good.


def train(
    frame: Any,
    *,
    target: str,
    good: Any,
    family: str = "boosting",
    spec: GivenSpec | None = None,
    reads: Collection[str] | None = None,
    keep: Collection[str] = (),
    drop: Collection[str] = (),
    settings: Mapping[str, Any] | None = None,
    threshold: float | None = None,
    approval_rate: float | None = None,
) -> Trained:
    """`reads` names the features that the model may read; without it, all. `settings` go to the estimator.

    IDs, protected traits and columns that give away the target are left out, except those in `keep`.
    """
    if threshold is not None and approval_rate is not None:
        raise KyunError("Give a threshold or an approval rate, not both: each sets the other.")
    if approval_rate is not None and not 0 < approval_rate < 1:
        raise KyunError(f"An approval rate lies between 0 and 1, such as 0.7, and {approval_rate} does not.")
    currency, frame = currency_of(frame), as_frame(frame)
    has_outcome, is_good = outcomes(frame, target, good)
    others = tuple(map(str, frame[target][has_outcome & ~is_good].unique()))
    frame, is_good = frame[has_outcome].drop(columns=target), is_good[has_outcome]
    _check_outcomes(is_good, target)
    text = "" if spec is None else spec_text(spec)
    declared = declared_features(text)
    offered = _offered(frame, declared, reads, keep, drop)
    findings = tuple(
        finding
        for name in offered
        if name in frame and name not in keep
        if (finding := screen(name, frame[name], is_good, declared.get(name, {})))
    )
    twins = repeats(frame[[name for name in _kept(offered, findings) if name in frame]])
    findings += tuple(each for each in twins if each.column not in {*keep, *declared, *(reads or ())})
    read = _kept(offered, findings)
    if not read:
        reasons = "".join(f" {each.column!r} {each.reason}." for each in findings)
        raise KyunError(f"No column is left to train on.{reasons}")

    names = [*(name for name in read if name in frame), *mentioned(text, frame)]
    coded = {name: codes for name in names if (codes := _codes(name, frame[name], declared.get(name, {})))}
    observed = observe(frame, names, declared=declared, known=coded)
    layout = lay_out(
        draft(observed, derives=True) if spec is None else text, observed, reads=read, headings=list(frame)
    )
    fitted, held_out = train_test_split(
        np.arange(len(frame)), test_size=_HELD_OUT, stratify=is_good, random_state=0
    )
    model = fit(
        family, layout, layout.rows[fitted], is_good[fitted], reads=set(read), settings=settings or {}
    )

    reference = layout.rows[reference_sample(len(frame))]
    if threshold is None and approval_rate is None and "threshold" in parse_toml(text):
        threshold = layout.spec.threshold
    elif threshold is None:
        threshold = cut_off(model.probability(reference), approval_rate or default_approval_rate(is_good))
    text = (
        draft(observed, threshold=threshold, derives=True, currency=currency)
        if spec is None
        else with_settings(text, threshold=threshold)
    )
    card = ModelCard(family, len(fitted), left_out=tuple(each.column for each in findings if each.protected))
    card = measured(card, model.probability(layout.rows[held_out]), is_good[held_out], threshold)
    product = layout.product(model, card, text=text, rows=reference)
    return Trained(product, findings, int((~has_outcome).sum()), others)


def _kept(names: Collection[str], findings: Collection[Finding]) -> list[str]:
    left_out = {each.column for each in findings if each.left_out}
    return [name for name in names if name not in left_out]


def _check_outcomes(is_good: Mask, target: str) -> None:
    good, bad = int(is_good.sum()), int((~is_good).sum())
    if min(good, bad) < FEWEST_OF_EACH_OUTCOME:
        raise KyunError(
            f"{target!r} has {good:,} good outcomes and {bad:,} others. "
            f"Training needs at least {FEWEST_OF_EACH_OUTCOME} of each, and hundreds to be of use."
        )


def _offered(
    frame: Any,
    declared: Mapping[str, Mapping[str, Any]],
    reads: Collection[str] | None,
    keep: Collection[str],
    drop: Collection[str],
) -> list[str]:
    names = list(dict.fromkeys([*frame, *(name for name, table in declared.items() if "formula" in table)]))
    for name in (*(reads or ()), *keep, *drop):
        if name not in names:
            raise KyunError(f"There is no column {name!r} to train on.{did_you_mean(name, names)}")
    return [name for name in names if (reads is None or name in reads or name in keep) and name not in drop]


def _codes(name: str, series: Any, declared: Mapping[str, Any]) -> list[int]:
    """The categories of a column of 0 and 1, or of a loan's type, unless the spec treats it as a number."""
    as_number = declared.keys() & {"min", "max", "action", "formula", "special", "better", "unit"}
    if as_number or not holds_numbers(series):
        return []
    values = sorted(series.dropna().unique()[: _MOST_CODES + 1])
    is_short_list = len(values) <= _MOST_CODES and all(value % 1 == 0 for value in values)
    is_coded = values == [0, 1] or (is_short_list and names_a_category(name))
    return [int(value) for value in values] if is_coded else []
