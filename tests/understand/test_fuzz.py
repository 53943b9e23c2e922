import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import KyunError
from bot.understand.lexicon import lexicon
from bot.understand.reader import FIGURE_LIMIT, MESSAGE_LIMIT
from bot.understand.secrets import redact

seeded = settings(max_examples=400)

WORDS = sorted({" ".join(phrase) for phrase in lexicon().marks.tags})
FIGURES = [
    "0",
    "3",
    "45",
    "720",
    "45k",
    "2 lakh",
    "3 saal",
    "10%",
    "half",
    "dedh",
    "1,2",
    "-1",
    "9" * 400,
    "2019",
]
SUBJECTS = [
    "salary",
    "emi",
    "loan",
    "card",
    "limit",
    "cibil",
    "late",
    "wife",
    "what if",
    "at least",
    ",",
    ".",
    "?",
]
pieces = st.one_of(*map(st.sampled_from, (WORDS, FIGURES, SUBJECTS)))
messages = st.lists(pieces, max_size=12).map(" ".join) | st.text(max_size=40)


@seeded
@given(messages, st.integers(0, 13))
def test_any_message_gives_a_sound_meaning(demo, read, text, asked):
    meaning = read(text, [None, *(feature.name for feature in demo.schema.inputs)][asked])
    assert meaning.intents
    json.dumps(meaning.to_dict(), allow_nan=False)
    for name, value in meaning.values.items():
        feature = demo.schema[name]
        if isinstance(value, str):
            assert value in [level.name or level.value for level in feature.categories + feature.special]
        elif value is not None:
            assert (feature.minimum or 0) <= value <= (feature.maximum or math.inf)
    assert meaning.bounds.keys() <= {*meaning.values, *meaning.deltas, *meaning.ratios}


@seeded
@given(st.text("0123456789 -,.otpan", max_size=40))
def test_hiding_secrets_leaves_no_long_number(text):
    assert not any(word.isdigit() and 12 <= len(word) <= 19 for word in redact(text).split())


def test_a_message_past_the_limit_is_not_read(read):
    assert read("45k".ljust(MESSAGE_LIMIT), "savings").values == {"savings": 45_000}
    meaning = read("45k".ljust(MESSAGE_LIMIT + 1), "savings")
    assert meaning.too_long and not meaning.values
    assert [read("1k + " * count, "savings").too_long for count in (FIGURE_LIMIT, FIGURE_LIMIT + 1)] == [
        False,
        True,
    ]


def test_a_change_of_nothing_is_read(read):
    assert read("what if I borrow 0 more").deltas == {"loan_amount": 0}


def test_an_unknown_field_is_refused(read):
    with pytest.raises(KyunError, match="savings"):
        read("45k", "savngs")
