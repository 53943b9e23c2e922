"""Choosing a cut-off, and measuring a model at one."""

from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_auc_score

from bot.arrays import Floats, Ints, Mask
from bot.product.product import ModelCard

MAX_REFERENCE_ROWS = 20_000
# Where nearly every outcome is good, a lender still turns the riskiest away.
_HIGHEST_DEFAULT_APPROVAL = 0.9


def default_approval_rate(good: Mask) -> float:
    return min(float(good.mean()), _HIGHEST_DEFAULT_APPROVAL)


def cut_off(probabilities: Floats, approval_rate: float) -> float:
    """The roundest cut-off that approves very nearly this share, and where it can, not everyone or no one."""
    distinct, counts = np.unique(probabilities, return_counts=True)
    if len(distinct) == 1:
        return 0.5
    approved = 1 - np.cumsum(counts)[:-1] / len(probabilities)
    best = np.abs(approved - approval_rate).argmin()
    exact = float(distinct[best : best + 2].mean())
    for digits in range(2, 10):
        share = np.mean(probabilities >= round(exact, digits))
        if 0 < share < 1 and abs(share - approved[best]) <= 0.003:
            return round(exact, digits)
    return exact


def measured(card: ModelCard, probabilities: Floats, good: Mask, threshold: float) -> ModelCard:
    passes = probabilities >= threshold
    return replace(
        card,
        held_out_rows=len(good),
        auc=round(float(roc_auc_score(good, probabilities)), 4),
        wrongly_denied=round(float(np.mean(good & ~passes)), 4),
        wrongly_approved=round(float(np.mean(~good & passes)), 4),
        measured_at=threshold,
    )


def reference_sample(rows: int) -> Ints:
    """The positions of the rows to keep as the reference: all, unless the table is large."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:MAX_REFERENCE_ROWS])
