"""Cuts a message into the clauses that the classifier is surest of, each with its label and cues."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter

from bot.understand.classifier import Classifier
from bot.understand.features import features_of
from bot.understand.lexicon import lexicon
from bot.understand.parsing import Parsed
from bot.understand.tokens import Gap

# What a cut must gain, in the classifier's margins, to be made.
_CUT_COST = {Gap.FAINT: 0.75, Gap.JOINED: 0.25, Gap.PAUSE: 0.1, Gap.STOP: -0.1}
_TWO_REQUESTS = 0.7  # What it gains by parting two different requests, each of them plain.
_FRAGMENTS = (
    "provide",
    "aside",
    "social",
    "out_of_scope",
    "yes",
    "no",
)  # Half a sentence can pass for these.
# A clause should have one label above the first margin, and the rest below the second.
_SURE, _RULED_OUT = 0.7, -0.8
_PLAIN = 0.15
_MOST_PIECES = 7  # In one clause; it keeps the work linear in the message's length.


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    label: str
    margins: dict[str, float]  # Of every label and cue.

    @property
    def margin(self) -> float:
        return self.margins[self.label]

    def relabelled(self, label: str) -> "Clause":
        """The same clause under another label, and as sure of it."""
        return Clause(self.start, self.end, label, self.margins | {label: self.margin})

    def best_of(self, labels: Iterable[str]) -> str:
        return max(labels, key=self.margins.__getitem__)

    def holds(self, at: int) -> bool:
        return self.start <= at < self.end


def find_clauses(parsed: Parsed, classifier: Classifier) -> list[Clause]:
    line = parsed.line
    if command := lexicon().commands.get(tuple(line.words())):
        margins = dict.fromkeys(classifier.labels + classifier.cues, -1.0) | dict.fromkeys(
            command.split(), 9.0
        )
        return [Clause(0, len(line), command.split()[0], margins)]
    cuts = [at for at, token in enumerate(line) if at == 0 or (token.gap and parsed.items[at].word)]
    # For the text before each cut, the readings that end in each possible clause, with their losses.
    readings: dict[int, list[tuple[float, list[Clause]]]] = {}
    for count, end in enumerate([*cuts[1:], len(line)], 1):
        readings[end] = []
        for start in cuts[max(count - _MOST_PIECES, 0) : count]:
            clause, loss = _classified(parsed, classifier, start, end)
            before = [
                (total + _cut_cost(line[start].gap, clauses[-1], clause), clauses)
                for total, clauses in readings.get(start, ())
            ]
            total, clauses = min(before, key=itemgetter(0), default=(0.0, []))
            readings[end].append((total + loss, [*clauses, clause]))
    return min(readings[len(line)], key=itemgetter(0))[1]


def _classified(parsed: Parsed, classifier: Classifier, start: int, end: int) -> tuple[Clause, float]:
    features = features_of(parsed.items[start:end], asked=parsed.asking is not None)
    margins = dict(
        zip(classifier.labels + classifier.cues, classifier.margins(features).tolist(), strict=True)
    )
    second, top = sorted(classifier.labels, key=margins.__getitem__)[-2:]
    loss = max(_SURE - margins[top], 0.0) + max(margins[second] - _RULED_OUT, 0.0)
    line = parsed.line  # A sentence that opens with "if" is never part of the one before.
    loss += any(line[at].gap == Gap.STOP and line.marked(at, "if") for at in range(start + 1, end))
    return Clause(start, end, top, margins), loss


def _cut_cost(gap: Gap, first: Clause, second: Clause) -> float:
    plain = first.label != second.label and min(first.margin, second.margin) > _PLAIN
    answered = (
        first.label == "provide" and second.label not in ("what_if", "limit", "effect") and gap >= Gap.JOINED
    )
    requests = (answered or first.label not in _FRAGMENTS) and second.label not in _FRAGMENTS
    return _CUT_COST[gap] - _TWO_REQUESTS * (plain and requests)
