"""Cuts a message into the clauses that the classifier is surest of, each with its label and cues."""

from dataclasses import dataclass

from bot.arrays import Floats
from bot.understand.classifier import Classifier
from bot.understand.features import features_of
from bot.understand.parsing import Parsed
from bot.understand.tokens import Gap

# What a cut must gain, in the classifier's margins, to be made.
_CUT_COST = {Gap.FAINT: 0.15, Gap.JOINED: -0.1, Gap.PAUSE: -0.15, Gap.STOP: -0.3}
_MOST_PIECES = 7  # In one clause; it keeps the work linear in the message's length.
_SURE, _RULED_OUT = (
    0.55,
    -0.6,
)  # A clause should have one label above the first, and the rest below the second.


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    label: str
    margins: dict[str, float]  # Of every label and cue.

    @property
    def margin(self) -> float:
        return self.margins[self.label]

    def holds(self, at: int) -> bool:
        return self.start <= at < self.end


def find_clauses(parsed: Parsed, classifier: Classifier) -> list[Clause]:
    line, items, labels = parsed.line, parsed.items, classifier.labels
    cuts = [at for at, token in enumerate(line) if at == 0 or (token.gap and items[at].word)] + [len(line)]
    # For each cut: the least loss of the text before it, and that reading's last clause.
    best: list[tuple[float, int, Floats | None]] = [(0.0, 0, None)]
    for last, end in enumerate(cuts[1:], 1):
        readings = []
        for first in range(max(last - _MOST_PIECES, 0), last):
            start = cuts[first]
            margins = classifier.margins(features_of(items[start:end], asked=parsed.asking is not None))
            second, top = sorted(margins[: len(labels)].tolist())[-2:]
            loss = max(_SURE - top, 0.0) + max(second - _RULED_OUT, 0.0)
            readings.append(
                (best[first][0] + loss + (_CUT_COST[line[start].gap] if first else 0), first, margins)
            )
        best.append(min(readings, key=lambda reading: reading[0]))
    clauses, last = [], len(cuts) - 1
    while (found := best[last][2]) is not None:
        first = best[last][1]
        named = dict(zip(labels + classifier.cues, found.tolist(), strict=True))
        clauses.append(Clause(cuts[first], cuts[last], labels[found[: len(labels)].argmax()], named))
        last = first
    return clauses[::-1]
