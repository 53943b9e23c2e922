"""The commonest reasons among many denials, each found exactly as its explanation would find them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from bot.arrays import Ints
from bot.attribution.shap import shap_values
from bot.desk.cases import Cases
from bot.explanation.factors import factors, leading, reasons
from bot.models.linear import Linear
from bot.models.trees import Trees
from bot.product.decision import decide

_SAMPLE = 500
_SLOW_SAMPLE = 50  # Any other model's SHAP values take thousands of scorings each.


@dataclass(frozen=True)
class Tally:
    denials: int  # Those that the model reproduces. It has no reasons for the others.
    counted: int  # Fewer than `denials` where this is a sample.
    commonest: list[tuple[str, int]]  # Each feature, with the number of cases in which it is a reason.


class Tallier:
    def __init__(self, cases: Cases) -> None:
        self._cases = cases
        self._explained = cases.states["denied"] & ~cases.states["unreproduced"]
        self._most = _SAMPLE if isinstance(cases.product.model, Linear | Trees) else _SLOW_SAMPLE
        # One order for every sample, so a filter always gives the same figures, and like ones share the work.
        self._turn = np.random.default_rng(0).permutation(len(cases))
        self._reasons = cache(self._find_reasons)

    def tally(self, selected: Ints, *, is_wanted: Callable[[], bool] = lambda: True) -> Tally | None:
        """None if it stopped being wanted on the way."""
        denials = selected[self._explained[selected]]
        sample = denials[np.argsort(self._turn[denials])[: self._most]]
        counts: Counter[str] = Counter()
        for index in sample.tolist():
            if not is_wanted():
                return None
            counts.update(self._reasons(index))
        return Tally(len(denials), len(sample), sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))

    def _find_reasons(self, index: int) -> frozenset[str]:
        product, row = self._cases.product, self._cases.applicants.rows[index]
        shap = shap_values(product, row)
        ranked = factors(product, row, shap)
        found = reasons(product, decide(product, row), ranked, leading(ranked, sign=-1, shap=shap))
        return frozenset(factor.feature for factor in found)
