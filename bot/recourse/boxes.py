"""Boxes of candidates: for each of a few runs, a span of positions along it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.arrays import Ints, Mask


@dataclass(frozen=True, slots=True)
class Boxes:
    """Slots by boxes. Where `far is near`, every box is a single candidate."""

    runs: Ints
    near: Ints
    far: Ints

    def __len__(self) -> int:
        return self.runs.shape[1]

    def __getitem__(self, which: Ints | Mask) -> "Boxes":
        which = np.flatnonzero(which) if which.dtype == bool else which
        near = self.near.take(which, axis=1)
        return Boxes(
            self.runs.take(which, axis=1),
            near,
            near if self.far is self.near else self.far.take(which, axis=1),
        )

    @property
    def sides(self) -> Ints:
        return self.far - self.near + 1

    def nearest(self) -> "Boxes":
        return Boxes(self.runs, self.near, self.near)

    def furthest(self) -> "Boxes":
        return Boxes(self.runs, self.far, self.far)

    def divided(self, parts: Ints) -> "Boxes":
        """Each box cut into `parts` nearly equal spans along each of its slots."""
        counts = parts.prod(axis=0)
        child = np.arange(counts.sum()) - (np.cumsum(counts) - counts).repeat(counts)
        sides = self.sides
        whole = bool((parts == sides).all())
        parts, place = parts.repeat(counts, axis=1), np.empty((len(parts), len(child)), dtype=np.intp)
        for slot in range(len(parts) - 1):
            child, place[slot] = np.divmod(child, parts[slot])
        place[-1] = child
        runs, start = self.runs.repeat(counts, axis=1), self.near.repeat(counts, axis=1)
        if whole:
            start += place
            return Boxes(runs, start, start)
        sides = sides.repeat(counts, axis=1)
        return Boxes(runs, start + sides * place // parts, start + sides * (place + 1) // parts - 1)


def joined(all_boxes: Sequence[Boxes]) -> Boxes:
    fields = zip(*((boxes.runs, boxes.near, boxes.far) for boxes in all_boxes), strict=True)
    return Boxes(*(np.concatenate(field, axis=1) for field in fields))
