"""JSON: one object, an array of them, or one on each line. All are streamed."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any, NamedTuple

from bot.errors import KyunError
from bot.tables.cells import Cell, fold, number_cell, quoted, tidy
from bot.tables.records import HEAD, MAX_COLUMNS, MAX_LINE, Record, Sheet
from bot.tables.text import lines

STARTS_JSON = re.compile(r"\s*(\{|\[\s*[{\[\]])")
_OBJECT_ON_A_LINE = re.compile(r"\A\s*\{.*(\}[ \t\r]*\n|\n\s*\{)")
_BETWEEN_OBJECTS = re.compile(r"[\s,]*")


class _Broken(NamedTuple):
    fault: str


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any] | _Broken:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if value != found[key]:
                return _Broken(f"{quoted(key)} is given twice, with different values")
    return found


# Whole numbers stay text, so that a long ID keeps every digit.
_DECODER = json.JSONDecoder(parse_int=str, object_pairs_hook=_without_repeats)


def read_objects(start: str, text: Iterator[str]) -> Sheet:
    whole = chain([start], text)
    values = _by_line(whole) if _OBJECT_ON_A_LINE.match(start) else _in_sequence(whole)
    head = list(islice(values, HEAD))
    if len(head) == 1 and (inner := _wrapped(head[0][1])):
        head = list(enumerate(inner, 1))
    headings = _headings(value for _, value in head)
    if not headings and head and isinstance(head[0][1], _Broken):
        raise KyunError(f"Row {head[0][0]}: {head[0][1].fault}.")
    positions = {heading: position for position, heading in enumerate(headings)}
    records = (_record(number, value, positions) for number, value in chain(head, values))
    return Sheet(records, mark=".", headings=tuple(map(tidy, headings)))


def _wrapped(value: Any) -> list[Any] | None:
    """The array in {"applicants": [...]}."""
    inner = next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else None
    return inner if isinstance(inner, list) else None


def _headings(values: Iterable[Any]) -> list[str]:
    """Every key. Spellings that differ only in case are one column, unless an object has both."""
    headings: dict[str, None] = {}
    for value in values:
        if isinstance(value, dict) and not value.keys() <= headings.keys() and len(headings) <= MAX_COLUMNS:
            unused = {fold(heading) for heading in headings if heading not in value}
            headings |= {key: None for key in value if fold(key) not in unused}
    return list(headings)


def _record(number: int, value: Any, positions: dict[str, int]) -> Record:
    if not isinstance(value, dict):
        fault = value.fault if isinstance(value, _Broken) else "this is not a JSON object"
        return Record(number, [None] * len(positions), fault)
    if not positions.keys() <= value.keys():
        folded = {fold(key): item for key, item in value.items() if key not in positions}
        value = {key: folded[fold(key)] for key in positions if fold(key) in folded} | value
    return Record(number, [_cell(value[key]) if key in value else None for key in positions])


def _cell(value: Any) -> Cell:
    if isinstance(value, str):
        # JSON can hold half of a surrogate pair, which nothing can print.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, float):
        return number_cell(value)
    return "" if value is None else str(value) if isinstance(value, bool) else "[…]"


def _by_line(text: Iterable[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines(text), 1):
        if line.strip():
            try:
                yield number, _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                yield number, _Broken(_not_json(error))


def _in_sequence(text: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """The items of an array, or objects one after another, holding little more than one at a time."""
    held = next(text).lstrip()
    closing = "]" if held.startswith("[") else ""
    held, position = held[len(closing) :], 0
    for number in count(1):
        while len(held) - position < MAX_LINE and (more := next(text, None)) is not None:
            held, position = held[position:] + more, 0
        between = _BETWEEN_OBJECTS.match(held, position)
        position = between.end() if between else position
        if held[position : position + 1] == closing and held[position:].strip() == closing:
            return
        try:
            value, position = _DECODER.raw_decode(held, position)
        except (ValueError, RecursionError) as error:
            large = len(held) - position >= MAX_LINE
            limit = f", or it passes the limit of {MAX_LINE:,} characters for one object" if large else ""
            raise KyunError(f"Row {number}: {_not_json(error)}{limit}.") from None
        yield number, value


def _not_json(error: Exception) -> str:
    cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "Nested too deeply"
    return f"this is not valid JSON ({cause})"
