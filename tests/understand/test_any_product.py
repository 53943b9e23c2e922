import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import bot
from bot.understand.reader import Reader

CATEGORIES = {
    "home": ["owner", "rent", "parents"],
    "has_tractor": ["no", "yes"],
    "time_on_farm": ["under 1 year", "1 to 4 years", "4 years or more"],
}


@pytest.fixture(scope="module")
def reader():
    """A product with bare column names, and no spec."""
    random = np.random.default_rng(0)
    numbers = {"income": (50, 300), "herdSize": (0, 40), "wells_dug_last_12_months": (0, 5)}
    frame = pd.DataFrame(
        {name: random.integers(*span, 200) for name, span in numbers.items()}
        | {name: random.choice(levels, 200) for name, levels in CATEGORIES.items()}
    )
    frame["mths_since_last_delinq"] = np.where(frame["herdSize"] > 20, random.integers(1, 80, 200), np.nan)
    rest = make_pipeline(SimpleImputer(), StandardScaler())
    steps = make_column_transformer((OneHotEncoder(), list(CATEGORIES)), remainder=rest)
    model = make_pipeline(steps, LogisticRegression()).fit(frame, frame["income"] > 150)
    return Reader(bot.from_estimator(model, frame, good=True))


@pytest.mark.parametrize(
    ("asking", "text", "values"),
    [
        ("income", "129", {"income": 129}),
        ("income", "salary 120 and herd size 12", {"income": 120, "herdSize": 12}),
        ("herdSize", "koi nahi", {"herdSize": 0}),
        ("herdSize", "14 cows", {"herdSize": 14}),
        ("home", "I live with my parents", {"home": "parents"}),
        ("has_tractor", "haan hai", {"has_tractor": "yes"}),
        ("has_tractor", "no I don't", {"has_tractor": "no"}),
        ("time_on_farm", "dhai saal", {"time_on_farm": "1 to 4 years"}),
        ("time_on_farm", "8 months", {"time_on_farm": "under 1 year"}),
        ("time_on_farm", "4 years or more", {"time_on_farm": "4 years or more"}),
        ("time_on_farm", "4 years", {}),
        (None, "what if wells_dug_last_12_months was 3", {"wells_dug_last_12_months": 3}),
        ("mths_since_last_delinq", "never", {"mths_since_last_delinq": None}),
        ("mths_since_last_delinq", "kabhi nahi", {"mths_since_last_delinq": None}),
        ("mths_since_last_delinq", "2 years ago", {"mths_since_last_delinq": 24}),
        (None, "yes", {}),
    ],
)
def test_values(reader, asking, text, values):
    assert reader.read(text, asking=asking).values == values


@pytest.mark.parametrize(
    ("text", "intent", "field"),
    [
        ("herd size nahi badh sakta", "lock", "herdSize"),
        ("did the wells matter", "effect", "wells_dug_last_12_months"),
    ],
)
def test_questions_name_fields_by_their_columns(reader, text, intent, field):
    meaning = reader.read(text)
    assert (meaning.intents, meaning.fields) == ((intent,), (field,))
