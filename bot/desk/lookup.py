"""Finding cases by ID or name, as it is being typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from bot.arrays import Ints, Mask

_BETWEEN = "\0"  # All the cells are folded as one text, which is many times quicker than one by one.
_IGNORED = re.compile(r"[\u0300-\u036f\u200b-\u200f'’]")  # Accents, marks of no width, apostrophes.
_SEPARATORS = re.compile(r"[\s\-_/.#]")
_LEADING_ZEROS = re.compile(r"0(?<![0-9]0)0*(?=[0-9])")


def _folded(cells: Iterable[str | None]) -> str:
    text = _BETWEEN.join((cell or "").replace(_BETWEEN, "") for cell in cells)
    return (
        text.casefold()
        if text.isascii()
        else _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    )


def _id_keys(ids: Iterable[str | None]) -> tuple[list[str], list[str]]:
    """Each ID without case or separators, and also without the zeros that a spreadsheet drops."""
    text = _folded(ids)
    whole, short = (_SEPARATORS.sub("", form) for form in (text, _LEADING_ZEROS.sub("", text)))
    return whole.split(_BETWEEN), short.split(_BETWEEN)


class Lookup:
    def __init__(self, ids: Sequence[str | None], names: Sequence[str | None]) -> None:
        self._written = ids
        self._ids, self._short_ids = _id_keys(ids)
        self._names = _folded(names).split(_BETWEEN)

    def find(self, text: str) -> Ints:
        """The cases that match, the surest first, and otherwise in the file's order."""
        [id], [short_id] = _id_keys([text])
        words = _folded([text]).split()
        by_name = set(self._named(words))
        by_id = {at for at, key in enumerate(self._ids) if id in key} if id else set()
        same_id = set(self._places(short_id)) if id else set()
        starts = [f" {word}" for word in words]
        surest_first = (
            {at for at in same_id if self._written[at] == text.strip()},
            {at for at in same_id if self._ids[at] == id},
            same_id,
            {at for at in by_name if self._names[at].split() == words},
            {at for at in by_name if all(map(f" {self._names[at]}".__contains__, starts))},
            by_name | by_id,
        )
        ranks = np.full(len(self._written), len(surest_first))
        for rank, found in reversed(list(enumerate(surest_first))):
            ranks[list(found)] = rank
        return np.argsort(ranks, kind="stable")[: np.count_nonzero(ranks < len(surest_first))]

    def matches(self, text: str) -> Mask:
        found = np.zeros(len(self._written), dtype=bool)
        found[self.find(text)] = True
        return found

    def _places(self, short_id: str) -> list[int]:
        return [at for at, key in enumerate(self._short_ids) if key == short_id]

    def _named(self, words: Sequence[str]) -> Iterable[int]:
        """Every word is somewhere in the name, in any order."""
        found: Sequence[int] = range(len(self._written)) if words else ()
        for word in dict.fromkeys(words):
            found = [at for at in found if word in self._names[at]]
        return found
