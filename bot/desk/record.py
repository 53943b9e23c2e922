"""The record of what staff have said: one SQLite file, which several desks write at once."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from bot.desk.entries import Entry
from bot.errors import KyunError
from bot.narrate.safe import printable

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"Kyun")
_WAIT_SECONDS = 30
_COLUMNS = tuple(field.name for field in fields(Entry))
_JSON: dict[str, Any] = {
    "approved_on_file": bool | None, "inputs": dict, "locked": list, "limits": dict, "what_if": dict,
    "request": dict,
}  # fmt: skip
# AUTOINCREMENT never gives an erased entry's number to another.
_TABLE = """CREATE TABLE entries (
    number INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, kind TEXT NOT NULL, id TEXT, name TEXT,
    file TEXT NOT NULL, "row" INTEGER NOT NULL, approved_on_file TEXT NOT NULL, product TEXT NOT NULL,
    product_folder TEXT, version TEXT NOT NULL, language TEXT NOT NULL, inputs TEXT NOT NULL,
    locked TEXT NOT NULL, limits TEXT NOT NULL, what_if TEXT NOT NULL, request TEXT NOT NULL,
    said TEXT NOT NULL
)"""
_INSERT = f"INSERT INTO entries VALUES (NULL, {', '.join(f':{column}' for column in _COLUMNS[1:])})"
_THEIRS = """(:id IS NULL OR spelled(id) = :id) AND (:name IS NULL OR spelled(name) = :name)
    AND (:entry IS NULL
        OR (id, name, inputs) IS (SELECT id, name, inputs FROM entries WHERE number = :entry))"""


@dataclass(frozen=True)
class Person:
    """Whoever fits all that is given. An ID or a name is given whole, in any case."""

    id: str | None = None
    name: str | None = None
    entry: int | None = None  # One of their entries, for an application with no ID or a shared one.

    @property
    def spelled(self) -> dict[str, object]:
        return {"id": _spelled(self.id), "name": _spelled(self.name), "entry": self.entry}


EVERYONE = Person()


class Record:
    """Each call has its own connection, so any thread or process may make one."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or user_data_path("kyun", appauthor=False) / "record.sqlite"

    def add(self, entry: Entry) -> int:
        """The entry's number, once it is safely on the disk."""
        cells = {name: json.dumps(cell) if name in _JSON else cell for name, cell in asdict(entry).items()}
        with self._opened(create=True) as database:
            database.execute("BEGIN IMMEDIATE")
            is_new = self._is_blank(database)
            if self.path.stat().st_mode & 0o077:
                self.path.chmod(0o600)  # Before any write: SQLite gives its journal the same mode.
            if is_new:
                database.execute(_TABLE)
                database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT}")
            number = database.execute(_INSERT, cells).lastrowid
            database.execute("COMMIT")
        assert number
        return number

    @contextmanager
    def adding(self, entry: Entry) -> Iterator[int]:
        """Record a thing before it is handed over, and take the entry back if handing it over fails."""
        number = self.add(entry)
        try:
            yield number
        except (KyunError, OSError):
            with self._opened() as database:
                database.execute("DELETE FROM entries WHERE number = ?", [number])
            raise

    def check(self) -> None:
        """Refuse a file that is no record of this format. One that is not there yet will do."""
        if self.path.exists():
            self._rows("SELECT count(*) FROM entries WHERE number = 1", {})

    def entry(self, number: int) -> Entry:
        if found := self._select("WHERE number = :number", {"number": number}):
            return found[0]
        raise KyunError(f"{self.path} has no entry {number}. `kyun record list` shows those that it has.")

    def entries(self, person: Person) -> list[Entry]:
        """The oldest first."""
        return self._select(f"WHERE {_THEIRS} ORDER BY number", person.spelled)

    def people(self, person: Person) -> Counter[tuple[str | None, str | None]]:
        """Each ID and name that `person` takes in, with its number of entries, damaged ones included."""
        return Counter(self._rows(f"SELECT id, name FROM entries WHERE {_THEIRS}", person.spelled))

    def latest(self, count: int, person: Person = EVERYONE) -> list[Entry]:
        clause = f"WHERE {_THEIRS} ORDER BY number DESC LIMIT :count"
        return self._select(clause, {"count": count, **person.spelled})[::-1]

    def erase(self, person: Person) -> int:
        """Remove a person's entries from the file's very bytes, and count them."""
        if person == EVERYONE:
            raise KyunError("Say whose entries to erase, with --id, --name or --entry.")
        with self._opened() as database:
            if self._is_blank(database):
                return 0
            # Someone may have turned on write-ahead logging, whose log would keep old pages.
            database.execute("PRAGMA journal_mode = DELETE")
            count = database.execute(f"DELETE FROM entries WHERE {_THEIRS}", person.spelled).rowcount
            database.execute("VACUUM")  # Copies of a row can be left in pages that it was moved from.
        return count

    def _select(self, clause: str, given: Mapping[str, object]) -> list[Entry]:
        return [self._parsed(row) for row in self._rows(f"SELECT * FROM entries {clause}", given)]

    def _rows(self, query: str, given: Mapping[str, object]) -> list[Any]:
        """All at once, so that a slow reader of the output holds up no desk."""
        with self._opened() as database:
            database.execute("BEGIN")
            return [] if self._is_blank(database) else database.execute(query, given).fetchall()

    def _parsed(self, row: tuple[Any, ...]) -> Entry:
        with suppress(ValueError, TypeError):
            cells = dict(zip(_COLUMNS, row, strict=True))
            cells |= {name: json.loads(cells[name]) for name in _JSON}
            if all(isinstance(cells[name], kind) for name, kind in (_JSON | {"said": str}).items()):
                return Entry(**cells)
        raise KyunError(f"Entry {row[0]} of {self.path} is damaged. Restore the record from a copy.")

    def _is_blank(self, database: sqlite3.Connection) -> bool:
        """True of a file that nothing has been written to. Any other must be a record of this format."""
        owner, format, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not (owner or format or tables):
            return True
        if owner != _APPLICATION_ID:
            raise KyunError(f"{self.path} is another program's database. Give --record another path.")
        if format != FORMAT:
            raise KyunError(
                f"{self.path} is a record in format {format}, and this Kyun reads {FORMAT}. Upgrade Kyun."
            )
        return False

    @contextmanager
    def _opened(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                if not create:
                    raise KyunError(f"There is no record at {self.path}. The desk or a letter starts one.")
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with suppress(FileExistsError):  # Another desk was first.
                    self.path.touch(mode=0o600, exist_ok=False)
            if not self.path.is_file():
                raise KyunError(f"{self.path} is not a file. Give --record another path.")
            address = f"{self.path.absolute().as_uri()}?mode=rw"
            with closing(
                sqlite3.connect(address, timeout=_WAIT_SECONDS, isolation_level=None, uri=True)
            ) as database:
                database.create_function("spelled", 1, _spelled, deterministic=True)
                for setting in ("synchronous = EXTRA", "secure_delete = ON", "temp_store = MEMORY"):
                    database.execute(f"PRAGMA {setting}")
                yield database
        except OSError as error:
            raise KyunError(f"The record {self.path} cannot be used: {error.strerror}.") from error
        except sqlite3.OperationalError as error:
            raise KyunError(f"The record {self.path} cannot be used: {error}.") from error
        except sqlite3.DatabaseError as error:
            raise KyunError(
                f"{self.path} is damaged, or is not a record: {error}. "
                "Restore it from a copy, or give --record another path."
            ) from error


def _spelled(text: str | None) -> str | None:
    """Zeros and punctuation stay: 007 is not 7, and the wrong person's entries must never go."""
    return None if text is None else " ".join(printable(str(text)).casefold().split())
