"""Gives each quantity its field, by the words round it, the question asked and what is usual."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.product.features import Feature, Role
from bot.product.schema import Schema
from bot.understand.parsing import Parsed
from bot.understand.quantities import Quantity
from bot.understand.subjects import Mention, Strength, is_anothers
from bot.understand.tokens import Gap
from bot.understand.units import fits, in_unit, periods, recurs
from bot.understand.usual import Usual, is_allowed

# The scores of the readings that compete for a quantity.
_MENTIONED = {Strength.NAME: 4.2, Strength.HINT: 3.2, Strength.WEAK: 2.0}
_ASKED, _BY_KIND, _NO_FIELD = 2.3, 1.2, 0.8
_GAP_COST = {Gap.NONE: 0.0, Gap.FAINT: 0.5, Gap.JOINED: 1.0, Gap.PAUSE: 1.1, Gap.STOP: 1.5}
_WORD_COST, _FIGURE_COST, _NAME_COST, _REPEAT_COST, _ODD_COST = 0.16, 0.7, 0.9, 0.7, 1.4
_REACH = 14  # Tokens.
ADDS_UP = ("existing_emi", "savings", "enquiries", "late_payments", "debt", "expenses", "card_use")
_OWED = ("existing_emi", "debt")


@dataclass(frozen=True)
class Link:
    quantity: Quantity
    field: str | None
    score: float
    mention: Mention | None = None
    period: str | None = None


class Linker:
    def __init__(self, parsed: Parsed, schema: Schema, usual: Mapping[str, Usual]) -> None:
        self._parsed, self._line = parsed, parsed.line
        self._schema, self._usual = schema, usual
        self._periods = periods(parsed)
        self._figures = {quantity.start for quantity in parsed.quantities if quantity.kind != "other"}

    def links(self, quantities: Sequence[Quantity], *, supposed: bool) -> list[Link]:
        """The best reading of them all together. `supposed` is true of a what-if or a limit."""
        paths: list[tuple[float, list[Link]]] = [(0.0, [])]
        for quantity in quantities:
            if quantity.kind != "other" and not self._is_window(quantity):
                paths = [self._extended(paths, link) for link in self._readings(quantity, supposed)]
        return max(paths, key=lambda path: path[0])[1]

    def _extended(self, paths: list[tuple[float, list[Link]]], link: Link) -> tuple[float, list[Link]]:
        def total(path: tuple[float, list[Link]]) -> float:
            return path[0] + (self._following(path[1][-1], link) if path[1] else link.score)

        best = max(paths, key=total)
        return total(best), [*best[1], link]

    def _following(self, before: Link, link: Link) -> float:
        """A link's score, given the one before: a field takes two figures only where the words join them."""
        if link.field is None or link.field != before.field:
            return link.score if link.score > 0 else -9.0
        start, end = before.quantity.end, link.quantity.start
        paired: tuple[str, ...] = (
            "not",
            "now",
            "instead",
            "correction",
            "to",
            "or",
            "plus",
            "net",
            "range",
            "total",
            "contrast",
        )
        paired += ("and",) * (self._schema[link.field].role in ADDS_UP)
        denied = self._line.followed(link.quantity.end, "not_after")
        if end - start <= 8 and (denied or self._line.within(start, end, *paired)):
            return max(link.score, min(before.score - 0.4, _ASKED + 0.2))
        if link.mention is None or link.mention != before.mention:
            return link.score - _REPEAT_COST * (self._schema[link.field].role not in ADDS_UP)
        # In "45k salary 8k EMI", a name that lies between two figures belongs to only one.
        return link.score - _REPEAT_COST * (3 if start <= link.mention.start < end else 1)

    def _is_window(self, quantity: Quantity) -> bool:
        """Whether it only says when something was counted: "in the last 6 months"."""
        if quantity.kind != "duration":
            return False
        asking = self._parsed.asking
        near = self._parsed.mentions_in(quantity.start - 8, quantity.end + 8)
        roles = {mention.role for mention in near if mention.strength > Strength.WEAK}
        counted = bool({"late_payments", "enquiries"} & (roles | {asking and asking.role}))
        if self._line.followed(quantity.end, "left", reach=2):
            return True
        if asking and asking.role in ("time_in_job", "tenure", "age"):
            return False
        recent = self._line.preceded(quantity.start, "last") or self._line.followed(quantity.end, "ago")
        return counted and (recent or roles.isdisjoint(["tenure", "time_in_job", "age", "loan_amount"]))

    def _readings(self, quantity: Quantity, supposed: bool) -> list[Link]:
        best: dict[str | None, Link] = {}
        for field, score, mention in self._candidates(quantity, supposed):
            period = self._periods.get(quantity)
            if field is not None:
                score += self._suits(quantity, self._schema[field], period, supposed)
            if field not in best or score > best[field].score:
                best[field] = Link(quantity, field, score, mention, period)
        return list(best.values())

    def _candidates(
        self, quantity: Quantity, supposed: bool
    ) -> Iterator[tuple[str | None, float, Mention | None]]:
        yield None, _NO_FIELD, None
        asking = self._parsed.asking
        relative = quantity.kind in ("percent", "multiple") and (supposed or self._moves(quantity))
        if asking and fits(quantity, asking):
            yield asking.name, _ASKED, None
        for mention in self._parsed.mentions_in(quantity.start - _REACH, quantity.end + _REACH):
            feature = self._schema[mention.field] if mention.field else None
            if feature is None:
                if self._is_decoy(quantity, mention):
                    touching = mention.start == quantity.end or mention.end == quantity.start
                    named = touching and mention.strength == Strength.NAME
                    yield None, self._closeness(quantity, mention) + (0.2 if named else -0.5), mention
            elif fits(quantity, feature) or (relative and not feature.is_category):
                yield feature.name, self._closeness(quantity, mention) + 0.7 * (feature is asking), mention
        for role, score in self._by_shape(quantity, supposed):
            if (feature := self._schema.with_role(role)) and (relative or fits(quantity, feature)):
                yield feature.name, score + 0.7 * (feature is asking and score > _BY_KIND), None

    def _moves(self, quantity: Quantity) -> bool:
        return self._line.within(quantity.start - 3, quantity.end + 3, "up", "down")

    def _is_decoy(self, quantity: Quantity, mention: Mention) -> bool:
        """Whether the figure could be of something that the product does not ask, such as rent."""
        if self._line.followed(mention.end, "purpose") or self._line.preceded(mention.start, "for", reach=2):
            return False
        if self._line.marked(mention.start, "net", "gross") or self._is_about_a_limit(quantity):
            return False
        if mention.role == "debt":
            instalment = self._schema.with_role("existing_emi")
            small = instalment is not None and quantity.value <= 2 * self._usual[instalment.name].middle
            return quantity.kind == "duration" or not (small or quantity in self._periods)
        return quantity.kind != "duration" or mention.role in ("age", "tenure", "time_in_job")

    def _closeness(self, quantity: Quantity, mention: Mention) -> float:
        leads = mention.start < quantity.start
        start, end = (mention.end, quantity.start) if leads else (quantity.end, mention.start)
        asking = self._parsed.asking
        # Words like "amount" or "aata hai" are said of any field, so they do not outrank the question.
        loose = mention.end - mention.start == 1 and self._line.marked(mention.start, "generic")
        yields = loose and asking is not None and mention.field != asking.name and fits(quantity, asking)
        score = _MENTIONED[Strength.WEAK if yields else mention.strength] - 0.1 * (not leads)
        for at in range(start, end):
            score -= _WORD_COST * (not self._line.marked(at, "filler", "is", "of")) + _FIGURE_COST * (
                at in self._figures
            )
        score -= sum(_GAP_COST[token.gap] for token in self._line[start : end + 1]) * (1 if leads else 1.3)
        others = {
            other.start
            for other in self._parsed.mentions_in(start, end)
            if other.strength == Strength.NAME and other.field != mention.field and other.value is None
        }
        score -= 3 * (
            mention.role == "age" and self._line.marked(mention.start - 1, "dash")
        )  # "40-year-old".
        score -= 3 * self._line.preceded(mention.start, "no") * (not leads)  # "No EMI" has no figure.
        # In an answer about running loans, "a loan of 2 lakh" is not the loan applied for.
        if (
            asking
            and asking.role in _OWED
            and mention.role == "loan_amount"
            and mention.strength < Strength.NAME
        ):
            score -= 2.5
        return score - _NAME_COST * len(others)

    def _by_shape(self, quantity: Quantity, supposed: bool) -> Iterator[tuple[Role, float]]:
        """The fields that a quantity's own form points to."""
        line, start, end = self._line, quantity.start, quantity.end
        if quantity.kind == "duration":
            adult = quantity.unit == "years" and quantity.value >= 18 * 12
            describes = line.runs_on(end + 1) and line.marked(end - 2, "dash")  # "A 40-year-old house".
            if (line.followed(end, "old") and not describes) or (adult and line.preceded(start, "i_am")):
                yield "age", 4.0 if adult else 0.0
            if line.followed(end, "since_after") or line.preceded(start, "since", "last"):
                yield "time_in_job", 2.9 if self._is_about_work(quantity) else 0.0
            job = [m for m in self._parsed.mentions_in(start - 5, start) if m.role == "employment"]
            if job and line.preceded(start, "for"):
                yield "time_in_job", 3.4
            if line.preceded(start, "for", "over") or line.followed(end, "purpose", "in_after"):
                borrowing = any(mention.role == "loan_amount" for mention in self._parsed.mentions)
                borrowing |= any(map(self._precedes_a_term, self._parsed.quantities))
                asked = self._parsed.asking and self._parsed.asking.role == "loan_amount"
                yield (
                    "tenure",
                    2.6 if supposed or borrowing or asked else _BY_KIND * (not self._parsed.asking),
                )
            yield "age" if adult else "tenure", _BY_KIND * self._is_listed(quantity, supposed, adult)
        elif quantity.kind == "bare" and line.preceded(start, "i_am"):
            yield "age", 2.9
        elif quantity.kind in ("percent", "multiple"):
            yield (
                "loan_amount" if self._moves(quantity) or quantity.kind == "multiple" else "card_use",
                _BY_KIND * supposed,
            )
        else:
            if quantity.value >= 500 and self._is_about_a_limit(quantity):
                yield "card_use", 3.9
            if quantity.kind == "bare" and quantity.value >= 300:
                yield "credit_score", _BY_KIND * supposed + 0.05
            if line.followed(end, "for", "over") and self._precedes_a_term(quantity):
                yield "loan_amount", 2.6
            yield "income" if quantity in self._periods else "loan_amount", _BY_KIND * supposed
            if self._periods.get(quantity) == "per_year" or (
                quantity in self._periods and self._is_about_work(quantity)
            ):
                yield "income", _BY_KIND

    def _precedes_a_term(self, amount: Quantity) -> bool:
        """Whether it is the sum in "6 lakh for 3 years"."""
        return amount.scale > 1000 and any(
            q.kind == "duration" and q.start == amount.end + 1 for q in self._parsed.quantities
        )

    def _is_about_a_limit(self, quantity: Quantity) -> bool:
        """Whether it is one of a card's two sums, the balance and the limit."""
        start, end, asking = quantity.start - 10, quantity.end + 10, self._parsed.asking
        card = any(mention.role == "card_use" for mention in self._parsed.mentions_in(start, end))
        return self._line.within(start, end, "limit") and (card or bool(asking and asking.role == "card_use"))

    def _is_about_work(self, quantity: Quantity) -> bool:
        asking = self._parsed.asking
        roles = {mention.role for mention in self._parsed.mentions_in(quantity.start - 12, quantity.end + 10)}
        return not {"employment", "time_in_job"}.isdisjoint(roles | {asking and asking.role})

    def _is_listed(self, quantity: Quantity, supposed: bool, adult: bool) -> bool:
        """Whether a time with no word of its own still has a home: "5 lakh, 3 years"."""
        asking = self._parsed.asking
        near = self._parsed.mentions_in(quantity.start - 8, quantity.end + 4)
        borrowing = (asking and asking.role == "loan_amount") or any(m.role == "loan_amount" for m in near)
        return supposed or (quantity.start == 0 and not asking if adult else bool(borrowing))

    def _is_a_strangers(self, quantity: Quantity) -> bool:
        people = (
            at for at in self._line.back(quantity.start, 9) if self._line.marked(at, "self", "stranger")
        )
        return self._line.marked(next(people, -1), "stranger")

    def _suits(self, quantity: Quantity, feature: Feature, period: str | None, supposed: bool) -> float:
        """Less than 0 where the figure would be odd for the field."""
        if not fits(quantity, feature) or quantity.kind == "date":
            return 0.0
        if feature.role == "card_use" and quantity.kind != "percent" and quantity.value >= 500:
            return -0.3
        personal = (
            feature.role in ("age", "credit_score", "time_in_job") and feature is not self._parsed.asking
        )
        asking = self._parsed.asking
        of_partner = (
            asking is not None
            and asking.role == "co_applicant_income"
            and self._line.preceded(quantity.start, "third_person", reach=2)
        )
        if personal and is_anothers(self._line, quantity.start, quantity.end, reach=5, unnamed=of_partner):
            return -3.0
        if feature.role == "age" and self._line.followed(quantity.end, "from_after", reach=3, stop=Gap.FAINT):
            return -3.0  # "20 saal se" is how long, and never how old.
        if feature is not self._parsed.asking and self._is_a_strangers(quantity):
            return -4.0
        value = in_unit(quantity, feature, period)
        if quantity.sign and any(code.value == quantity.sign * value for code in feature.special):
            return 0.0
        usual = self._usual[feature.name]
        moved = supposed and (self._moves(quantity) or quantity.sign) and value <= usual.high
        odd = not usual.holds(value) or not (moved or is_allowed(feature, value))
        misplaced = period is not None and feature.unit == "money" and not recurs(feature)
        # Of two fields that a word could name, a fact belongs to the one that is asked and not computed.
        return -_ODD_COST * odd - 1.2 * misplaced - 0.3 * feature.is_derived
