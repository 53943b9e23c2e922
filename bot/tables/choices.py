"""Reading a column of known categories."""

from collections.abc import Callable, Hashable

from bot.errors import KyunError, did_you_mean
from bot.tables.cells import fold, is_missing, quoted, tidy, truth
from bot.tables.figures import parse_figure
from bot.tables.kinds import Category, Choice

_LISTED = 12


def _as_number(text: str) -> Hashable:
    figure = parse_figure(text)
    return (min(figure.readings.values()), figure.suffix) if figure and not figure.is_ambiguous else None


# From the strictest likeness to the loosest.
_LIKENESSES: tuple[Callable[[str], Hashable], ...] = (tidy, fold, _as_number)


class ChoiceReader:
    def __init__(self, kind: Choice) -> None:
        self._values = list(dict.fromkeys(kind.spellings.values()))
        # "F" and "N" are no only where the categories themselves are a yes and a no.
        answers = {truth(str(value)) for value in self._values}
        likenesses = (*_LIKENESSES, truth) if answers == {True, False} else _LIKENESSES
        self._lookups: list[tuple[Callable[[str], Hashable], dict[Hashable, set[Category]]]] = []
        for likeness in likenesses:
            alike: dict[Hashable, set[Category]] = {}
            for spelling, value in kind.spellings.items():
                alike.setdefault(likeness(spelling), set()).add(value)
            alike.pop(None, None)
            self._lookups.append((likeness, alike))

    def __call__(self, text: str) -> Category | None:
        """None for a missing value. The error's message is the cause alone."""
        for likeness, alike in self._lookups:
            if len(values := alike.get(likeness(text), set())) == 1:
                return next(iter(values))
        if is_missing(text):
            return None
        names = [str(value) for value in self._values]
        listed = ", ".join(map(quoted, names[:_LISTED])) + (", …" if len(names) > _LISTED else "")
        hint = did_you_mean(tidy(text)[:100], names)
        raise KyunError(f"{quoted(text)} is not one of {listed}" + (f".{hint}" if hint else ""))
