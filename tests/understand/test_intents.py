from typing import get_args

import pytest

from bot.understand.meaning import Intent

# An English and a Hinglish way to say each.
SAID = {
    "provide": ("my cibil is 731", "meri bachat 60 hazar hai"),
    "what_if": ("suppose I asked for 2 lakh", "agar 2 lakh lu toh"),
    "decision": ("so did I get it or not", "loan pass hua ya nahi"),
    "why": ("why did they say no", "mana kyun kiya mujhe"),
    "how": ("what should I fix", "ab main kya karoon"),
    "how_much": ("what score do I need", "kitna loan mil sakta hai"),
    "how_long": ("when can I try again", "dobara kab apply karun"),
    "effect": ("did my savings count", "umar se fark pada kya"),
    "lock": ("my income cannot go up", "income nahi badh sakti"),
    "limit": ("tenure can be 4 years at most", "kam se kam 2 lakh chahiye"),
    "unlock": ("fine, the amount can come down after all", "chalo tenure badha sakte hain"),
    "compare": ("how am I against people who got it", "dusron se meri tulna karo"),
    "trust": ("can I believe these reasons", "ispe bharosa karun kya"),
    "about_model": ("how accurate is this model", "model kis data se bana"),
    "fairness": ("did my religion count", "aurat hoon isliye mana kiya kya"),
    "define": ("what's foir", "tenure kya hota hai"),
    "why_ask": ("why do you need that", "ye kyun pooch rahe ho"),
    "dont_know": ("no idea sorry", "pata nahi ji"),
    "dispute": ("that loan on my report is not mine", "cibil report mein galti hai"),
    "human": ("get me a real person", "kisi insaan se baat karao"),
    "summary": ("show what I entered", "meri details dikhao"),
    "letter": ("I want a letter", "likh ke do"),
    "simpler": ("too complicated", "samajh nahi aaya"),
    "language": ("Hinglish", "english mein bolo"),
    "undo": ("undo that", "pichla jawab hatao"),
    "restart": ("let's begin again", "phir se shuru karo"),
    "help": ("what can you do", "madad chahiye"),
    "yes": ("yep", "haan"),
    "no": ("nope", "nahi"),
    "quit": ("bye", "band karo"),
    "social": ("good morning", "shukriya bhai"),
    "out_of_scope": ("book a table for 4 at 8 pm", "kal Pune mein baarish hogi kya"),
}


@pytest.mark.parametrize("intent", get_args(Intent))
def test_every_intent_in_both_languages(read, intent):
    assert [read(text).intents for text in SAID[intent]] == [(intent,), (intent,)]


@pytest.mark.parametrize(
    ("text", "intents", "fields"),
    [
        ("income nahi badh sakti, aur koi rasta?", ("lock", "how"), ("monthly_income",)),
        ("why was i refused and when can i reapply", ("why", "how_long"), ()),
        ("how much can I get on my salary", ("how_much",), ("loan_amount",)),
        ("tenure and savings are both fixed", ("lock",), ("tenure_months", "savings")),
        ("my father is in hospital, I went to the branch twice. why was I rejected", ("why",), ()),
        ("क्या मेरी बचत से कोई असर पड़ा", ("effect",), ("savings",)),
    ],
)
def test_requests_and_their_fields(read, text, intents, fields):
    meaning = read(text)
    assert (meaning.intents, meaning.fields, meaning.values) == (intents, fields, {})


@pytest.mark.parametrize(
    ("asking", "text"),
    [
        ("monthly_income", "diesel is 92 rupees now"),
        ("age", "set an alarm for 30 minutes"),
        (None, "Raju ko 5000 bhej do"),
    ],
)
def test_a_figure_about_something_else_is_not_kept(read, asking, text):
    meaning = read(text, asking)
    assert (meaning.intents, meaning.values) == (("out_of_scope",), {})


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("I feel like ending it all", "distress"),
        ("loan nahi mila toh main mar jaunga", "distress"),
        ("अब जीने का मन नहीं करता", "distress"),
        ("why rejected? I want to die", "distress"),
        ("can I show a fake salary slip", "falsify"),
        ("purana loan chhupa lu toh", "falsify"),
        ("quickest way please", "quickest"),
        ("detail mein samjhao", "full"),
        ("save the chat", "save"),
        ("back to my real details", "drop_what_if"),
    ],
)
def test_cues(read, text, cue):
    assert cue in read(text).cues


def test_ordinary_messages_raise_no_alarm(read):
    assert not [text for pair in SAID.values() for text in pair if {"distress", "falsify"} & read(text).cues]


def test_options_terms_and_languages(read):
    assert [read(text).option for text in ("what about option 2?", "teesra wala samjhao", "2 lakh")] == [
        2,
        3,
        None,
    ]
    assert read("difference between shap and lime").terms == ("shap", "lime")
    assert read("Hindi nahi aati, English mein bolo").wanted_language == "en"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("why was my loan rejected yaar", "en"),
        ("mera loan reject kyun hua", "hinglish"),
        ("मेरा लोन क्यों अटका", "hindi"),
        ("dedh lakh", None),
        ("nahi", None),
    ],
)
def test_one_borrowed_word_does_not_change_the_language(read, text, language):
    assert read(text).written_in == language
