"""Reads the training sentences, locales/*/corpus*.txt, and spins their patterns into examples.

@name = this|that          a list, for use as {@name}
[how quickest]             the label and the cues of the lines below
{fastest|quickest} {way|}  one choice from each pair of braces
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import get_args

from bot.errors import KyunError, did_you_mean
from bot.languages import languages
from bot.understand.meaning import Cue, Intent

# An aside is background that asks nothing. "none" and "vague" tell "no loans" from "a few loans".
LABELS = (*get_args(Intent), "aside")
CUES = (*get_args(Cue), "none", "vague")

_CHOICE = re.compile(r"\{([^{}]*)\}")
_HEADING = re.compile(r"\[([a-z_ ]+)\]")
_FEWEST, _MOST = 6, 28  # Examples from one pattern.


@dataclass(frozen=True)
class Pattern:
    text: str
    label: str
    cues: tuple[str, ...]
    lists: Mapping[str, str]  # Its language's.

    def spin(self, random: Random) -> str:
        def choose(braces: re.Match[str]) -> str:
            choice = random.choice(braces[1].split("|"))
            if choice.startswith("@") and choice[1:] not in self.lists:
                raise KyunError(f"There is no list {choice} for the pattern {self.text!r}.")
            return f"{{{self.lists[choice[1:]]}}}" if choice.startswith("@") else choice

        text, changed = self.text, 1
        while changed:
            text, changed = _CHOICE.subn(choose, text)
        return " ".join(text.split())

    @property
    def names(self) -> tuple[str, ...]:
        return (self.label, *self.cues)

    @property
    def share(self) -> int:
        """How many examples it should give: more where it has more choices."""
        return min(_FEWEST + self.text.count("|") + self.text.count("@"), _MOST)


def corpus_files() -> list[list[Path]]:
    """Each language's files."""
    return [sorted(language.folder.glob("corpus*.txt")) for language in languages().values()]


def read_patterns(files: list[Path]) -> Iterator[Pattern]:
    lists: dict[str, str] = {}
    for file in files:
        heading: list[str] = []
        for number, row in enumerate(map(str.strip, file.read_text("utf-8").splitlines()), 1):
            if row.startswith("@"):
                name, _, choices = row[1:].partition("=")
                lists[name.strip()] = choices.strip()
            elif found := _HEADING.fullmatch(row):
                heading = found[1].split()
                for name, allowed in zip(heading, [LABELS, *[CUES] * len(heading)], strict=False):
                    if name not in allowed:
                        raise KyunError(
                            f"{file}, line {number}: {name!r} is unknown.{did_you_mean(name, allowed)}"
                        )
            elif row and not row.startswith("#"):
                if not heading or row.count("{") != row.count("}"):
                    raise KyunError(
                        f"{file}, line {number}: a line needs a [label] above it and paired braces."
                    )
                yield Pattern(row, heading[0], tuple(heading[1:]), lists)
