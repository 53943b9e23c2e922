import csv
import io
import json
import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import bot
from bot.cli.root import kyun
from bot.desk.record import EVERYONE, Person, Record
from bot.errors import KyunError

FIXTURE = Path(__file__).parents[1] / "fixtures" / "record-format-1.sqlite"

# Adds entries of some size, and prints each one's number once the record has confirmed it.
WRITER = """
import resource, sys
from dataclasses import replace
from pathlib import Path
from bot.desk.record import Record
from bot.errors import KyunError

fixture, path, who, count, size, room = sys.argv[1:]
entry = Record(Path(fixture)).entry(1)
if int(room):
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room), int(room)))
try:
    for turn in range(int(count)):
        print(Record(Path(path)).add(replace(entry, id=who, row=turn, said="x" * int(size))), flush=True)
except KyunError as error:
    sys.exit(str(error))
"""


def writer(record, who, *, count, size=100, room=0):
    command = [sys.executable, "-c", WRITER, *map(str, (FIXTURE, record.path, who, count, size, room))]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, umask=0)


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def run(*arguments):
    return CliRunner().invoke(kyun, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.setenv("KYUN_RECORD", str(tmp_path / "record.sqlite"))
    return Record(tmp_path / "record.sqlite")


@pytest.fixture
def entry():
    return Record(FIXTURE).entry(1)


def test_format_1_always_opens_and_takes_more(record, entry):
    shutil.copy(FIXTURE, record.path)
    record.path.chmod(0o644)
    kept = record.entries(Person(name="test  MANGO"))
    assert [each.kind for each in kept] == ["explanation", "answer", "explanation", "letter"]
    assert (kept[1].locked, kept[1].inputs["monthly_income"]) == (["loan_amount"], 38_000)
    assert "asked     I cannot change the loan amount" in run("record", "show", 2).stdout
    assert record.entry(record.add(entry)) == replace(entry, number=5)
    assert mode(record.path) == 0o600


def test_several_desks_start_one_record_and_write_at_once(tmp_path):
    record = Record(tmp_path / "new" / "record.sqlite")
    desks = {who: writer(record, who, count=25) for who in "abc"}
    for who, process in desks.items():
        confirmed, errors = process.communicate(timeout=120)
        assert errors == ""
        kept = [(each.number, each.row) for each in record.entries(Person(who))]
        assert kept == list(zip(map(int, confirmed.split()), range(25), strict=True))
    assert (mode(record.path), mode(record.path.parent)) == (0o600, 0o700)


def test_a_kill_in_mid_write_loses_nothing_that_was_confirmed(record, entry):
    journal = record.path.with_name("record.sqlite-journal")
    with writer(record, "a", count=1000, size=3_000_000) as process:
        first = process.stdout.readline()
        try:
            while True:
                if journal.exists():
                    process.send_signal(signal.SIGSTOP)
                    os.waitpid(process.pid, os.WUNTRACED)
                    if journal.exists():
                        break
                    process.send_signal(signal.SIGCONT)
                assert process.poll() is None
        finally:
            process.kill()
        confirmed = [int(number) for number in [first, *process.stdout]]
    assert mode(journal) == 0o600
    assert [(each.number, len(each.said)) for each in record.entries(EVERYONE)] == [
        (number, 3_000_000) for number in confirmed
    ]
    assert record.add(entry) == confirmed[-1] + 1
    assert sql(record.path, "PRAGMA integrity_check") == [("ok",)]


def test_a_full_disk_is_an_error_and_harms_nothing(record):
    confirmed, error = writer(record, "a", count=100, size=20_000, room=100_000).communicate(timeout=120)
    assert "cannot be used" in error and "Traceback" not in error
    assert 0 < len(record.entries(EVERYONE)) == len(confirmed.split()) < 100


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_an_erased_person_is_gone_from_every_byte(record, entry, journal):
    record.add(replace(entry, id="7", name="Test Stays"))
    sql(record.path, f"PRAGMA journal_mode = {journal}")
    for size in (1, 40, 900, 3):
        record.add(replace(entry, id="7", name="Test Stays"))
        last = record.add(replace(entry, id="007", name="Test Gönë", said="their-own-words " * size))
    with pytest.raises(KyunError, match="--yes"):
        run("record", "erase", "--id", "007")
    assert "erased: 4" in run("record", "erase", "--name", "TEST GÖNË", "--yes").stdout
    left = b"".join(path.read_bytes() for path in record.path.parent.iterdir())
    assert b"Test Stays" in left and b"their-own" not in left and "Gönë".encode() not in left
    assert len(record.entries(EVERYONE)) == 5
    assert record.add(entry) == last + 1
    assert mode(record.path) == 0o600


@pytest.mark.parametrize("person", [("--id", "7"), ("--id", ""), ("--id", "%"), ("--name", "Test")])
def test_only_a_whole_id_or_name_erases(record, entry, person):
    record.add(entry)
    with pytest.raises(KyunError, match="no entries for that person"):
        run("record", "erase", *person, "--yes")
    assert run("record", "erase", "--yes").exit_code == 2
    assert len(record.entries(EVERYONE)) == 1


def test_an_application_with_no_id_is_erased_through_one_of_its_entries(record, entry):
    for age in (30, 40, 30, 30):
        record.add(replace(entry, id=None, name=None, inputs={"age": age}))
    with pytest.raises(KyunError, match="no entries for that person"):
        run("record", "erase", "--entry", 9, "--yes")
    run("record", "erase", "--entry", 1, "--yes")
    assert [each.number for each in record.entries(EVERYONE)] == [2]


def test_an_export_is_one_persons_and_holds_no_formula(record, entry):
    record.add(entry)
    record.add(replace(entry, id="=1+1", name="@SUM(A1)", said="-2+3\x1b[2J"))
    [line] = run("record", "export", "--id", "007").stdout.splitlines()
    assert (json.loads(line)["said"], json.loads(line)["inputs"]) == (entry.said, entry.inputs)
    out = record.path.with_name("out.csv")
    run("record", "export", "--id", "=1+1", "--out", out)
    [row] = csv.DictReader(io.StringIO(out.read_text("utf-8")))
    assert (row["id"], row["name"], row["said"], mode(out)) == ("'=1+1", "'@SUM(A1)", "'-2+3[2J", 0o600)
    with pytest.raises(KyunError, match="must not replace"):
        run("record", "export", "--id", "007", "--out", record.path, "--overwrite")
    assert "\x1b" not in CliRunner().invoke(kyun, ["record", "show", "2"], color=True).stdout


def test_show_checks_the_words_the_product_and_the_version(record, tmp_path, demo, denied):
    folder, file = tmp_path / "product", tmp_path / "one.json"
    bot.save(demo, folder)
    file.write_text(json.dumps(denied | {"id": "007"}))
    letter = run("letter", file, "--product", folder, "--date", "2027-01-05").stdout
    shown = run("record", "show", 1)
    assert shown.exit_code == 0 and letter.strip() in shown.stdout and "It reproduces" in shown.stdout
    assert "2027-01-05" in run("record", "list").stdout

    sql(record.path, "UPDATE entries SET version = '0.0.1'")
    assert "Kyun has changed since, from 0.0.1" in run("record", "show", 1).stdout
    spec = folder / "product.toml"
    spec.write_text(spec.read_text("utf-8").replace("threshold = 0.5", "threshold = 0.6"), "utf-8")
    shown = run("record", "show", 1)
    assert shown.exit_code == 1
    assert "The product has changed since" in shown.stdout and "It does not reproduce" in shown.stdout
    shutil.rmtree(folder)
    assert "Not checked" in run("record", "show", 1).stdout


def test_a_letter_that_cannot_be_recorded_or_written_leaves_neither(record, tmp_path, denied):
    file, out = tmp_path / "one.json", tmp_path / "letter.txt"
    file.write_text(json.dumps(denied))
    with pytest.raises(KyunError, match="cannot be used"):
        run("letter", file, "--out", out, "--record", file / "record")
    with pytest.raises(FileNotFoundError):
        run("letter", file, "--out", tmp_path / "absent" / "letter.txt")
    assert not out.exists() and record.entries(EVERYONE) == []


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: sql(path, "PRAGMA user_version = 2"), "format 2.*Upgrade Kyun"),
        (lambda path: sql(path, "PRAGMA application_id = 0"), "another program's"),
        (lambda path: path.write_bytes(FIXTURE.read_bytes()[:6000]), "damaged"),
        (lambda path: path.write_text("id,name\n" * 50), "not a record"),
    ],
)
def test_a_file_that_is_no_record_is_refused_and_left_alone(record, entry, spoil, cause):
    record.add(entry)
    spoil(record.path)
    before = record.path.read_bytes()
    for use in (record.check, lambda: record.add(entry), lambda: record.erase(Person("007"))):
        with pytest.raises(KyunError, match=cause):
            use()
    assert record.path.read_bytes() == before


def test_a_damaged_entry_is_named_and_can_still_be_erased(record, entry):
    record.add(entry)
    sql(record.path, "UPDATE entries SET inputs = '[1'")
    with pytest.raises(KyunError, match=r"Entry 1 .* is damaged"):
        record.entry(1)
    assert "erased: 1" in run("record", "erase", "--id", "007", "--yes").stdout


def test_an_applicants_own_chat_never_loads_the_record():
    modules = "bot.cli.chat, bot.cli.chat_lines, bot.dialogue.opening, bot.tui.app, bot.serve.visitor"
    code = (
        f"import sys, {modules}; print([name for name in sys.modules if 'desk' in name or 'sqlite' in name])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
