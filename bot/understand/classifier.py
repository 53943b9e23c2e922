"""The compiled linear classifier: a margin for each intent and each cue, from a clause's features."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.arrays import Floats
from bot.languages import package_folder
from bot.understand.features import Features

WEIGHT_STEP = 1 / 32  # Weights are stored as whole multiples of this, a byte each.


@dataclass(frozen=True)
class Classifier:
    labels: tuple[str, ...]  # A clause has exactly one.
    cues: tuple[str, ...]  # It may have any.
    hashes: NDArray[np.uint32]  # Sorted.
    # Most weights are 0, so only the others are kept: feature i has those from starts[i] to starts[i + 1].
    starts: NDArray[np.int32]
    columns: NDArray[np.uint8]  # Each weight's place among the labels and then the cues.
    weights: NDArray[np.int8]
    intercepts: Floats
    vocabulary: tuple[str, ...]  # The words of the corpus, commonest first.
    source: str  # A digest of what it was trained on.

    def margins(self, features: Features) -> Floats:
        """About 1 or more where a label surely holds, and -1 or less where it surely does not."""
        hashes = np.fromiter(features, np.uint32, len(features))
        values = np.fromiter(features.values(), np.float32, len(features))
        rows = self.hashes.searchsorted(hashes) % len(self.hashes)
        ends = self.starts[rows + 1]
        counts = (ends - self.starts[rows]) * (self.hashes[rows] == hashes)
        places = (ends - counts.cumsum()).repeat(counts)
        places += np.arange(len(places))
        terms = values.repeat(counts) * self.weights[places]
        sums = np.bincount(self.columns[places], terms, len(self.intercepts))
        margins: Floats = sums * (WEIGHT_STEP / np.sqrt(values @ values)) + self.intercepts
        return margins

    def save(self, path: Path) -> None:
        words = {"labels": self.labels, "cues": self.cues, "vocabulary": self.vocabulary}
        about = json.dumps({**words, "source": self.source}).encode()
        np.savez_compressed(
            path,
            about=np.frombuffer(about, np.uint8),
            hashes=self.hashes,
            starts=self.starts,
            columns=self.columns,
            weights=self.weights,
            intercepts=self.intercepts,
        )


def compiled_path() -> Path:
    return package_folder("locales") / "intents.npz"


@cache
def classifier() -> Classifier:
    with np.load(compiled_path()) as stored:
        about = json.loads(stored["about"].tobytes())
        return Classifier(
            tuple(about["labels"]),
            tuple(about["cues"]),
            stored["hashes"],
            stored["starts"],
            stored["columns"],
            stored["weights"],
            stored["intercepts"],
            tuple(about["vocabulary"]),
            about["source"],
        )
