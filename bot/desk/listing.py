"""The record's entries, for a terminal or for export."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from difflib import unified_diff

from bot.batch.formats import csv_line
from bot.desk.entries import Entry, kyun_version
from bot.desk.replay import Check
from bot.narrate.blocks import Table
from bot.narrate.safe import printable

_LONGEST_CELL = 40


def table(header: tuple[str, ...], rows: Iterable[Iterable[object]]) -> str:
    return Table(header, tuple(tuple(map(_cell, row)) for row in rows)).text


def listed(entries: Sequence[Entry]) -> str:
    rows = [
        (entry.number, entry.time, entry.kind, entry.id, entry.name, entry.language, _asked(entry))
        for entry in entries
    ]
    return table(("entry", "time", "kind", "ID", "name", "language", "asked"), rows)


def described(entry: Entry) -> str:
    facts = {
        "time": entry.time,
        "ID": entry.id,
        "name": entry.name,
        "file": f"{entry.file}, row {entry.row}",
        "on file": {True: "approved", False: "denied", None: None}[entry.approved_on_file],
        "product": f"{entry.product} ({entry.product_folder or 'the demo'})",
        "Kyun": entry.version,
        "language": entry.language,
        "inputs": _pairs(entry.inputs),
        "locked": ", ".join(map(str, entry.locked)),
        "limits": _pairs(entry.limits),
        "what-if": _pairs(entry.what_if),
        "asked": _asked(entry),
    }
    lines = [f"{label:<9} {fact}" for label, fact in facts.items() if fact]
    return _lines([f"Entry {entry.number}: {entry.kind}", *lines, "", *entry.said.splitlines()])


def verdict(entry: Entry, check: Check) -> str:
    changes = [
        *(["The product has changed since."] if check.product_changed else []),
        *(
            [f"Kyun has changed since, from {entry.version} to {kyun_version()}."]
            if check.kyun_changed
            else []
        ),
    ]
    if check.said_now is None:
        return _lines([*changes, f"It cannot be said again: {check.obstacle}"])
    if check.said_now == entry.said:
        return _lines([*changes, f"It {'still ' * bool(changes)}reproduces: the same words come out today."])
    then, now = entry.said.splitlines(), check.said_now.splitlines()
    causes = changes or ["The product and Kyun's version are the same, so the entry may have been altered."]
    return _lines(
        [*causes, "It does not reproduce:", *unified_diff(then, now, "then", "now", n=0, lineterm="")]
    )


def _json_lines(entries: Sequence[Entry]) -> str:
    return "".join(f"{json.dumps(asdict(entry))}\n" for entry in entries)


def _csv(entries: Sequence[Entry]) -> str:
    rows = (
        [json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell for cell in cells]
        for cells in (asdict(entry).values() for entry in entries)
    )
    return csv_line(field.name for field in fields(Entry)) + "".join(map(csv_line, rows))


EXPORTS: Mapping[str, Callable[[Sequence[Entry]], str]] = {"json": _json_lines, "csv": _csv}


def _asked(entry: Entry) -> str:
    """The message that an answer was to, or a letter's date, form and format."""
    match entry.request:
        case {"steps": [*_, {"message": str(message)}]}:
            return message
    return ", ".join(map(str, entry.request.values()))


def _pairs(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in values.items())


def _cell(value: object) -> str:
    text = "" if value is None else printable(str(value))
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…"


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))
