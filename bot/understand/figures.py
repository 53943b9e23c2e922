"""From linked figures to values, changes and limits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.product.features import Feature
from bot.product.schema import Schema
from bot.understand.changes import bound_of, change_sign
from bot.understand.choosing import card_use, combined, standing
from bot.understand.findings import Findings, checked, meant_sum, tidy
from bot.understand.linking import Link
from bot.understand.meaning import Doubt
from bot.understand.parsing import Parsed
from bot.understand.tokens import Gap
from bot.understand.usual import Usual, is_allowed


class Figures:
    def __init__(self, parsed: Parsed, schema: Schema, usual: Mapping[str, Usual], found: Findings) -> None:
        self._parsed, self._line = parsed, parsed.line
        self._schema, self._usual, self._found = schema, usual, found

    def read(self, links: Sequence[Link], intent: str) -> None:
        for name in dict.fromkeys(link.field for link in links if link.field):
            feature = self._schema[name]
            own = [link for link in links if link.field == name]
            if self._is_in_passing(own, feature) or (feature.is_derived and intent == "provide"):
                continue
            kept = standing(own, self._line, feature, self._usual[name]) if intent != "limit" else own[:1]
            shares = [link for link in kept if link.quantity.kind != "money" and link.quantity.value < 500]
            if feature.role == "card_use" and not shares and kept:
                self._read_card(kept, feature)
                continue
            kept = shares if feature.role == "card_use" else kept
            if kept and not self._is_partial(kept, links) and (link := combined(kept, self._line, feature)):
                self._read_one(link, feature, intent, alone=len(own) == 1)
            else:
                self._found.doubts.append(Doubt("vague", name))

    def _is_in_passing(self, links: Sequence[Link], feature: Feature) -> bool:
        """Whether it is only a date in a story, told in answer to some other question."""
        return feature is not self._parsed.asking and all(link.quantity.kind == "date" for link in links)

    def _is_partial(self, kept: Sequence[Link], links: Sequence[Link]) -> bool:
        """Whether "plus" joins these to a sum that was put elsewhere, as with pay plus a bonus."""
        last = kept[-1].quantity
        loose = (link.quantity for link in links if link.field is None and link.quantity.start > last.end)
        return any(q.value >= 500 and self._line.within(last.end, q.start, "plus") for q in loose)

    def _read_card(self, links: Sequence[Link], feature: Feature) -> None:
        share = card_use(links, self._line)
        if share is None:
            self._found.doubts.append(Doubt("unit", feature.name, tidy(links[0].quantity.value)))
        else:
            value = round(share, 4) * (1 if feature.unit == "ratio" else 100)
            quantity = replace(links[0].quantity, kind="percent")
            self._found.keep(
                feature.name, checked(value, quantity, feature, self._usual[feature.name], period=None)
            )

    def _read_one(self, link: Link, feature: Feature, intent: str, *, alone: bool) -> None:
        quantity, found = link.quantity, self._found
        sign = change_sign(self._parsed, link, feature, supposed=intent != "provide") if alone else 0
        if intent == "limit":
            sign *= feature.role != "loan_amount" or self._line.preceded(quantity.start, "by")
            bound = bound_of(self._parsed, link, feature, sign)
            feature = self._limited(feature, link, bound)
        name, is_share = feature.name, feature.unit in ("percent", "ratio")
        if quantity.kind == "multiple" and (intent == "what_if" or not is_share):
            factor = quantity.value / (100 if feature.unit == "percent" else 1)
            found.ratios[name] = 1 + sign * factor if factor < 1 and sign else factor
        elif quantity.kind == "percent" and not is_share and (sign or feature.unit != "plain"):
            found.ratios[name] = tidy(bool(sign) + (sign or 1) * quantity.value / 100)
        elif sign:
            self._read_delta(link, feature, sign)
        elif intent == "provide" and self._has_lapsed(link, feature):
            found.doubts.append(
                Doubt("vague", name, tidy(quantity.value), 0 if is_allowed(feature, 0) else None)
            )
        elif intent == "provide" and self._is_only_a_bound(link):
            found.doubts.append(Doubt("vague", name, tidy(quantity.value), tidy(quantity.value)))
        else:
            found.keep(
                name, checked(quantity.value, quantity, feature, self._usual[name], period=link.period)
            )
        if intent == "limit" and name in found.settled:
            found.bounds[name] = bound

    def _read_delta(self, link: Link, feature: Feature, sign: int) -> None:
        size, usual = link.quantity.value, self._usual[feature.name]
        small = feature.unit == "money" and link.quantity.kind == "bare" and size < min(usual.low, 100)
        if link.quantity.ranged or link.quantity.unsure or link.quantity.kind == "date":
            self._found.doubts.append(Doubt("vague", feature.name))
        elif small and meant_sum(size, feature, usual):
            self._found.doubts.append(Doubt("scale", feature.name, tidy(sign * size)))
        else:
            self._found.deltas[feature.name] = tidy(sign * size)

    def _has_lapsed(self, link: Link, feature: Feature) -> bool:
        """Whether it does not hold today: an EMI that has ended, an old count, the pay of someone not applying."""
        line, end = self._line, link.quantity.end
        later = any(q.start >= end and q.kind == link.quantity.kind for q in self._parsed.quantities)
        was = line.within(link.quantity.start - 3, end + 3, "earlier") and feature.unit != "count"
        if (
            was
            and not later
            and line.within(end, end + 12, "now")
            and line.within(end, len(line), "not", "no", "none")
        ):
            return True
        if feature.role == "age":
            return line.marked(link.quantity.start - 1, "at_age")
        if feature.role == "co_applicant_income":
            return line.within(0, len(line), "stays_out")
        if feature.role == "existing_emi" and not line.within(end, end + 9, "future"):
            return not later and line.followed(end, "ended", reach=8, stop=Gap.STOP)
        ago = (q for q in self._parsed.quantities if q.kind == "duration" and line.followed(q.end, "ago"))
        return feature.role in ("late_payments", "enquiries") and any(q.value > 12 for q in ago)

    def _is_only_a_bound(self, link: Link) -> bool:
        """ "More than 700" says which side a value lies, and not what it is."""
        start, end = link.quantity.start, link.quantity.end
        return self._line.preceded(start, "beyond") or self._line.followed(end, "beyond")

    def _limited(self, feature: Feature, link: Link, bound: str) -> Feature:
        """A ceiling on "the EMI" is on the new loan's, unless the running ones are named."""
        running = self._line.within(link.quantity.start - 8, link.quantity.end + 6, "running")
        if feature.role == "existing_emi" and bound == "max" and not running:
            return self._schema.with_role("new_emi") or feature
        return feature
