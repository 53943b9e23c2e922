"""Reading a table of past applications in the way that a spec, or a fitted model, expects it."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from bot.compiler.survey import Survey
from bot.making.layout import declared_features, mentioned
from bot.tables.cells import fold, truth
from bot.tables.frame import read_frame
from bot.tables.kinds import Choice, Kind, Number

_OF_A_NUMBER = {"min", "max", "special", "unit", "better"}


def read_table(path: Path, spec: str, model: Survey | None = None, *, is_used: Callable[[str], bool]) -> Any:
    """Headings take the spelling that the spec or the model has for them.

    A bad cell matters only under a heading that `is_used`, or that the spec needs.
    """
    declared = declared_features(spec)
    kinds: dict[str, Kind] = {
        name: _number(table) for name, table in declared.items() if table.keys() & _OF_A_NUMBER
    }
    names = model.names if model and model.names else ()
    if model and names:
        kinds |= {names[position]: Choice.of(values) for position, values in model.categories.items()}
    frame = read_frame(
        path, kinds=kinds, is_needed=lambda name: is_used(name) or bool(mentioned(spec, [name]))
    )
    frame = frame.rename(columns={heading(name, frame): name for name in (*declared, *names)})
    if model:
        for position, name in enumerate(names or list(frame)):
            if name in frame and position in model.read and position not in model.categories:
                frame[name] = _as_flag(frame[name], takes_numbers=model.is_whole)
    return frame


def _as_flag(series: Any, *, takes_numbers: bool) -> Any:
    """Yes and no as true and false. A model that may have been fitted on the words themselves keeps them."""
    words = series.dropna().unique() if series.dtype == object else ()
    answers = {word: truth(word) for word in words}
    is_flag = answers and None not in answers.values()
    if is_flag and (takes_numbers or {fold(word) for word in words} <= {"true", "false"}):
        return series.map(answers)
    return series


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
