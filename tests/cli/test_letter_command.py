import csv
import datetime
import json

import pytest
from click.testing import CliRunner

from bot.cli.root import kyun
from bot.errors import KyunError


@pytest.fixture
def cases(tmp_path, denied, approved):
    rows = [
        {"id": "007", "name": "Test One", **denied},
        {"id": "7", "name": "Test Two", **approved},
        {"id": "bad", "name": "Test Three", **denied, "age": "abc"},
        *[{"id": "twice", "name": "Test Four", **denied}] * 2,
    ]
    path = tmp_path / "cases.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def letter(*arguments):
    return CliRunner().invoke(kyun, ["letter", *map(str, arguments)], catch_exceptions=False)


def test_the_letter_is_for_the_application_with_that_id(cases):
    text = letter(cases, "--id", "007", "--date", "2027-03-09").stdout
    assert "Dear Test One," in text and "9 March 2027" in text and "is denied" in text
    assert "is approved" in letter(cases, "--id", "7").stdout


def test_one_application_needs_no_id_and_is_dated_today(tmp_path, denied):
    path = tmp_path / "one.json"
    path.write_text(json.dumps(denied))
    text = letter(path, "--lang", "hindi").stdout
    assert "डेमो" in text and str(datetime.date.today().year) in text


@pytest.mark.parametrize(
    ("name", "start"), [("a.PDF", b"%PDF"), ("a.html", b"<!doctype"), ("a.txt", b"Demo")]
)
def test_the_format_follows_the_files_ending_and_only_its_owner_reads_it(cases, name, start):
    out = cases.with_name(name)
    assert letter(cases, "--id", "007", "--out", out).stdout == ""
    assert out.read_bytes().startswith(start)
    assert out.stat().st_mode & 0o777 == 0o600


def test_a_file_is_replaced_only_when_asked_and_the_cases_never(cases):
    out = cases.with_name("a.txt")
    out.write_text("mine")
    with pytest.raises(KyunError, match="already exists"):
        letter(cases, "--id", "007", "--out", out)
    assert out.read_text() == "mine"
    letter(cases, "--id", "007", "--out", out, "--overwrite")
    assert "Test One" in out.read_text("utf-8")
    with pytest.raises(KyunError, match="must not replace"):
        letter(cases, "--id", "007", "--format", "text", "--out", cases, "--overwrite")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "Choose one with --id"),
        (("--id", "8"), "no application with the ID '8'"),
        (("--id", "twice"), "Rows 5 and 6"),
        (("--id", "bad"), "Row 4, column 'age'"),
        (("--id", "007", "--out", "a.docx"), "cannot be a .docx"),
    ],
)
def test_a_letter_that_cannot_be_written_names_the_cause(cases, arguments, cause):
    with pytest.raises(KyunError, match=cause):
        letter(cases, *arguments)
