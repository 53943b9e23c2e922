import csv
import json

import numpy as np
import pytest

from bot.batch.applicants import applicants
from bot.batch.whole import read_applicants
from bot.errors import KyunError


@pytest.fixture
def save(tmp_path):
    def save(*rows):
        with (tmp_path / "a.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
        return tmp_path / "a.csv"

    return save


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("loan_amount", "₹6,00,000", 600_000), ("loan_amount", "Rs. 15,00,000/-", 1_500_000),
        ("savings", "45,000", 45_000), ("savings", "४५०००", 45_000), ("existing_emi", "Nil", 0),
        ("card_utilisation", "72%", 72), ("enquiries", "3+", 3), ("tenure_months", "3 years", 36),
        ("cibil_score", "NH", "no_history"), ("cibil_score", "No credit history", "no_history"),
        ("cibil_score", "-1", "no_history"), ("employment", "Self Employed", "self_employed"),
        ("employment", "sarkari naukri", "government"),
    ],
)  # fmt: skip
def test_cells_as_people_type_them(demo, denied, save, name, typed, value):
    [entry] = applicants(demo, save(denied | {name: typed}))
    np.testing.assert_array_equal(entry.encoded, demo.schema.encode(denied | {name: value}))


def test_headings_in_other_words_and_order(demo, denied, save):
    headings = {
        "cibil_score": "CIBIL Score",
        "tenure_months": "Repayment time (months)",
        "savings": "Savings (₹)",
    }
    row = {headings.get(name, name.upper()): denied[name] for name in reversed(denied)}
    [entry] = applicants(demo, save(row | {"Loan ID": "007", "Name": "Test", "Decision": "Rejected"}))
    np.testing.assert_array_equal(entry.encoded, demo.schema.encode(denied))
    assert (entry.row, entry.id, entry.name, entry.decision) == (2, "007", "Test", "Rejected")


def test_a_heading_in_another_unit_is_not_the_column(demo, denied, save):
    row = {name.replace("savings", "savings (lakhs)"): value for name, value in denied.items()}
    with pytest.raises(KyunError, match="no column 'savings'"):
        next(applicants(demo, save(row)))


def test_both_readers_give_each_bad_row_its_own_error(demo, denied, save):
    bad = [{"age": "old"}, {"cibil_score": 9000}, {"employment": "pilot"}, {"savings": "5%"}, {"extra": 1}]
    path = save(denied, *(denied | change for change in bad), denied | {"age": 40})
    entries, whole = list(applicants(demo, path)), read_applicants(demo, path)
    places = [entry.error and entry.error.partition(":")[0] for entry in entries]
    columns = [f"Row {row}, column {next(iter(change))!r}" for row, change in enumerate(bad[:4], 3)]
    assert places == [None, *columns, "Row 7", None]
    assert whole.errors == {index: entry.error for index, entry in enumerate(entries) if entry.error}
    np.testing.assert_array_equal(whole.rows[[0, -1]], [entries[0].encoded, entries[-1].encoded])
    assert np.isnan(whole.rows[1:-1]).all()


def test_a_bad_json_line_spoils_no_other(demo, denied, tmp_path):
    partial = {name: value for name, value in denied.items() if name != "age"}
    lines = [json.dumps(denied), '{"age": ', "[1]", json.dumps(partial), json.dumps(denied | {"id": 10**20})]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    entries = list(applicants(demo, tmp_path / "a.jsonl"))
    assert [entry.row for entry in entries if entry.error] == [2, 3, 4]
    assert entries[-1].id == str(10**20)
