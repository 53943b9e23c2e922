import json
import stat
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.dialogue.conversation import Conversation
from bot.dialogue.documents import save_here
from bot.dialogue.saved import SIZE_LIMIT
from bot.errors import KyunError
from tests.dialogue.products import small

FIXTURE = (Path(__file__).parents[1] / "fixtures" / "chat-format-1.json").read_bytes()


def changed(**parts):
    return json.dumps(json.loads(FIXTURE) | parts).encode()


def last(conversation):
    return conversation.text(conversation.turns[-1])


def test_the_format_1_fixture_opens(demo, denied):
    conversation = Conversation.resume(demo, FIXTURE)
    assert (conversation.applicant, conversation.language) == (denied, "hinglish")
    assert conversation.what_if == {"tenure_months": 48}
    assert conversation.explanation.constraints.locked == {"monthly_income"}
    assert conversation.explanation.constraints.limits == {"loan_amount": (300_000, None)}
    assert conversation.turns[1].message == "31"


def test_nothing_is_written_until_asked_and_nothing_is_overwritten(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    conversation = Conversation(demo, deliver=save_here)
    conversation.say("31")
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "kyun-chat.json").write_text("mine")
    conversation.say("save the chat")
    saved = tmp_path / "kyun-chat-2.json"
    assert (tmp_path / "kyun-chat.json").read_text() == "mine"
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert str(saved) in last(conversation)
    resumed = Conversation.resume(demo, saved.read_bytes())
    assert (resumed.applicant, resumed.asking) == ({"age": 31}, "employment")
    assert resumed.text(resumed.turns[1]) == conversation.text(conversation.turns[1])
    assert "has changed" not in last(resumed)


def test_a_letter_is_handed_to_the_interface(demo, denied):
    files = []
    conversation = Conversation(demo, applicant=denied, name="Test Person", deliver=files.append)
    conversation.say("give me a letter")
    conversation.say("yes")
    assert [(file.kind, file.name) for file in files] == [("letter", "kyun-letter.html")]
    assert b"Test Person" in files[0].content
    assert "download" in last(conversation)


def test_a_full_disk_loses_nothing(demo):
    def full(_document):
        raise OSError(28, "No space left on device")

    conversation = Conversation(demo, deliver=full)
    conversation.say("31")
    conversation.say("save the chat")
    assert "No space left" in last(conversation)
    assert conversation.applicant == {"age": 31}


def test_an_answer_that_no_longer_fits_is_asked_again(demo, denied):
    saved = changed(product="another", language="en", details=denied | {"employment": "astronaut", "gone": 1})
    conversation = Conversation.resume(demo, saved)
    assert "has changed" in last(conversation)
    assert (conversation.asking, len(conversation.applicant)) == ("employment", 12)
    conversation.say("salaried")
    assert conversation.stage == "confirm"


def test_another_product_starts_the_form_again():
    conversation = Conversation.resume(small(), FIXTURE)
    assert (conversation.applicant, conversation.asking) == ({}, "income")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FIXTURE[:200], "damaged"),
        (b"\xff\xfe\xfd", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b"[]", "not a saved chat"),
        (b" " * (SIZE_LIMIT + 1), "over 20 MB"),
        (changed(kyun_chat=2), "Upgrade"),
        (changed(details=[]), "'details'"),
        (changed(limits={"age": [9, 1]}), "'limits'"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(demo, content, cause):
    with pytest.raises(KyunError, match=cause):
        Conversation.resume(demo, content)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["age", "foir", "employment", "answer", "message"]), inner, max_size=2
        )
    ),
    max_leaves=4,
)


@settings(max_examples=120)
@given(st.sampled_from(sorted(json.loads(FIXTURE))), ANY_JSON)
def test_any_damage_either_resumes_or_is_refused(demo, key, value):
    try:
        conversation = Conversation.resume(demo, changed(**{key: value}))
    except KyunError as error:
        assert "chat" in str(error)
    else:
        assert last(conversation)
