"""The filters on features in one parsed line."""

from collections.abc import Iterator
from dataclasses import replace

from bot.desk.filters import OPPOSITES, Comparison, Filter, OneOf, Sign
from bot.product.features import Feature, Value
from bot.product.product import Product
from bot.product.values import decode_value
from bot.understand.levels import answer_to
from bot.understand.lexicon import lexicon
from bot.understand.linking import Link, Linker
from bot.understand.parsing import Parsed
from bot.understand.subjects import Mention, Strength
from bot.understand.tokens import tokenise
from bot.understand.units import in_unit
from bot.understand.usual import usual_values

_SIGNS: tuple[Sign, ...] = ("at_most", "at_least", "below", "above")
_GRAMMAR = ("filler", "is", "of", "joins", "with", "who", "between", "from", "in_after", "given", "dash")
_PERIODS = ("per_year", "per_quarter", "per_month", "per_week", "per_day")


class Reading:
    """One line's filters. Each word serves one filter at most."""

    def __init__(self, product: Product, parsed: Parsed) -> None:
        self._product, self._parsed, self._line = product, parsed, parsed.line
        self._used: set[int] = set()

    def comparisons(self) -> Iterator[Filter]:
        linker = Linker(self._parsed, self._product.schema, usual_values(self._product))
        before: Link | None = None
        for link in linker.links(self._parsed.quantities, supposed=False):
            # In "income above 20k and under 30k", the second figure has no name of its own.
            if before and not (link.field and link.mention):
                link = replace(link, field=before.field, mention=before.mention)
            if link.field and link.mention and not self._product.schema[link.field].is_category:
                yield from self._compared(link, link.field, link.mention)
                before = link

    def choices(self) -> Iterator[OneOf]:
        named = {mention.field for mention in self._parsed.mentions if mention.value is None}
        chosen: dict[tuple[str, bool], list[Value]] = {}
        for mention in sorted(self._parsed.mentions, key=lambda mention: -mention.strength):
            is_sure = mention.strength > Strength.WEAK or mention.field in named
            span = range(mention.start, mention.end)
            if mention.field and mention.value is not None and is_sure and self._used.isdisjoint(span):
                self._used.update(span)
                key = mention.field, self._is_negated(mention.start, mention.end)
                if key in chosen:
                    self._take(mention.start - 1, -1, "or")
                chosen.setdefault(key, []).append(mention.value)
        for (name, negated), values in chosen.items():
            self._use_names_of(name)
            yield OneOf(self._product.schema[name], tuple(dict.fromkeys(values)), negated)

    def answers(self) -> Iterator[Filter]:
        """A field that is named with a yes or a no, spoken or not: "married", "no late payments"."""
        for mention in self._parsed.mentions:
            if mention.field and mention.strength > Strength.WEAK and mention.start not in self._used:
                feature, used = self._product.schema[mention.field], set(self._used)
                if (value := self._answer(feature, mention)) is None:
                    self._used = used
                else:
                    self._used.update(range(mention.start, mention.end))
                    yield OneOf(feature, (value,))

    def _answer(self, feature: Feature, mention: Mention) -> Value:
        line = self._line
        after = mention.end + line.marked(mention.end, "is")
        for figure in self._parsed.quantities:
            if figure.start == after and after not in self._used and figure.value in feature.codes:
                self._used.update(range(figure.start, figure.end))
                return decode_value(feature, feature.codes[figure.value])
        # In "married no dependants", the "no" is not this field's.
        if line.marked(after, "yes", "no") and not line.runs_on(after + 1):
            self._used.add(after)
            return answer_to(feature, yes=line.marked(after, "yes"))
        return answer_to(feature, yes=not self._is_negated(mention.start, mention.end))

    def unread(self, text: str) -> Iterator[str]:
        start = 0
        for word in text.split():
            end = start + len(tokenise(word, lexicon(), str))
            if any(at not in self._used and not self._line.marked(at, *_GRAMMAR) for at in range(start, end)):
                yield word.strip(",;")
            start = end

    def _compared(self, link: Link, name: str, mention: Mention) -> Iterator[Filter]:
        feature, quantity = self._product.schema[name], link.quantity
        if quantity.kind == "date":
            return
        self._used.update(range(quantity.start, quantity.end), range(mention.start, mention.end))
        self._use_names_of(name)
        self._used.update(
            at for at in range(len(self._line)) if link.period and self._line.marked(at, *_PERIODS)
        )

        def size(figure: float) -> float:
            # Twelve digits are all that a figure means: 1.1 lakh is 110000, with nothing left over.
            return float(f"{in_unit(replace(quantity, value=figure), feature, link.period):.12g}")

        if quantity.least is not None:
            low, high = sorted(map(size, (quantity.least, quantity.value)))
            yield from (Comparison(feature, "at_least", low), Comparison(feature, "at_most", high))
        else:
            value = size(quantity.value) * (quantity.sign or 1)
            sign = self._sign(quantity.start, quantity.end)
            is_code = sign in ("is", "is_not") and value in feature.codes
            yield OneOf(feature, (value,), sign == "is_not") if is_code else Comparison(feature, sign, value)

    def _sign(self, start: int, end: int) -> Sign:
        """English puts it before the figure, and Hindi after."""
        for edge, step in ((start - 1, -1), (end, 1)):
            for sign in _SIGNS:
                marks = (sign, "plus") if sign == "at_least" and step > 0 else (sign,)
                if taken := self._take(edge, step, *marks):
                    negated = self._is_negated(min(start, *taken), max(end - 1, *taken) + 1)
                    return OPPOSITES[sign] if negated else sign
        return "is_not" if self._is_negated(start, end) else "is"

    def _is_negated(self, start: int, end: int) -> bool:
        """An English "not" belongs to what follows it, and a Hindi one to what came before."""
        if self._take(start - 1, -1, "not_before"):
            return True
        return not self._line.followed(end, "not_before") and bool(self._take(end, 1, "not"))

    def _take(self, at: int, step: int, *marks: str) -> list[int]:
        """Use the run of free words with these marks that starts here, or just past a word like "about"."""
        line, taken = self._line, []
        while line.marked(at, "filler", "is") and not line.marked(at, *marks):
            at += step
        while at not in self._used and line.marked(at, *marks) and line.runs_on(at + (step < 0)):
            taken.append(at)
            at += step
        self._used.update(taken)
        return taken

    def _use_names_of(self, name: str) -> None:
        for mention in self._parsed.mentions:
            if mention.field == name and mention.value is None:
                self._used.update(range(mention.start, mention.end))
