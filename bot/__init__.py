"""Kyun: why a loan was denied, and what to change. docs/python.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bot.api import (
        KyunError,
        decide,
        explain,
        find_plans,
        from_estimator,
        lime_weights,
        load,
        save,
        shap_table,
        shap_values,
    )

__all__ = [
    "KyunError",
    "decide",
    "explain",
    "find_plans",
    "from_estimator",
    "lime_weights",
    "load",
    "save",
    "shap_table",
    "shap_values",
]


def __getattr__(name: str) -> Any:
    # Late, so that the chat paints before the engine is imported.
    if name not in __all__:
        raise AttributeError(f"module 'bot' has no attribute {name!r}")
    globals()[name] = getattr(import_module("bot.api"), name)
    return globals()[name]
