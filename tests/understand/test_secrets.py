import pytest

from bot.understand.secrets import HIDDEN, redact


@pytest.mark.parametrize(
    ("form", "secret", "kind"),
    [
        ("my pan is {}", "ABCPE1234F", "pan"),
        ("{}", "abcpe1234f", "pan"),
        ("{}", "2345 6789 0123", "aadhaar"),
        ("आधार {}", "२३४५६७८९०१२३", "aadhaar"),
        ("card {}", "4111-1111-1111-1111", "card"),
        ("the OTP is {}", "48213", "otp"),
        ("{} ye raha otp", "550123", "otp"),
        ("cvv {}", "712", "otp"),
    ],
)
def test_a_secret_is_hidden_and_never_read(read, form, secret, kind):
    meaning = read(form.format(secret), "savings")
    assert (meaning.secrets, meaning.values) == ((kind,), {})
    assert redact(form.format(secret)) == form.format(HIDDEN)


@pytest.mark.parametrize("text", ["450000", "1,00,00,00,000", "salary 45000, no otp came", "1000000000"])
def test_amounts_are_left_alone(text):
    assert redact(text) == text


def test_the_rest_of_the_line_is_read(read):
    meaning = read("otp 482913 and salary 40000", "monthly_income")
    assert (meaning.values, meaning.secrets) == ({"monthly_income": 40_000}, ("otp",))
