import shutil
from contextlib import suppress

import bot.locales
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import KyunError
from bot.languages import language, languages, package_folder
from bot.narrate.blocks import Card, Items, Paragraph, Table
from bot.narrate.checks import language_faults, override_faults
from bot.narrate.narrator import Narrator
from bot.narrate.report import Report
from bot.narrate.safe import printable
from bot.product.features import Feature, Wording
from tests.narrate.samples import denied, product

PHRASES = "locales/en_IN/narrative.po"
STANDING = "templates/narrative/standing.j2"


def phrase(key, text, flags=""):
    return f'{flags}msgid "{key}"\nmsgstr "{text}"\n\n'


@pytest.mark.parametrize(
    ("currency", "amount", "expected"),
    [
        ("INR", 600_000, "₹6,00,000"),
        ("INR", 10_547.4, "₹10,547"),
        ("INR", 0.5, "₹0.50"),
        ("INR", -0.0, "₹0"),
        ("USD", 1_250_000, "$1,250,000"),
        (None, 3500, "3,500"),
    ],
)
def test_money(currency, amount, expected):
    assert Narrator(product(currency=currency)).money(amount) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("en", ["0 months", "1 month", "1.5 months", "18 months"]),
        ("hinglish", ["0 mahine", "1 mahina", "1.5 mahine", "18 mahine"]),
    ],
)
def test_months_are_never_turned_into_years(code, expected):
    assert [Narrator(product(), code).months(count) for count in (0, 1, 1.5, 18)] == expected


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert [Narrator(product()).percent(p) for p in (0, 0.0004, 0.72, 0.999, 1)] == [
        "0%",
        "0.04%",
        "72%",
        "99.9%",
        "100%",
    ]


@given(st.floats(allow_nan=False), st.floats(allow_nan=False))
def test_any_two_numbers_are_shown_in_their_true_order(one, other):
    narrator = Narrator(product())
    shown = [narrator.value(Feature("x"), a, against=[b]) for a, b in ((one, other), (other, one))]
    first, second = (float(text.replace(",", "").replace("∞", "inf")) for text in shown)
    assert (first < second, first > second) == (one < other, one > other)


def test_a_distance_that_equals_a_special_code_is_still_a_number():
    assert Narrator(product()).distance("trades", 100, 4) == "96"


def test_a_distance_is_never_rounded_short():
    narrator = Narrator(product())
    assert narrator.distance("debt_ratio", 0.203948, 0.1) == "11%"
    assert narrator.distance("income", 40_000.555, 45_000) == "₹5,000"
    assert narrator.distance("years_here", 0.1 + 0.2, 0.1) == "0.2 years"


def test_an_untranslated_caution_is_kept_but_an_untranslated_statement_is_not():
    feature = Feature("x", wording=Wording(caution={"en": "Careful."}, statement={"en": "It is {value}."}))
    narrator = Narrator(product(), "hinglish")
    assert (narrator.wording(feature, "caution"), narrator.wording(feature, "statement", value=1)) == (
        "Careful.",
        "",
    )


def test_a_question_for_a_bare_column():
    assert Narrator(product()).question("owns_home") == "What should I put down for owns home: no or yes?"


@given(st.text(st.characters(exclude_categories=())))
def test_printable_text_is_one_line_with_no_controls(text):
    shown = printable(text + "\x1b[2J\u202e\n")
    assert len(shown.encode().decode().splitlines()) == 1
    assert not [one for one in shown if ord(one) < 32 or 127 <= ord(one) < 160 or one == "\u202e"]


def test_a_value_is_never_read_as_a_placeholder_or_a_template():
    label = "{value} {{ 7 * 7 }} 5%\x1b\n\n[/]"
    said = Narrator(product()).say("reason.number", label=label, value="1")
    assert said == "{value} {{ 7 * 7 }} 5% [/]: yours is 1."


def test_a_template_makes_every_kind_of_block_even_within_a_macro():
    source = (
        '{% macro plan() %}{{ card("Title", ["step", none]) }}{% endmacro %}\n'
        "One\n{{ text }}\n\nTwo\n{{ plan() }}\n"
        "{% set lines %}\na\n\nb\n{% endset %}{{ items(lines, numbered=true) }}{{ items([]) }}\n"
        '{{ table(["h"], [[1]]) }}'
    )
    assert Narrator(product(overrides={"templates/x.j2": source})).blocks("x.j2", text="x\n\ny") == (
        Paragraph("One x y"),
        Paragraph("Two"),
        Card("Title", ("step",)),
        Items(("a", "b"), numbered=True),
        Table(("h",), (("1",),)),
    )


def test_a_lender_overrides_a_phrase_a_template_and_a_contact():
    overrides = {
        PHRASES: phrase("options.title", "Ways forward") + phrase("own.call", "Call {number}."),
        STANDING: '{{ say("own.call", number=contacts.fraud.helpline) }}',
        "locales/contacts.toml": '[fraud]\nhelpline = "0000"',
    }
    assert list(override_faults(overrides)) == []
    text = Report(product(overrides=overrides), denied()).text
    assert "Ways forward" in text and "Call 0000." in text
    assert "Ways forward" not in Report(product(), denied()).text
    assert "Ways forward" not in Report(product(overrides=overrides), denied(), "hinglish").text


