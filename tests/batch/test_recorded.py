import csv
import io
import json

import pytest
from click.testing import CliRunner

from bot.batch.applicants import applicants
from bot.batch.job import Job
from bot.batch.recorded import recorded_approval
from bot.batch.whole import read_applicants
from bot.cli.root import kyun
from bot.errors import KyunError
from tests.desk.cases import write_cases


@pytest.mark.parametrize(
    ("heading", "cell", "meaning"),
    [
        ("decision", "Approved with conditions", True),
        ("decision", "NOT_APPROVED", False),
        ("decision", "approve nahi hua", False),
        ("status", "Declined - KYC", False),
        ("status", "अस्वीकृत", False),
        ("approved", "0", False),
        ("Loan_Status", "Y", True),
        ("decision", "pending", None),
        ("decision", "approval pending", None),
        ("loan_status", "1", None),
        ("loan_status", "Fully Paid", None),
        ("status", "good", None),
        ("outcome", "defaulted", None),
        ("outcome", "yes", None),
    ],
)
def test_a_decision_is_told_from_an_outcome(heading, cell, meaning):
    assert recorded_approval(heading, cell) is meaning


@pytest.fixture
def cases(tmp_path, denied, approved):
    return write_cases(tmp_path, denied, approved)


def test_explain_gives_the_models_explanation_with_a_note(demo, cases):
    entries = list(applicants(demo, cases))
    assert [entry.approved for entry in entries] == read_applicants(demo, cases).approvals
    lines = [json.loads(Job(product=demo, format="json").result(entry).text) for entry in entries[:4]]
    assert ["note" in line for line in lines] == [False, False, True, True]
    assert lines[3]["reasons"] == lines[0]["reasons"]
    note = lines[3]["note"]
    assert "records this application as approved" in note
    assert note in Job(product=demo).result(entries[3]).text
    assert note in next(csv.reader(io.StringIO(Job(product=demo, format="csv").result(entries[3]).text)))


def test_a_letter_is_refused_and_a_repeated_id_is_chosen_by_its_row(cases):
    def letter(*arguments):
        return CliRunner().invoke(kyun, ["letter", str(cases), *arguments], catch_exceptions=False).stdout

    with pytest.raises(KyunError, match="records this application as denied, but the model approves"):
        letter("--id", "A-0031")
    assert "Test Lime" in letter("--id", "twice", "--row", "8")
    with pytest.raises(KyunError, match="with the ID '007' in row 8"):
        letter("--id", "007", "--row", "8")
