"""A number as someone typed it: "₹6,00,000", "Rs. 15,00,000/-", "72%", "3+", "1.234,5", "४५०००"."""

import math
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

from bot.tables.cells import tidy

Mark: TypeAlias = Literal[".", ","]
Suffix: TypeAlias = Literal["", "percent", "months", "years"]

_LONGEST = 64
_BARE = re.compile(r"-?[0-9]{1,15}(\.(?![0-9]{3}$)[0-9]{1,20})?")
_RUPEES = r"₹|rs\.?|inr|rupees?|रु\.?|रुपये"
_CURRENCY = rf"{_RUPEES}|[$€£]|usd|eur|gbp|dm"
_SCALES = {
    "k": 10**3, "thousand": 10**3, "hazar": 10**3, "hazaar": 10**3, "हजार": 10**3,
    "l": 10**5, "lac": 10**5, "lacs": 10**5, "lakh": 10**5, "lakhs": 10**5, "लाख": 10**5,
    "million": 10**6, "cr": 10**7, "crore": 10**7, "crores": 10**7,
}  # fmt: skip
SUFFIXES: dict[str, Suffix] = {
    "%": "percent", "percent": "percent", "pct": "percent",
    "month": "months", "months": "months", "mo": "months", "mos": "months", "mahine": "months",
    "year": "years", "years": "years", "yr": "years", "yrs": "years", "saal": "years",
}  # fmt: skip
CURRENCY = re.compile(_CURRENCY)
# None where the sign is that of several currencies.
_CURRENCY_CODES = {_RUPEES: "INR", "€|eur": "EUR", "£|gbp": "GBP", "usd": "USD", r"\$": None}
_FIGURE = re.compile(
    rf"(?P<sign>[-+])? ?(?P<before>{_CURRENCY})? ?(?P<inner_sign>-)?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<exponent>e[-+]?\d{1,3}|\.)?\+?"
    rf" ?(?P<scale>{'|'.join(_SCALES)})? ?(?:(?P<after>{_CURRENCY})|(?P<suffix>{'|'.join(SUFFIXES)}))?"
    r" ?(?P<only>/[-=]?)?"
)
# Thousands come in threes, or in India in twos before the last three.
_DIGITS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"(\d*|(?!0)\d{1,3}([,' ]\d{3})+|(?!0)\d{1,2}([, ]\d\d)+[, ]\d{3})(?:\.(?P<part>\d+))?"),
    ",": re.compile(r"(\d*|(?!0)\d{1,3}([.' ]\d{3})+)(?:,(?P<part>\d+))?"),
}
_LOOKALIKES = str.maketrans("−–’", "--'")


class Figure(NamedTuple):
    readings: dict[Mark, float]  # Its value under each decimal mark that it can be read with.
    suffix: Suffix = ""
    in_full: bool = False  # It has a currency or a word such as "lakh", so it is not in thousands.

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


def parse_figure(text: str) -> Figure | None:
    """None where the text is not one finite number."""
    if bare := _BARE.fullmatch(text):
        value = float(text)
        return Figure({".": value} if bare[1] else {".": value, ",": value})
    text = tidy(text)
    if len(text) > _LONGEST or any(unicodedata.category(letter) == "No" for letter in text):
        return None  # Normalising would turn 5² into 52.
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_LOOKALIKES).split())
    # Accountants put a negative amount in brackets.
    found = _FIGURE.fullmatch(f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text)
    if not found or (found["sign"] and found["inner_sign"]):
        return None
    currency = found["before"] or found["after"] or ""
    readings = {mark: number for mark in _DIGITS if (number := _reading(found, mark)) is not None}
    if len(set(readings.values())) > 1 and (found["only"] or re.fullmatch(_RUPEES, currency)):
        del readings[","]  # Rupees are written with a decimal point.
    suffix = SUFFIXES.get(found["suffix"], "")
    return Figure(readings, suffix, bool(currency or found["scale"])) if readings else None


def currency_in(texts: Iterable[str]) -> str | None:
    """The ISO code of the currency that these cells and headings name, if they name just one."""
    text = " ".join(texts).casefold()
    named = [
        code for sign, code in _CURRENCY_CODES.items() if re.search(rf"(?<![a-z])({sign})(?![a-z])", text)
    ]
    return named[0] if len(named) == 1 else None


def _reading(found: re.Match[str], mark: Mark) -> float | None:
    digits = _DIGITS[mark].fullmatch(found["digits"])
    exponent = (found["exponent"] or "").rstrip(".")
    if not digits or (exponent and digits[1] and not digits[1].isdecimal()):
        return None
    whole = "".join(filter(str.isdecimal, digits[1]))
    size = Decimal(f"0{whole}.{digits['part'] or 0}{exponent}") * _SCALES.get(found["scale"], 1)
    number = float(-size if "-" in (found["sign"], found["inner_sign"]) else size)
    return number if math.isfinite(number) else None