@pytest.mark.parametrize(
    ("path", "text", "fault"),
    [
        (STANDING, "\n{% if %}", "standing.j2, line 2"),
        pytest.param(STANDING, "{{ " + "(" * 3000, "nested too deeply", id="deep"),
        (STANDING, "{{ spce }}", "Did you mean 'spec'"),
        (STANDING, "{{ 1 | nope }}", "nope"),
        (STANDING, '{{ say("plan.todya") }}', "Did you mean 'plan.today'"),
        (STANDING, '{{ say("plan.first") }}', "is not given time"),
        (STANDING, '{% include "nowhere.j2" %}', "does not exist"),
        ("templates/narrative/stor.j2", "", "Did you mean 'narrative/story.j2'"),
        (PHRASES, phrase("plan.todya", "x"), "Did you mean 'plan.today'"),
        (PHRASES, phrase("plan.first", "{months}"), "The English has: {time}"),
        (PHRASES, phrase("plan.today", "x", "#, fuzzy\n"), "fuzzy"),
        (PHRASES, "plan.today = now", "not a valid catalogue"),
        ("locales/en/narrative.po", "", "never read"),
        ("locales/contacts.toml", "[frod]", "Did you mean 'fraud'"),
        ("locales/contacts.toml", "[bureau]\ndispute_days = 'soon'", "written like 30"),
        ("locales/contacts.toml", "[", "not valid TOML"),
    ],
)
def test_a_broken_override_is_found(path, text, fault):
    (found,) = override_faults({path: text})
    assert fault in found and path in found


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ nothing }}", "'nothing' is undefined"),
        ("{{ say.__self__ }}", "unsafe"),
        ("{{ lender.reference }}", "unsafe"),
        ("{{ contacts.clear() }}", "unsafe"),
        ('{{ say("no.such") }}', "no phrase"),
    ],
)
def test_a_broken_template_names_its_file_and_line_when_it_runs(source, cause):
    lender = product(overrides={"templates/x.j2": "\n" + source})
    with pytest.raises(KyunError, match=f"templates/x.j2, line 2: .*{cause}"):
        Narrator(lender).render("x.j2", lender=lender)


PO_PIECES = [
    "msgid ", "msgstr ", "msgid_plural ", "msgstr[0] ", "msgstr[7] ", "msgstr[x] ", "msgctxt ", '""', '"',
    "\n", "#, ", "#~ ", "#: ", '"plan.today"', '"{x}"', '"Plural-Forms: nplurals=2; plural=n/;"', "\\",
    '"Language: ?"', '"Content-Type: text/plain; charset=x"', 'msgid ""\nmsgstr ',
]  # fmt: skip
TEMPLATE_PIECES = [
    "{{ ", " }}", "{% ", " %}", "{#", "say(", ")", '"a"', "1", "if x", "endif", "include ", "|", "[", "]",
]  # fmt: skip


@given(st.lists(st.sampled_from(PO_PIECES)), st.lists(st.sampled_from(TEMPLATE_PIECES)))
def test_a_mangled_override_gives_a_fault_or_a_story_and_never_a_crash(catalogue, template):
    overrides = {PHRASES: "".join(catalogue), STANDING: "".join(template)}
    assert all(fault.startswith((PHRASES, STANDING)) for fault in override_faults(overrides))
    with suppress(KyunError):
        assert "Option 1" in Report(product(overrides=overrides), denied()).text


@pytest.fixture
def new_language(tmp_path, monkeypatch):
    """The folder of a language that is, so far, a copy of English."""
    shutil.copytree(package_folder("locales") / "en_IN", tmp_path / "en_IN")
    shutil.copy(package_folder("locales") / "contacts.toml", tmp_path)
    folder = shutil.copytree(tmp_path / "en_IN", tmp_path / "de_DE")
    (folder / "language.toml").write_text(f'code = "de"\nname = "{tmp_path.name}"')
    monkeypatch.setattr(bot.locales, "__path__", [str(tmp_path)])
    languages.cache_clear()
    yield folder
    languages.cache_clear()


def rewrite(file, old, new):
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def test_a_new_language_is_a_folder_and_no_code(new_language):
    rewrite(new_language / "narrative.po", "What you can do", "Was Sie tun können")
    assert list(language_faults(language("de"))) == []
    text = Report(product(), denied(), "de").text
    assert "Was Sie tun können" in text and "600.000\xa0₹" in text


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('msgid "plan.today"\nmsgstr "you can do this today"', "", "has no translation"),
        ('"you can do this today"', '""', "empty or marked fuzzy"),
        ('msgid "plan.today"', '#, fuzzy\nmsgid "plan.today"', "empty or marked fuzzy"),
        ("one option, and {time}", "one option", "wrong placeholders"),
    ],
)
def test_a_faulty_translation_is_found(new_language, old, new, fault):
    rewrite(new_language / "narrative.po", old, new)
    (found,) = language_faults(language("de"))
    assert fault in found
