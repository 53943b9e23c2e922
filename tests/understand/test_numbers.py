import tomllib

import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.languages import language, languages
from bot.understand.lexicon import lexicon
from bot.understand.quantities import find_quantities
from bot.understand.tokens import tokenise

seeded = settings(max_examples=150)


def quantities(text):
    return find_quantities(tokenise(text, lexicon(), str), lexicon().numbers, ())


def listed(code):
    return tomllib.loads((language(code).folder / "numbers.toml").read_text("utf-8"))


def spelt(number, code, pick):
    """A whole number in words, the Indian way, in any of the listed spellings."""
    tables = listed(code)

    def small(count):
        if str(count) in tables["values"]:
            return pick(tables["values"][str(count)].split())
        return f"{small(count // 10 * 10)} {small(count % 10)}"

    words = []
    for scale in (10_000_000, 100_000, 1_000, 100):
        count, number = divmod(number, scale)
        if count:
            words += [small(count), tables["scales"][str(scale)].split()[0]]
    return " ".join(words + ([small(number)] if number else []))


@seeded
@given(st.integers(1, 9_999_999), st.sampled_from(sorted(languages())), st.randoms(use_true_random=False))
def test_hundreds_in_words_come_back(hundreds, code, random):
    [found] = quantities(spelt(100 * hundreds, code, random.choice))
    assert (found.value, found.unsure) == (100 * hundreds, False)


@pytest.mark.parametrize("code", sorted(languages()))
def test_every_score_in_words_comes_back(code):
    for score in range(300, 901, 7):
        assert [q.value for q in quantities(spelt(score, code, lambda words: words[0]))] == [score]


@pytest.mark.parametrize("code", sorted(languages()))
def test_every_listed_spelling_has_its_own_value(code):
    for value, words in listed(code)["values"].items():
        for word in words.split():
            assert [q.value for q in quantities(f"{word} lakh")] == [float(value) * 100_000], word


@seeded
@given(st.integers(1, 10**9), st.sampled_from(["en_IN", "en_US"]), st.sampled_from(["{}", "₹{}", "Rs.{}/-"]))
def test_grouped_digits_come_back(number, locale, form):
    assert [q.value for q in quantities(form.format(format_decimal(number, locale=locale)))] == [number]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("45k", 45_000), ("1.2L", 120_000), ("1.5 cr", 15_000_000), ("dedh lakh", 150_000),
        ("dhai sau", 250), ("sawa do lakh", 225_000), ("paune teen lakh", 275_000), ("sawa lakh", 125_000),
        ("sadhe saat hazaar", 7_500), ("saath hazaar", 60_000), ("saat hazaar", 7_000),
        ("पौने दो लाख", 175_000),
        ("४५०००", 45_000), ("half a lakh", 50_000), ("a lakh and a half", 150_000), ("seven fifty", 750),
        ("two hundred and fifty thousand", 250_000), ("one point two five lakh", 125_000), ("50 000", 50_000),
        ("six eight five", 685), ("pandrah sau", 1_500), ("40 hajar che", 40_000), ("2 lakh do", 200_000),
        ("dhai saal", 30), ("2 years 3 months", 27), ("a year and a half", 18),
    ],
)  # fmt: skip
def test_ways_of_saying_one_quantity(text, value):
    assert [(q.value, q.unsure, q.ranged) for q in quantities(text)] == [(value, False, False)]


@pytest.mark.parametrize("text", ["bata do", "mere saath chalo", "which one", "what do I do", "look at it"])
def test_words_that_only_look_like_numbers(text):
    assert quantities(text) == []


@pytest.mark.parametrize(
    "text", ["20-25k", "do teen lakh", "between 3 and 5 lakh", "4 ya 5 saal", "kuch lakh"]
)
def test_ranges(text):
    assert [q.ranged for q in quantities(text)] == [True]


@pytest.mark.parametrize("text", ["pachtees hazaar", "ek lakh bees", "2,5 lakh"])
def test_a_doubtful_number_is_never_guessed_silently(read, text):
    meaning = read(text, "loan_amount")
    assert meaning.unclear and not meaning.values
