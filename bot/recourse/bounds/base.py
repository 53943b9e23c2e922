"""What a search asks of a bound."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bot.arrays import Floats, Mask, Row

# Which way a bound faces: 1 for the most that the output can be, and -1 for the least.
Side = Literal[1, -1]


@dataclass(frozen=True)
class Region:
    """The box that holds every box that will be asked about. NaN means that anything is possible."""

    row: Row
    free: Mask  # The columns that vary. The others hold the row's values.
    low: Row
    high: Row


class Bound(ABC):
    # The work of bounding one box, where one unit is about a microsecond.
    work: float = 0.1
    is_informative: bool = True  # False: it rules nothing out, so every candidate must be scored.

    @abstractmethod
    def over(self, low: Floats, high: Floats) -> Floats:
        """The limit for each box, from columns by boxes. NaN is no limit.

        `low is high` for single applicants.
        """


class NoBound(Bound):
    """For a model whose insides are unknown."""

    is_informative = False

    def over(self, low: Floats, high: Floats) -> Floats:
        return np.full(low.shape[1], np.nan)
