import stat
from pathlib import Path

import pytest

from bot.desk.record import EVERYONE, Record
from bot.desk.replay import check
from bot.desk.session import Session
from bot.errors import KyunError
from bot.narrate.blocks import as_text
from tests.desk.cases import HOSTILE

MANGO, GUAVA, LYCHEE, JAMUN, BAD, FIG, LIME, MARKUP = range(8)


def entries(desk):
    return desk.record.entries(EVERYONE)


def test_everything_given_is_recorded_and_reproduces(desk, demo, denied):
    session = desk.session(MANGO, "en")
    session.say("I cannot change the loan amount")
    answer = session.text(session.say("what if my income is 60k"))
    session.set_language("hinglish")
    session.set_language("en")
    session.say("save the letter")
    path = session.write_letter(language="hindi", format="text", form="india")
    kept = entries(desk)
    kinds = ["explanation", "answer", "explanation", "answer", "explanation", "letter", "answer", "letter"]
    assert [entry.kind for entry in kept] == kinds
    assert {(entry.id, entry.name, entry.row) for entry in kept} == {("007", "Test Mango", 2)}
    assert all(entry.inputs == denied for entry in kept)
    tried = kept[3]
    assert (tried.said, tried.locked, tried.what_if) == (answer, ["loan_amount"], {"monthly_income": 60_000})
    assert kept[-1].said == Path(path).read_text("utf-8")
    files = sorted(Path.cwd().iterdir())
    assert [check(entry, demo).said_now for entry in kept] == [entry.said for entry in kept]
    assert (sorted(Path.cwd().iterdir()), entries(desk)) == (files, kept)


def test_a_lock_reaches_the_script_but_a_what_if_does_not_and_neither_outlives_the_case(desk):
    session = desk.session(MANGO, "en")
    first = session.panels
    session.say("what if my income is 90k")
    assert session.panels == first
    moved = next(iter(session.explanation.recourse.plans[0].actions))
    session.say(f"I cannot change my {session.narrator.label(moved)}")
    assert session.panels.script != first.script
    assert f"what the customer said about {session.narrator.label(moved)}" in as_text(session.panels.reasons)
    again = desk.session(MANGO, "en")
    assert (again.panels, again.what_if, again.constraints.locked) == (first, {}, frozenset())


def test_the_files_language_is_the_default(desk):
    session = desk.session(GUAVA, "en")
    assert (session.language, session.letter_language) == ("hinglish", "hindi")
    session.set_language("en")
    assert session.letter_language == "en"


@pytest.mark.parametrize(("index", "on_file"), [(LYCHEE, "was not approved"), (JAMUN, "was approved")])
def test_a_decision_that_the_model_does_not_reproduce_gets_no_reasons(desk, demo, index, on_file):
    session = desk.session(index, "en")
    assert on_file in as_text(session.panels.script)
    assert "SHAP" not in session.panels.text and "typical" not in session.panels.text
    questions = [
        "why", "what can I do", "was it approved", "how much can I borrow", "what if my income is 90k",
        "how long will it take", "does my cibil score matter", "how do I compare with others",
        "what cibil score do I need", "write a letter", "option 1", "technical details", "save the letter",
    ]  # fmt: skip
    for question in questions:
        assert "not the real reasons" in session.text(session.say(question)), question
    assert "not the real reasons" in session.text(session.say("my income is 39000"))
    assert "could not save" in session.text(session.say("save the chat"))
    with pytest.raises(KyunError, match="reasons that are not the real ones"):
        session.write_letter(language="en", format="text", form="india")
    assert not list(Path.cwd().glob("kyun-*"))
    assert check(entries(desk)[-1], demo).said_now == entries(desk)[-1].said


def test_no_letter_goes_out_on_details_that_the_chat_has_changed(desk):
    session = desk.session(MANGO, "en")
    session.say("my income is 95000")
    assert session.applicant["monthly_income"] == 95_000
    assert "this chat has changed them" in session.text(session.say("save the letter"))
    letter = Path(session.write_letter(language="en", format="text", form="india")).read_text("utf-8")
    assert "₹38,000" in letter and "95,000" not in letter


def test_a_letter_replaces_nothing_and_only_its_owner_reads_it(desk):
    session = desk.session(MARKUP, "en")
    paths = [Path(session.write_letter(language="en", format="html", form="india")) for _ in range(2)]
    assert [path.name for path in paths] == ["kyun-letter-1-1.html", "kyun-letter-1-1-2.html"]
    assert {(path.parent, stat.S_IMODE(path.stat().st_mode)) for path in paths} == {(Path.cwd(), 0o600)}
    assert entries(desk)[0].name == HOSTILE.replace("\x1b", "")


def test_a_secret_is_not_recorded(desk, demo):
    desk.session(MANGO, "en").say("the PAN is ABCDE1234F")
    assert b"ABCDE1234F" not in desk.record.path.read_bytes()
    found = check(entries(desk)[-1], demo)
    assert found.said_now == entries(desk)[-1].said or "never kept" in found.obstacle


def test_without_a_record_staff_are_told_and_no_letter_is_written(desk):
    session = Session(desk.origin, Record(desk.origin.file / "record"), desk.cases[MANGO], "en")
    assert "typical" in session.text(session.say("why"))
    assert (session.receipt.latest, session.receipt.missed) == (None, 2)
    assert "cannot be used" in session.receipt.cause
    with pytest.raises(KyunError, match="cannot be used"):
        session.write_letter(language="en", format="text", form="india")
    assert not list(Path.cwd().glob("kyun-*"))


def test_a_bad_row_and_a_repeated_id_stay_apart_from_the_rest(desk):
    with pytest.raises(KyunError, match="Row 6, column 'age'"):
        desk.session(BAD, "en")
    assert [desk.cases.rows_sharing_id(index) for index in (FIG, LIME, MANGO)] == [[8], [7], []]
    assert [desk.session(index, "en").explanation.decision.approved for index in (FIG, LIME)] == [False, True]
