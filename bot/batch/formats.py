"""One applicant's result as text, as a line of JSON, or as a row of CSV."""

import csv
import io
import json
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from bot.batch.applicants import Entry
from bot.narrate.report import Report
from bot.narrate.safe import printable

_LISTED = 3  # Reasons and plans that have a CSV column. The `text` column has every one.
_COLUMNS = (
    "row", "id", "approved", "probability", "threshold", "failed_rules",
    *(f"reason_{number}" for number in range(1, _LISTED + 1)),
    *(f"plan_{number}" for number in range(1, _LISTED + 1)),
    "complete", "methods_agree", "text", "note", "error",
)  # fmt: skip


@dataclass(frozen=True)
class Format:
    explained: Callable[[Entry, Report], str]
    failed: Callable[[Entry, str], str]
    header: str = ""


def _title(entry: Entry) -> str:
    return f"=== #{entry.row}{'' if entry.id is None else f'  {printable(entry.id)}'} ==="


def _note(entry: Entry, report: Report) -> dict[str, str]:
    """A warning for whoever reads the results, where the file records another decision than the model's."""
    if entry.approved in (None, report.approved):
        return {}
    note = (
        f"The file records this application as {'approved' if entry.approved else 'denied'}, and the model "
        "does not reproduce that. What is explained is the model's result, and not the recorded decision."
    )
    return {"note": note}


def _text(entry: Entry, report: Report) -> str:
    notes = "".join(f"note: {note}\n\n" for note in _note(entry, report).values())
    return f"{_title(entry)}\n{notes}{report.text.rstrip()}\n\n"


def _text_error(entry: Entry, error: str) -> str:
    return f"{_title(entry)}\nerror: {printable(error)}\n\n"


def _json_line(fields: Mapping[str, object]) -> str:
    # Escapes keep the line whole and harmless in any encoding, and on any terminal.
    return f"{json.dumps(fields, allow_nan=False)}\n"


def _json(entry: Entry, report: Report) -> str:
    return _json_line({"row": entry.row, **report.to_dict(), **_note(entry, report)})


def _json_error(entry: Entry, error: str) -> str:
    return _json_line({"row": entry.row, "id": entry.id, "error": error})


def inert(text: str) -> str:
    """Text on one line that a spreadsheet will show and never calculate."""
    text = printable(text)
    starts = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if starts in ("=", "+", "-", "@") else text


def csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    # Every text is quoted, so that a spreadsheet that splits on semicolons finds no formula inside one.
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(inert(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()


def _csv_row(entry: Entry, fields: Mapping[str, object]) -> str:
    return csv_line(map({"row": entry.row, "id": entry.id, **fields}.get, _COLUMNS))


def _csv(entry: Entry, report: Report) -> str:
    facts = report.explanation
    reasons = {f"reason_{number}": factor.feature for number, factor in enumerate(facts.reasons, 1)}
    plans = {
        f"plan_{number}": " | ".join(f"{name}: {value}" for name, value in plan.changes.items())
        for number, plan in enumerate(facts.recourse.plans, 1)
    }
    decision = {
        "approved": report.approved,
        "probability": report.probability,
        "threshold": report.threshold,
        "failed_rules": " ".join(report.failed_rules),
        "complete": facts.recourse.complete,
        "methods_agree": facts.cross_check.agree,
        "text": report.text,
    }
    return _csv_row(entry, decision | reasons | plans | _note(entry, report))


def _csv_error(entry: Entry, error: str) -> str:
    return _csv_row(entry, {"error": error})


FORMATS = {
    "text": Format(_text, _text_error),
    "json": Format(_json, _json_error),
    "csv": Format(_csv, _csv_error, header=",".join(_COLUMNS) + "\n"),
}
