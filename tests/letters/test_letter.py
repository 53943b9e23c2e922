import datetime
import io
from html.parser import HTMLParser
from pathlib import Path

import pytest
from pypdf import PdfReader

from bot.errors import KyunError
from bot.letters.letter import FORMATS, write_letter
from bot.product.spec import Lender
from tests.narrate.golden import assert_golden
from tests.narrate.samples import LANGUAGES, LENDER, approved, denied, product

GOLDEN = Path(__file__).parent / "golden"
DATE = datetime.date(2027, 1, 2)
MARKUP = '<script>x</script> &amp; #read("a") *b* $c$ {{ 7 * 7 }}'


def letter(lender=None, explanation=None, **choices):
    return write_letter(lender or product(), explanation or denied(), date=DATE, **choices)


def words(content):
    return " ".join(content.decode().split())


@pytest.mark.parametrize(
    ("form", "language", "format"),
    [*(("india", code, "text") for code in LANGUAGES), ("india", "en", "html"), ("reg-b", "en", "text")],
)
def test_golden_letter(form, language, format):
    text = letter(form=form, language=language, format=format, name="Test Applicant").decode()
    assert_golden(text, GOLDEN / f"{form}.{language}{FORMATS[format].suffix}")


@pytest.mark.parametrize("form", ["india", "reg-b"])
@pytest.mark.parametrize("standing", ["demo", "estimate"])
def test_only_a_model_that_decides_writes_in_the_lenders_name(standing, form):
    text = words(letter(product(standing=standing), form=form))
    assert text.startswith(standing.capitalize())
    assert LENDER.name not in text and "We have denied" not in text


def test_details_that_the_spec_lacks_are_left_out():
    text = words(write_letter(product(lender=Lender()), denied(id=None), date=None))
    assert text.startswith("The decision on your loan application Loan Personal loan Dear applicant,")
    assert "Contact" not in text and "For None" not in text


def test_the_approved_are_told_their_room_and_no_options():
    text = words(letter(explanation=approved()))
    assert "How much room you have" in text and "Option" not in text


def test_a_lenders_own_contacts_reach_the_letter():
    lender = product(overrides={"locales/contacts.toml": "[ombudsman]\nfile_within_days = 45"})
    assert "File within 45 days" in words(letter(lender))


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"form": "reg-b", "language": "hindi"}, "English only"),
        ({"form": "reg-b", "explanation": approved()}, "is approved"),
        ({"form": "reg-b", "lender": product(lender=Lender("Example"))}, "lender.address, lender.regulator"),
        ({"format": "pdf", "name": "தமிழ்"}, "html and text take any"),
        ({"form": "uk"}, "india, reg-b"),
        ({"format": "docx"}, "text, html, pdf"),
    ],
)
def test_a_letter_that_cannot_be_written_is_refused(choices, cause):
    with pytest.raises(KyunError, match=cause):
        letter(**choices)


def test_a_page_keeps_names_as_text_and_loads_nothing():
    tags, text = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = text.append
    parser.feed(letter(product(lender=Lender(MARKUP)), format="html", name=MARKUP).decode())
    assert not {"script", "link", "src", "href"} & set(tags)
    assert f"Dear {MARKUP}," in text


def test_a_pdf_keeps_names_as_text_and_marks_every_page_of_a_demo():
    content = letter(product(standing="demo"), format="pdf", name=MARKUP)
    pages = [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]
    assert MARKUP in pages[0] and "₹4,00,000" in pages[0]
    assert all("not a letter from any lender" in page for page in pages)
    assert content == letter(product(standing="demo"), format="pdf", name=MARKUP)


def test_a_hindi_pdf_carries_its_own_devanagari_font():
    page = PdfReader(io.BytesIO(letter(format="pdf", language="hindi"))).pages[0]
    assert all("NotoSans" in font["/BaseFont"] for font in page["/Resources"]["/Font"].values())
    assert "लोन" in page.extract_text()
