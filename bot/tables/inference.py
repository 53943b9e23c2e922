"""What a column holds, where nobody has said."""

import re
from collections.abc import Collection

import numpy as np

from bot.tables.cells import fold, is_missing, is_never_a_category, tidy, truth
from bot.tables.columns import Column
from bot.tables.figures import parse_figure
from bot.tables.records import HEAD

_CODE = re.compile(r"0\d+|\d{16,}")  # Leading zeros, or more digits than a float holds.
_FIGURES_FOR_EACH_SLIP = 4
_BAND = re.compile(r"[<>≤≥]=? ?\d.*|\d+%? ?(-|–|to) ?<?\d+%?( ?[a-z]+)?")  # "< 1 year", "50%-60%"
_MOST_BANDS = 30
_ROWS_FOR_EACH_SLIP = 50


def holds_numbers(column: Column) -> bool:
    """A few words among many figures are slips, to be reported. They do not make a column of categories.

    A band such as "< 1 year" does, in a short list of values.
    """
    counted = zip(column.cells[:HEAD], np.bincount(column.codes).tolist(), strict=False)
    rows = {tidy(cell): count for cell, count in counted if cell and not is_missing(cell)}
    texts = list(rows)
    if any(map(_CODE.fullmatch, texts)):
        return False
    if len(texts) <= _MOST_BANDS and any(map(_BAND.fullmatch, texts)):
        return False
    slips = [text for text in texts if parse_figure(text) is None]
    if not texts:
        return all(is_never_a_category(cell or "") for cell in column.cells)
    # A column with few different figures, such as terms of 36 and 60, has its rows to go by.
    are_strays = all(rows[text] == 1 for text in slips) and sum(rows.values()) >= _ROWS_FOR_EACH_SLIP * len(
        slips
    )
    return are_strays or len(texts) - len(slips) >= _FIGURES_FOR_EACH_SLIP * len(slips)


def categories(column: Column, missing: Collection[str]) -> list[str | None]:
    """Each distinct cell in the column's commonest spelling of it, so that "MALE" is "Male".

    "NA" and "None" are categories, unless `missing` says that this file writes a missing number so.
    """
    texts = [tidy(cell or "") for cell in column.cells]
    if len(texts) > HEAD:  # Names or notes.
        return [text or None for text in texts]
    present = [text for text in texts if text not in missing and not is_never_a_category(text)]
    answers = {truth(text) for text in present}
    likeness = truth if answers == {True, False} else fold
    commonest: dict[object, str] = {}
    for code in np.argsort(-np.bincount(column.codes), kind="stable"):
        commonest.setdefault(likeness(texts[code]), texts[code])
    spellings = {text: commonest[likeness(text)] for text in present}
    return [spellings.get(text) for text in texts]
