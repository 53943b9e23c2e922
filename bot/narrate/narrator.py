"""One product's voice in one language: its phrases, templates, labels and figures."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

from babel.lists import format_list

from bot import languages
from bot.errors import KyunError, did_you_mean
from bot.narrate.blocks import Blocks, as_text
from bot.narrate.catalogue import Catalogue, capitalised, fill, own_files, shipped_files
from bot.narrate.contacts import read_contacts
from bot.narrate.figures import exactly, places_for, rounded, written
from bot.narrate.safe import printable
from bot.narrate.templating import PAGE, sandbox
from bot.narrate.values import NUMBERS, as_shown, is_amount, naturally_rounded, special_code
from bot.product.features import Feature, Level, Text, Value
from bot.product.product import Product, per_product

Which = Literal["statement", "step", "caution", "find_out", "why_asked", "question"]
# Where a lender has not translated these, a plain sentence in the reader's language says the same.
_NEVER_BORROWED: tuple[Which, ...] = ("statement", "step", "question")
_ZERO, _HUNDRED = Decimal(0), Decimal(100)
_MEANT_DIGITS = 12  # All that a figure means: 0.1 + 0.2 is 0.3.

# What every template can call or read, besides the block makers and what it is given.
HELPERS = (
    "say", "has", "label", "value", "exact", "distance", "money", "months", "percent", "out_of_100", "number",
    "join", "question", "wording", "translated", "capitalised", "feature", "contacts", "spec",
)  # fmt: skip


class Narrator:
    """Cheap to make. Wherever a feature is wanted, its name will do."""

    capitalised = staticmethod(capitalised)

    def __init__(self, product: Product, language: str = languages.DEFAULT_LANGUAGE) -> None:
        self.product = product
        self.spec = product.spec
        self.language = languages.language(language)
        self._catalogue = _catalogue(product, self.language)

    def say(self, key: str, /, **values: object) -> str:
        """A phrase with its placeholders filled. `count` also chooses the plural form."""
        phrase = self._catalogue.get(key)
        if phrase is None:
            raise KyunError(f"There is no phrase {key!r}.{did_you_mean(key, self._catalogue.keys())}")
        count = values.get("count")
        if isinstance(count, int):  # So many things, and never a calendar year.
            values["count"] = self._written(Decimal(count), count=True)
        return self._fill(phrase.form(float(count) if isinstance(count, NUMBERS) else None), values)

    def has(self, key: str) -> bool:
        return self._catalogue.get(key) is not None

    def blocks(self, template: str, /, **context: object) -> Blocks:
        return sandbox(self.product.overrides).write(template, self._helpers | context).blocks()

    def render(self, template: str, /, **context: object) -> str:
        """A template as plain text. One named *.html.j2 is a page: escaped, and laid out as written."""
        if template.endswith(PAGE):
            return sandbox(self.product.overrides).write(template, self._helpers | context)[:]
        return as_text(self.blocks(template, **context))

    @property
    def contacts(self) -> Mapping[str, Any]:
        return _contacts(self.product)

    def feature(self, feature: Feature | str) -> Feature:
        return self.spec.schema[feature] if isinstance(feature, str) else feature

    def translated(self, text: Text) -> str:
        """The lender's words in this language, or else in English, or else nothing."""
        return printable(text.get(self.language.code) or text.get(languages.DEFAULT_LANGUAGE, ""))

    def label(self, feature: Feature | str) -> str:
        feature = self.feature(feature)
        return self.translated(feature.wording.label) or _spaced(feature.name)

    def wording(self, feature: Feature | str, which: Which, /, **values: object) -> str:
        """The lender's own sentence about a feature, or "" where there is none."""
        text: Text = getattr(self.feature(feature).wording, which)
        own = text.get(self.language.code, "") if which in _NEVER_BORROWED else self.translated(text)
        return capitalised(self._fill(own, values))

    def question(self, feature: Feature | str) -> str:
        feature = self.feature(feature)
        if own := self.wording(feature, "question"):
            return own
        if not feature.is_category:
            return self.say("question.number", label=self.label(feature))
        choices = self.join((self._level(level) for level in feature.categories), "or")
        return self.say("question.category", label=self.label(feature), choices=choices)

    def value(self, feature: Feature | str, value: Value, *, against: Iterable[Value] = ()) -> str:
        """A value with its unit, in words where it is no quantity.

        Long fractions are rounded, but never onto or across zero, a rule's limit or any of `against`.
        """
        feature = self.feature(feature)
        if not is_amount(feature, value):
            return self._in_words(feature, value)
        limits = [
            n
            for rule in self.spec.rules
            if rule.feature == feature.name
            for n in (rule.minimum, rule.maximum)
        ]
        marks = (0, *limits, *(other for other in against if other != value))
        others = [as_shown(feature, mark) for mark in marks if is_amount(feature, mark)]
        number = as_shown(feature, value)
        return self._with_unit(feature, naturally_rounded(feature, number, apart_from=others))

    def exact(self, feature: Feature | str, value: Value) -> str:
        """A value with every digit: for a plan's figures and a rule's limits."""
        feature = self.feature(feature)
        if not is_amount(feature, value):
            return self._in_words(feature, value)
        number = as_shown(feature, value)
        return self._with_unit(feature, rounded(number, places_for(number, _MEANT_DIGITS)))

    def distance(self, feature: Feature | str, old: Value, new: Value) -> str:
        """How far apart two quantities are, in the feature's unit. Rounded up, or a step would fall short."""
        feature = self.feature(feature)
        size = abs(as_shown(feature, new) - as_shown(feature, old))
        shown = naturally_rounded(feature, size)
        if shown < rounded(size, places_for(size, _MEANT_DIGITS)):
            shown += Decimal(1).scaleb(int(shown.as_tuple().exponent))
        return self._with_unit(feature, shown)

    def number(self, number: float, places: int | None = None) -> str:
        decimal = exactly(number)
        return self._written(rounded(decimal, places_for(decimal, 4) if places is None else places))

    def money(self, amount: float) -> str:
        """An amount in whole units of the currency, or with its fraction where it is small."""
        decimal = exactly(amount)
        return self._written(rounded(decimal, 0 if abs(decimal) >= _HUNDRED else 2), money=True)

    def months(self, count: float) -> str:
        return self.say("unit.months", count=count)

    def percent(self, share: float, *, against: Iterable[float] = ()) -> str:
        """0.72 as 72%. Never rounded onto or across 0, 1 or any of `against`."""
        return self.say("unit.percent", number=self.out_of_100(share, against=against))

    def out_of_100(self, share: float, *, against: Iterable[float] = ()) -> str:
        others = [_ZERO, _HUNDRED, *(exactly(other, 100) for other in against if other != share)]
        return self._written(rounded(exactly(share, 100), 0, apart_from=others))

    def join(self, items: Iterable[object], word: Literal["and", "or"] = "and") -> str:
        style: Literal["standard", "or"] = "standard" if word == "and" else "or"
        return format_list([printable(str(item)) for item in items], style, self.language.locale)

    @cached_property
    def _helpers(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in HELPERS}

    def _fill(self, text: str, values: Mapping[str, object]) -> str:
        return printable(fill(text, {name: self._as_text(value) for name, value in values.items()}))

    def _as_text(self, value: object) -> str:
        if isinstance(value, Decimal):
            return self._written(value)
        return self.number(float(value)) if isinstance(value, NUMBERS) else str(value)

    def _written(self, number: Decimal, *, money: bool = False, count: bool = False) -> str:
        return written(number, self.language.locale, currency=self.spec.currency, money=money, count=count)

    def _with_unit(self, feature: Feature, number: Decimal) -> str:
        if feature.unit in ("percent", "ratio"):
            return self.say("unit.percent", number=number)
        if feature.unit in ("years", "months"):
            return self.say(f"unit.{feature.unit}", count=number)
        return self._written(number, money=feature.unit == "money")

    def _in_words(self, feature: Feature, value: Value) -> str:
        if value is None or value != value:
            return self.say("value.missing")
        if code := special_code(feature, value):
            named = self.translated(code.label) or _spaced(code.name or "")
            return named or self.say("value.code", code=code.value)
        return self._level(
            next((level for level in feature.categories if level.value == value), Level(value))
        )

    def _level(self, level: Level) -> str:
        if own := self.translated(level.label):
            return own
        if isinstance(level.value, bool):
            return self.say("value.yes" if level.value else "value.no")
        return _spaced(
            str(level.value).removesuffix(".0") if isinstance(level.value, float) else str(level.value)
        )


def _spaced(name: str) -> str:
    return printable(name.replace("_", " ").strip() or name)


@per_product
def _contacts(product: Product) -> dict[str, Any]:
    return read_contacts(product.overrides)


@per_product
def _catalogues(_product: Product) -> dict[languages.Language, Catalogue]:
    return {}


def _catalogue(product: Product, language: languages.Language) -> Catalogue:
    """A language's phrases, with English for any that it lacks."""
    made = _catalogues(product)
    if language not in made:
        spoken = dict.fromkeys([language, languages.language(languages.DEFAULT_LANGUAGE)])
        files = [file for one in spoken for file in (*own_files(product.overrides, one), *shipped_files(one))]
        made[language] = Catalogue(tuple(files))
    return made[language]
