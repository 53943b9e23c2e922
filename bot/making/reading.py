"""Reading a table of past applications in the way that a spec, or a fitted model, expects it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from bot.compiler.survey import Survey
from bot.making.layout import declared_features
from bot.tables.cells import fold
from bot.tables.frame import read_frame
from bot.tables.kinds import Choice, Kind, Number

_OF_A_NUMBER = {"min", "max", "special", "unit", "better"}


def read_table(path: Path, spec: str, model: Survey | None = None) -> Any:
    """Headings take the spelling that the spec or the model has for them."""
    declared = declared_features(spec)
    kinds: dict[str, Kind] = {
        name: _number(table) for name, table in declared.items() if table.keys() & _OF_A_NUMBER
    }
    names = model.names if model and model.names else ()
    if model and names:
        kinds |= {names[position]: Choice.of(values) for position, values in model.categories.items()}
    frame = read_frame(path, kinds=kinds)
    return frame.rename(columns={heading(name, frame): name for name in (*declared, *names)})


def heading(name: str, headings: Iterable[str]) -> str:
    """The one heading that `name` is, in any case and spacing. Otherwise `name` itself."""
    alike = [each for each in headings if fold(each) == fold(name)]
    return alike[0] if len(alike) == 1 else name


def _number(table: Mapping[str, Any]) -> Number:
    codes = table.get("special")
    names = {
        code["name"]: code["value"]
        for code in (codes if isinstance(codes, list) else ())
        if isinstance(code, Mapping)
        and isinstance(code.get("name"), str)
        and isinstance(code.get("value"), int | float)
    }
    return Number(percent="fraction" if table.get("unit") == "ratio" else "whole", names=names)
