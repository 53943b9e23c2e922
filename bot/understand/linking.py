"""Gives each quantity its field, by the words round it, the question asked and what is usual."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.product.features import Feature
from bot.product.schema import Schema
from bot.understand.parsing import Parsed
from bot.understand.quantities import Quantity
from bot.understand.shapes import POSSIBLE, by_shape, is_a_move, is_of_a_card
from bot.understand.subjects import Mention, Strength, is_anothers
from bot.understand.tokens import Gap
from bot.understand.units import fits, in_unit, periods, recurs
from bot.understand.usual import Usual, is_allowed

# The scores of the readings that compete for a quantity.
_MENTIONED = {Strength.NAME: 4.2, Strength.HINT: 3.2, Strength.WEAK: 2.0}
_ASKED, _NO_FIELD = 2.3, 0.8
_GAP_COST = {Gap.NONE: 0.0, Gap.FAINT: 0.5, Gap.JOINED: 1.0, Gap.PAUSE: 1.1, Gap.STOP: 1.5}
_WORD_COST, _FIGURE_COST, _NAME_COST, _REPEAT_COST, _ODD_COST = 0.16, 0.7, 0.9, 0.7, 1.4
_REACH = 14  # Tokens.
ADDS_UP = ("existing_emi", "savings", "enquiries", "late_payments", "debt", "expenses", "card_use")
_ALSO_ASKED = 0.7
_PERSONAL = ("age", "credit_score", "time_in_job")
_COUNTED_ON = ("card_use", "existing_emi", "loan_amount", "income", "debt")
_OWED = ("existing_emi", "debt", "savings")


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
            "so",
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
        if self._line.followed(quantity.end, "left", reach=2) or self._line.marked(
            quantity.start - 1, "every"
        ):
            return True
        if self._line.preceded(quantity.start, "over") and self._line.marked(quantity.start - 2, "ends"):
            return True  # "The bike loan ends in 2 months".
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
        parsed, asking = self._parsed, self._parsed.asking
        # "10% more" and "half" can be said of any number.
        relative = quantity.kind in ("percent", "multiple") and (supposed or is_a_move(parsed, quantity))
        if asking and fits(quantity, asking):
            yield asking.name, self._as_an_answer(asking), None
        for mention in parsed.mentions_in(quantity.start - _REACH, quantity.end + _REACH):
            feature = self._schema[mention.field] if mention.field else None
            if feature is None:
                if self._is_decoy(quantity, mention):
                    touching = quantity.end == mention.start or quantity.start == mention.end
                    named = touching and mention.strength == Strength.NAME
                    yield None, self._closeness(quantity, mention) + (0.2 if named else -0.5), mention
            elif fits(quantity, feature) or (relative and not feature.is_category):
                score = self._closeness(quantity, mention) + _ALSO_ASKED * (feature is asking)
                # However far off, a field that a what-if names is likelier than one that it does not.
                named = supposed and mention.strength == Strength.NAME and mention.value is None
                yield feature.name, max(score, POSSIBLE + 0.1 + score / 100) if named else score, mention
        for role, score in by_shape(parsed, quantity, self._periods.get(quantity), supposed=supposed):
            if (feature := self._schema.with_role(role)) and (relative or fits(quantity, feature)):
                yield feature.name, score + _ALSO_ASKED * (feature is asking and score > POSSIBLE), None

    def _as_an_answer(self, asking: Feature) -> float:
        """The score of a figure for the field that was asked, wherever it stands."""
        named = {m.field for m in self._parsed.mentions if m.strength == Strength.NAME and m.value is None}
        if named == {asking.name} and sum(fits(q, asking) for q in self._parsed.quantities) == 1:
            return _MENTIONED[Strength.HINT] + 0.1
        amends = named - {asking.name, None} and self._line.within(0, len(self._line), "amends")
        return POSSIBLE if amends and asking.name not in named else _ASKED

    def _is_decoy(self, quantity: Quantity, mention: Mention) -> bool:
        """Whether the figure could be of something that the product does not ask, such as rent."""
        line, asking = self._line, self._parsed.asking
        purpose = line.followed(mention.end, "purpose") or line.preceded(mention.start, "for", reach=2)
        if purpose or line.marked(mention.start, "net", "gross") or is_of_a_card(self._parsed, quantity):
            return False
        if line.preceded(mention.start, "after", reach=3) or line.followed(
            mention.end, "after_word", reach=3
        ):
            return False  # "After tax, 61k".
        earned = line.marked(mention.start - 1, "source") or line.marked(mention.end, "since_after")
        if self._parsed.asked_role == "income" and mention.role == "expenses" and earned:
            return False  # "10k from rent".
        if line.marked(mention.start, "career"):
            return self._parsed.asked_role != "time_in_job"
        if mention.role == "debt":
            borrowing = asking is None or asking.role == "loan_amount"
            if borrowing and mention.end - mention.start == 1 and mention.strength < Strength.NAME:
                return False  # "If I took 5 years" is of this loan.
            instalment = self._schema.with_role("existing_emi")
            small = instalment is not None and quantity.value <= 2 * self._usual[instalment.name].middle
            owed = small and self._parsed.asked_role != "savings"
            return quantity.kind == "duration" or not (owed or quantity in self._periods)
        if asking and mention.role == "other" and mention.strength < Strength.NAME and fits(quantity, asking):
            return False
        return quantity.kind != "duration" or mention.role in ("age", "tenure", "time_in_job")

    def _closeness(self, quantity: Quantity, mention: Mention) -> float:
        line, leads = self._line, mention.start < quantity.start
        start, end = (mention.end, quantity.start) if leads else (quantity.end, mention.start)
        words = sum(not line.marked(at, "filler", "is", "of") for at in range(start, end))
        figures = len(self._figures.intersection(range(start, end)))
        gaps = sum(_GAP_COST[token.gap] for token in line[start : end + 1])
        names = {
            other.start
            for other in self._parsed.mentions_in(start, end)
            if other.strength == Strength.NAME and other.field != mention.field and other.value is None
        }
        # A name usually comes before its figure.
        apart = _WORD_COST * words + _FIGURE_COST * figures + _NAME_COST * len(names) + gaps
        return self._pull(quantity, mention) - apart - (0 if leads else 0.1 + 0.3 * gaps)

    def _pull(self, quantity: Quantity, mention: Mention) -> float:
        """The score of a figure that stands right beside this mention."""
        line, asking = self._line, self._parsed.asking
        if line.preceded(mention.start, "no") and quantity.start < mention.start:
            return _NO_FIELD  # "No EMI" has no figure.
        if mention.role == "age" and line.marked(mention.start - 1, "dash"):
            return 0.0  # "A 40-year-old house".
        if (
            self._parsed.asked_role in _OWED
            and mention.role == "loan_amount"
            and mention.strength < Strength.NAME
        ):
            return 0.0  # Among running loans, "a loan of 2 lakh" is not the loan applied for.
        counting = asking is not None and asking.unit == "count" and quantity.kind == "bare"
        if counting and quantity.value <= 12 and mention.role in _COUNTED_ON:
            return 0.0  # "Two on the card and one on the bike loan".
        # Words like "amount" or "aata hai" are said of any field, so they do not outrank the question.
        loose = mention.end - mention.start == 1 and line.marked(mention.start, "generic")
        yields = loose and asking is not None and mention.field != asking.name and fits(quantity, asking)
        return _MENTIONED[Strength.WEAK if yields else mention.strength]

    def _suits(self, quantity: Quantity, feature: Feature, period: str | None, supposed: bool) -> float:
        """Less than 0 where the figure would be odd for the field."""
        if not fits(quantity, feature) or quantity.kind == "date":
            return 0.0
        if feature.role == "card_use" and quantity.kind != "percent" and quantity.value >= 500:
            return -0.3
        if self._cannot_be(quantity, feature):
            return -6.0
        value, usual = in_unit(quantity, feature, period), self._usual[feature.name]
        if quantity.sign and any(code.value == quantity.sign * value for code in feature.special):
            return 0.0
        moved = supposed and (is_a_move(self._parsed, quantity) or quantity.sign) and value <= usual.high
        odd = not usual.holds(value) or not (moved or is_allowed(feature, value))
        misplaced = period is not None and feature.unit == "money" and not recurs(feature)
        # Of two fields that a word could name, a figure belongs to the one that is asked and not computed.
        return -_ODD_COST * odd - 1.2 * misplaced - 0.3 * feature.is_derived

    def _cannot_be(self, quantity: Quantity, feature: Feature) -> bool:
        """Whether the figure is someone else's, or is a time spent and so not an age."""
        line, start, end = self._line, quantity.start, quantity.end
        if feature.role == "age" and line.followed(end, "from_after", reach=3, stop=Gap.FAINT):
            return True
        if feature.role in ("time_in_job", "tenure") and line.marked(
            end + line.marked(end, "of"), "term_of_contract"
        ):
            return True  # "An 11-month contract".
        people = (at for at in line.back(start, 9) if line.marked(at, "self", "stranger"))
        strangers = line.marked(next(people, -1), "stranger")
        if feature is self._parsed.asking:
            mine = feature.role == "co_applicant_income" and line.marked(start - 1, "self")
            return mine or (strangers and feature.role in _PERSONAL)
        if quantity.unit == "days" and feature.role in ("time_in_job", "tenure"):
            return True
        partner = self._parsed.asked_role == "co_applicant_income" and line.preceded(
            start, "third_person", reach=2
        )
        relative = feature.role in _PERSONAL and is_anothers(line, start, end, reach=5, unnamed=partner)
        return relative or strangers
