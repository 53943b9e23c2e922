"""Phrases by key: the .po files of a language's folder, under those of the lender."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from gettext import c2py
from io import StringIO

from babel.messages.pofile import PoFileError, read_po

from bot.errors import KyunError
from bot.languages import Language

_PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)\}")


def placeholders(text: str) -> set[str]:
    return {name.lower() for name in _PLACEHOLDER.findall(text)}


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def fill(text: str, values: Mapping[str, str]) -> str:
    """Put values in their placeholders, which are not searched again. `{Label}` capitalises `label`."""

    def value(match: re.Match[str]) -> str:
        name = match[1]
        if name.lower() not in values:
            raise KyunError(f"The phrase {text!r} has {match[0]}, but is given only {sorted(values)}.")
        return values[name] if name in values else capitalised(values[name.lower()])

    return _PLACEHOLDER.sub(value, text)


@dataclass(frozen=True)
class Phrase:
    forms: tuple[str, ...]  # One, or one for each plural form.
    choose: Callable[[int], int]
    fuzzy: bool

    @property
    def usable(self) -> bool:
        return all(self.forms) and not self.fuzzy

    @property
    def placeholders(self) -> set[str]:
        return placeholders(" ".join(self.forms))

    def form(self, count: float | None) -> str:
        # Gettext counts whole things only. A fraction takes the last form, as in "1.5 months".
        if len(self.forms) == 1 or count is None or count % 1:
            return self.forms[-1]
        return self.forms[min(self.choose(abs(int(count))), len(self.forms) - 1)]


@dataclass(frozen=True)
class PoFile:
    path: str  # As in a product folder: locales/en_IN/narrative.po
    text: str

    @cached_property
    def phrases(self) -> dict[str, Phrase]:
        try:
            messages = read_po(StringIO(self.text), ignore_obsolete=True, abort_invalid=True)
            choose = _plural_rule(messages.plural_expr)
        except (PoFileError, ValueError, LookupError) as error:
            raise KyunError(f"{self.path} is not a valid catalogue: {error}") from error
        return {
            _as_tuple(message.id)[0]: Phrase(_as_tuple(message.string or ""), choose, message.fuzzy)
            for message in messages
            if message.id
        }


_plural_rule = lru_cache(c2py)


def _as_tuple(text: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


@lru_cache
def shipped_files(language: Language) -> tuple[PoFile, ...]:
    return tuple(
        PoFile(f"locales/{language.locale}/{file.name}", file.read_text("utf-8"))
        for file in sorted(language.folder.glob("*.po"))
    )


def own_files(overrides: Mapping[str, str], language: Language) -> tuple[PoFile, ...]:
    return tuple(
        PoFile(path, text)
        for path, text in sorted(overrides.items())
        if path.startswith(f"locales/{language.locale}/") and path.endswith(".po")
    )


class Catalogue:
    """Looks through files in order, and parses one only when it mentions a key that is asked for."""

    def __init__(self, files: tuple[PoFile, ...]) -> None:
        self.files = files
        self._found: dict[str, Phrase | None] = {}

    def get(self, key: str) -> Phrase | None:
        if key not in self._found:
            candidates = (file.phrases.get(key) for file in self.files if f'"{key}"' in file.text)
            self._found[key] = next((phrase for phrase in candidates if phrase and phrase.usable), None)
        return self._found[key]

    def keys(self) -> set[str]:
        return {key for file in self.files for key in file.phrases}
