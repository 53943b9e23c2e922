"""Which of a model's classes, or of a column's values, is the good outcome."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from bot.arrays import Mask
from bot.errors import KyunError, did_you_mean
from bot.making.knowledge import lending, plain_words
from bot.making.observe import plain
from bot.product.sections import nearest
from bot.tables.cells import truth

_MOST_OUTCOMES = 20


def good_class(classes: Sequence[Any], good: Any) -> Any:
    """The class that `good` names, by value or by position. Without it, only an obvious one."""
    listed = " and ".join(repr(plain(each)) for each in classes)
    if good is None:
        meanings = [_meaning(each) for each in classes]
        if sorted(meanings) != ["bad", "good"]:
            raise KyunError(
                f"The model's classes are {listed}. Say which is the good outcome, the one that is approved, "
                "with --good (good= in Python)."
            )
        return classes[meanings.index("good")]
    is_position = str(good) in ("0", "1") and all(
        isinstance(each, str) and not each.isdigit() for each in classes
    )
    if named := [classes[int(good)]] if is_position else _named(classes, good):
        return named[0]
    hint = did_you_mean(str(good), map(str, classes))
    raise KyunError(f"The model has no class {good!r}; its classes are {listed}.{hint}")


def outcomes(frame: Any, target: str, good: Any) -> tuple[Mask, Mask]:
    """Which rows have an outcome, and which of all the rows have the good one."""
    if target not in frame:
        raise KyunError(f"The table has no column {target!r}.{nearest(target, list(frame))}")
    positions, values = pd.factorize(frame[target])
    if len(values) > _MOST_OUTCOMES:
        raise KyunError(
            f"{target!r} has {len(values):,} different values, so it is not a column of outcomes."
        )
    named = _named(list(values), good)
    if not named:
        hint = nearest(str(good), [str(plain(each)) for each in values], always_list=True)
        raise KyunError(f"No row has {good!r} in the column {target!r}.{hint}")
    return positions >= 0, np.array([*(value in named for value in values), False])[positions]


def _named(values: Sequence[Any], good: Any) -> list[Any]:
    """The values that `good` stands for: a command line gives only text."""
    wanted = str(plain(good)).strip().casefold()
    alike = [each for each in values if str(plain(each)).strip().casefold() == wanted]
    if len(values) == 2 and good in alike:
        return [each for each in alike if each == good]
    return alike or [
        each for each in values if truth(wanted) is not None and truth(str(plain(each))) == truth(wanted)
    ]


def _meaning(label: Any) -> str:
    said = set(plain_words(str(label)))
    meanings = [meaning for meaning, words in lending()["outcomes"].items() if said & set(words.split())]
    return meanings[0] if len(meanings) == 1 and not said & {"no", "not", "non"} else ""
