"""A letter's content, and the formats that it is written in."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass

from babel.dates import format_date

from bot.errors import KyunError
from bot.explanation.facts import Explanation
from bot.languages import DEFAULT_LANGUAGE
from bot.letters.pages import as_html, as_pdf, as_plain_text
from bot.narrate.blocks import Blocks
from bot.narrate.narrator import Narrator
from bot.narrate.story import compose
from bot.product.product import Product


@dataclass(frozen=True)
class Format:
    suffix: str
    media_type: str
    write: Callable[[Narrator, Blocks], bytes]


FORMATS = {
    "text": Format(".txt", "text/plain; charset=utf-8", as_plain_text),
    "html": Format(".html", "text/html; charset=utf-8", as_html),
    "pdf": Format(".pdf", "application/pdf", as_pdf),
}
FORMS = {"india": "letters/india.j2", "reg-b": "letters/reg_b.j2"}
_REG_B_DETAILS = ("name", "address", "regulator")


def write_letter(
    product: Product,
    explanation: Explanation,
    *,
    date: datetime.date | None,
    language: str = DEFAULT_LANGUAGE,
    format: str = "text",
    form: str = "india",
    name: str | None = None,
) -> bytes:
    """The bytes of a letter to the applicant `name`. Nothing is written to the disk."""
    if format not in FORMATS:
        raise KyunError(f"There is no letter format {format!r}; choose from {', '.join(FORMATS)}.")
    narrator = Narrator(product, language)
    return FORMATS[format].write(
        narrator, letter_blocks(narrator, explanation, date=date, form=form, name=name)
    )


def letter_blocks(
    narrator: Narrator,
    explanation: Explanation,
    *,
    date: datetime.date | None,
    form: str = "india",
    name: str | None = None,
) -> Blocks:
    if form not in FORMS:
        raise KyunError(f"There is no letter form {form!r}; choose from {', '.join(FORMS)}.")
    if form == "reg-b":
        _check_regulation_b(narrator, explanation)
    locale = "en_US" if form == "reg-b" else narrator.language.locale
    ruled = {rule.feature for rule in narrator.spec.rules}
    details = [
        (
            narrator.capitalised(narrator.label(feature)),
            narrator.value(feature, explanation.values[feature.name]),
        )
        for feature in narrator.spec.schema.inputs
        # A protected trait that had no effect must not read as one that was used.
        if not feature.protected or explanation.shap.values[feature.name] or feature.name in ruled
    ]
    return compose(
        narrator,
        explanation,
        FORMS[form],
        date=date and format_date(date, "long", locale),
        name=name,
        details=details,
    )


def _check_regulation_b(narrator: Narrator, explanation: Explanation) -> None:
    if narrator.language.code != DEFAULT_LANGUAGE:
        raise KyunError("A Regulation B notice is written in English only. Use --lang en.")
    if explanation.decision.approved:
        raise KyunError("A Regulation B notice is for a denial, and this application is approved.")
    lacking = [f"lender.{key}" for key in _REG_B_DETAILS if not getattr(narrator.spec.lender, key)]
    if lacking and narrator.spec.standing == "decides":
        raise KyunError(f"A Regulation B notice must state {', '.join(lacking)}. Add that to product.toml.")
