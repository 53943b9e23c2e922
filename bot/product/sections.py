"""Typed reading of a TOML document, which notes every mistake rather than stopping at the first."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from bot.errors import KyunError, did_you_mean

Default = TypeVar("Default")

_LARGEST = 1e15
_LONGEST_QUOTE = 60
_MOST_MISTAKES = 200


class SpecError(KyunError):
    """Everything that is wrong with a spec, a line for each, led by its key."""

    def __init__(self, mistakes: Iterable[str]) -> None:
        self.mistakes = tuple(dict.fromkeys(mistakes))
        count = "a mistake" if len(self.mistakes) == 1 else f"{len(self.mistakes)} mistakes"
        super().__init__("\n  ".join([f"product.toml has {count}:", *self.mistakes]))

    def __reduce__(self) -> tuple[Any, ...]:
        return SpecError, (self.mistakes,)


class Section:
    """One table. A getter gives its default where the key is absent or wrong."""

    def __init__(self, table: Mapping[str, Any], path: str = "", mistakes: list[str] | None = None) -> None:
        self.table = table
        self.path = path
        self.mistakes = [] if mistakes is None else mistakes

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def __iter__(self) -> Iterator[str]:
        return iter(self.table)

    def note(self, key: str | None, message: str) -> None:
        self.mistakes.append(f"{self.path if key is None else key_path(self.path, key)}: {message}")
        if len(self.mistakes) >= _MOST_MISTAKES:
            raise SpecError([*self.mistakes, "...: The rest was not read."])

    def only(self, keys: Iterable[str], what: str = "key") -> "Section":
        """Note each key that is not one of these."""
        allowed = list(keys)
        for key in self.table:
            if key not in allowed:
                self.note(key, f"There is no such {what}.{nearest(key, allowed)}")
        return self

    def needs(self, *keys: str) -> bool:
        absent = [key for key in keys if key not in self.table]
        for key in absent:
            self.note(key, "This key is needed.")
        return not absent

    def _get(self, key: str, kind: Any, expected: str, default: Any) -> Any:
        value = self.table.get(key)
        if value is None:
            return default
        if isinstance(value, kind) and (kind is bool or not isinstance(value, bool)):
            return value
        self.note(key, f"Expected {expected}, not {repr(value)[:_LONGEST_QUOTE]}.")
        return default

    def flag(self, key: str) -> bool:
        return self._get(key, bool, "true or false", False)

    def string(self, key: str) -> str | None:
        return self._get(key, str, "text in quotes", None)

    def number(
        self, key: str, default: Default, *, least: float = -_LARGEST, most: float = _LARGEST
    ) -> float | Default:
        value = self._get(key, int | float, "a number", None)
        if value is None:
            return default
        if not least <= value <= most:
            self.note(
                key, f"Expected a number from {least:g} to {most:g}, not {str(value)[:_LONGEST_QUOTE]}."
            )
            return default
        return float(value)

    def positive(self, key: str, default: float) -> float:
        value = self.number(key, default)
        if value <= 0 or math.isinf(1 / value):
            self.note(key, f"Expected a number above 0, not {value:g}.")
            return default
        return value

    def choice(self, key: str, options: Iterable[str], default: Any = None) -> Any:
        value, allowed = self.string(key), list(options)
        if value is not None and value not in allowed:
            self.note(key, f"There is no {value!r}.{nearest(value, allowed)}")
        return value if value in allowed else default

    def values(self, key: str) -> list[Any]:
        return list(self._get(key, list | tuple, "a list in [brackets]", ()))

    def section(self, key: str) -> "Section":
        return Section(self._get(key, Mapping, "a table", {}), key_path(self.path, key), self.mistakes)

    def sections(self, key: str, *, shorthand: str | None = None) -> list["Section"]:
        """A list of tables. With `shorthand`, a bare value stands for a table of that one key."""
        found = []
        for position, item in enumerate(self.values(key), start=1):
            path = f"{key_path(self.path, key)}[{position}]"
            if isinstance(item, Mapping):
                found.append(Section(item, path, self.mistakes))
            elif shorthand:
                found.append(Section({shorthand: item}, path, self.mistakes))
            else:
                Section({}, path, self.mistakes).note(
                    None, f"Expected a table, not {repr(item)[:_LONGEST_QUOTE]}."
                )
        return found


def key_path(parent: str, key: str) -> str:
    written = key if re.fullmatch(r"[\w-]+", key) else repr(key)
    return f"{parent}.{written}" if parent else written


def nearest(given: str, allowed: list[str], *, always_list: bool = False) -> str:
    """The nearest valid spelling or, failing that, the choices."""
    shown = ", ".join(each if each.isprintable() else repr(each) for each in allowed[:25]) + (
        ", ..." if len(allowed) > 25 else ""
    )
    hint = did_you_mean(given[:100], allowed)
    return f"{hint} Choose from: {shown}." if allowed and (always_list or not hint) else hint
