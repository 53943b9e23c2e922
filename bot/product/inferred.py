"""Laying a feature's table in product.toml over what was inferred for it. The lender's word wins."""

from collections.abc import Collection, Mapping
from typing import Any

from bot.languages import DEFAULT_LANGUAGE
from bot.product.read_wording import PLACEHOLDERS
from bot.product.sections import Section

_AGAINST = {"higher": "down", "lower": "up"}


def completed(
    declared: Section, inferred: Mapping[str, Any], declared_roles: Collection[str | None]
) -> Section:
    table = declared.table
    untrue = _untrue_words(table, inferred)
    if inferred.get("role") in declared_roles:
        untrue.add("role")
    if "action" in table:
        untrue.add("protected")
    merged = _merged({key: value for key, value in inferred.items() if key not in untrue}, table)
    if isinstance(table.get("special"), list):
        merged["special"] = [_worded(code, inferred.get("special", ())) for code in table["special"]]
    return Section(merged, declared.path, declared.mistakes)


def _untrue_words(table: Mapping[str, Any], inferred: Mapping[str, Any]) -> set[str]:
    """The inferred words that may be false of the feature as the lender describes it."""
    label = table.get("label")
    label = label.get(DEFAULT_LANGUAGE) if isinstance(label, Mapping) else label
    relabelled = label not in (None, inferred.get("label", {}).get(DEFAULT_LANGUAGE))
    remeasured = any(
        table[key] != inferred[key] for key in ("unit", "per") if key in table and key in inferred
    )
    if relabelled or remeasured:
        return set(PLACEHOLDERS)
    action = table.get("action")
    moves_against = isinstance(action, Mapping) and action.get(_AGAINST.get(inferred.get("better", "")))
    return {"step", "caution"} if moves_against else set()


def _merged(under: Any, over: Any) -> Any:
    if isinstance(under, Mapping) and isinstance(over, Mapping):
        return {**under, **{key: _merged(under.get(key), value) for key, value in over.items()}}
    return over


def _worded(code: Any, inferred: Collection[Mapping[str, Any]]) -> Any:
    """A special code, with the inferred words for it if the lender gives none."""
    table = code if isinstance(code, Mapping) else {"value": code}
    known = next((each for each in inferred if each["value"] == table.get("value")), {})
    return table if "label" in table else {**known, **table}
