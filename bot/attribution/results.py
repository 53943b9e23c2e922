"""The results of attribution. Positive always means towards approval."""

from dataclasses import dataclass, field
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
class Line:
    """What LIME's fit credits to a feature against the baseline: weight times distance, plus remainder."""

    distance: float
    remainder: float  # For the baseline's missing values, and less whatever lies beyond the window.
    window: tuple[float, float] | None  # For a quantity, the range that the fit speaks for.


@dataclass(frozen=True)
class LimeWeights:
    weights: dict[str, float]  # For every input. A derived feature has none: it follows its inputs.
    scale: Scale
    fidelity: float  # Weighted R² on samples that were not fitted.
    samples: int
    lines: dict[str, Line] = field(default_factory=dict, repr=False)  # For the cross-check.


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


@dataclass(frozen=True)
class Interaction:
    """How much of one feature's effect, for this applicant, depends on their value of another."""

    feature: str  # The other feature.
    size: float  # On the model's scale. Positive: the other's value makes the first count more in favour.
    notable: bool  # False where it is too small to speak of.
