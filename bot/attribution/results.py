"""The results of attribution. Positive always means towards approval."""

from dataclasses import dataclass
from typing import Literal

from bot.models.base import Scale


@dataclass(frozen=True)
class ShapValues:
    values: dict[str, float]
    baseline: float
    scale: Scale
    exact: bool
    standard_errors: dict[str, float] | None = None  # Only where the values were sampled.


@dataclass(frozen=True)
class LimeWeights:
    weights: dict[str, float]
    scale: Scale
    fidelity: float  # Weighted R² on samples that were not fitted.
    samples: int


@dataclass(frozen=True)
class GroupComparison:
    """Both methods' contribution, against one baseline, for a feature or a derived one with its inputs."""

    name: str
    features: tuple[str, ...]
    shap: float
    lime: float
    leading: bool
    agree: bool


@dataclass(frozen=True)
class CrossCheck:
    agree: bool
    # "signs": a leading reason points both ways. "ranks": the methods lead with different reasons.
    # "poor_fit": LIME describes the model too badly here to confirm anything.
    verdict: Literal["agree", "signs", "ranks", "poor_fit"]
    groups: tuple[GroupComparison, ...]  # Largest SHAP contribution first.
