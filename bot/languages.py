"""The languages on offer: each is a folder under locales/ with a language.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from bot.errors import KyunError, did_you_mean

DEFAULT_LANGUAGE = "en"


def package_folder(name: str) -> Path:
    """Where `templates` or `locales` was installed."""
    return Path(import_module(f"bot.{name}").__path__[0])


@dataclass(frozen=True)
class Language:
    code: str  # What --lang and product.toml call it.
    name: str
    locale: str  # Babel's identifier, and the folder's name.
    chat: bool = True  # False for a script that terminals do not shape: it is for letters alone.

    @property
    def folder(self) -> Path:
        return package_folder("locales") / self.locale


@cache
def languages() -> dict[str, Language]:
    found = (
        Language(locale=file.parent.name, **tomllib.loads(file.read_text("utf-8")))
        for file in sorted(package_folder("locales").glob("*/language.toml"))
    )
    return {language.code: language for language in found}


def language(code: str) -> Language:
    if code not in languages():
        known = ", ".join(languages())
        raise KyunError(
            f"There is no language {code!r}; choose from {known}.{did_you_mean(code, languages())}"
        )
    return languages()[code]
