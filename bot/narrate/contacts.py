"""Helplines, websites and deadlines, from one dated file that a lender can amend."""

import tomllib
from collections.abc import Mapping
from typing import Any

from bot.errors import KyunError, did_you_mean
from bot.languages import package_folder

CONTACTS = "locales/contacts.toml"


def read_contacts(overrides: Mapping[str, str]) -> dict[str, Any]:
    shipped = tomllib.loads((package_folder("locales") / "contacts.toml").read_text("utf-8"))
    try:
        return _amended(shipped, tomllib.loads(overrides.get(CONTACTS, "")), within="")
    except tomllib.TOMLDecodeError as error:
        raise KyunError(f"{CONTACTS} is not valid TOML: {error}") from error


def _amended(shipped: dict[str, Any], own: dict[str, Any], *, within: str) -> dict[str, Any]:
    merged = dict(shipped)
    for key, value in own.items():
        if key not in shipped:
            raise KyunError(f"{CONTACTS} has an unknown key, {within}{key}.{did_you_mean(key, shipped)}")
        if type(value) is not type(shipped[key]):
            raise KyunError(f"{CONTACTS}: {within}{key} must be written like {shipped[key]!r}.")
        merged[key] = _amended(shipped[key], value, within=f"{key}.") if isinstance(value, dict) else value
    return merged
