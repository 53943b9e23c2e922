"""From linked figures to values, changes and limits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.product.features import Feature
from bot.product.schema import Schema
from bot.understand.changes import bound_of, change_sign
from bot.understand.choosing import card_use, combined, standing, with_units_carried
from bot.understand.findings import Findings, checked, meant_sum, tidy
from bot.understand.guards import (
    has_lapsed,
    is_in_passing,
    is_not_own,
    is_now_none,
    is_only_a_bound,
    is_partial,
)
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
        links = with_units_carried(links, self._line)
        for name in dict.fromkeys(link.field for link in links if link.field):
            feature, own = self._schema[name], [link for link in links if link.field == name]
            if intent == "provide" and is_in_passing(self._parsed, own, feature):
                continue
            kept = standing(own, self._line, feature, self._usual[name]) if intent != "limit" else own[:1]
            if feature.role == "card_use":
                shares = [link for link in kept if link.quantity.kind in ("percent", "multiple")]
                if not shares and any(link.quantity.value >= 500 for link in kept):
                    self._read_card(kept, feature)
                    continue
                kept = [self._in_use(link) for link in shares] or kept
            link = combined(kept, self._line, feature) if kept else None
            if link and not is_partial(self._parsed, kept, links, feature):
                self._read_one(link, feature, intent, alone=len(own) == 1)
            else:
                self._found.doubts.append(Doubt("vague", name))

    def _in_use(self, link: Link) -> Link:
        """The rest of the limit, where a share of it is said to be free."""
        share = link.quantity
        if not self._line.followed(share.end, "unused", reach=2, stop=Gap.JOINED):
            return link
        whole = 100 if share.kind == "percent" else 1
        return replace(link, quantity=replace(share, value=whole - share.value))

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
            # "Not more than 3 years" is a ceiling, and "up by 5k at most" a change.
            sign *= feature.role == "time_in_job" or self._line.preceded(quantity.start, "by")
            bound = bound_of(self._parsed, link, feature, sign)
            feature = self._limited(feature, link, bound)
        name, is_share = feature.name, feature.unit in ("percent", "ratio")
        if quantity.kind == "multiple" and (intent == "what_if" or not is_share):
            factor = quantity.value / (100 if feature.unit == "percent" else 1)
            found.ratios[name] = 1 + sign * factor if factor < 1 and sign else factor
        elif quantity.kind == "percent" and not is_share and (sign or feature.unit != "plain"):
            if sign or quantity.value >= 50:
                found.ratios[name] = tidy(bool(sign) + (sign or 1) * quantity.value / 100)
            else:
                found.doubts.append(Doubt("vague", name))  # 10% more, or 10% less?
        elif sign:
            self._read_delta(link, feature, sign)
        elif intent == "provide" and is_now_none(self._parsed, link, feature):
            found.keep(name, 0)
        elif intent == "provide" and has_lapsed(self._parsed, link, feature):
            found.doubts.append(
                Doubt("vague", name, tidy(quantity.value), 0 if is_allowed(feature, 0) else None)
            )
        elif intent == "provide" and is_not_own(self._parsed, link, feature):
            found.doubts.append(Doubt("vague", name))
        elif intent == "provide" and is_only_a_bound(self._line, link):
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

    def _limited(self, feature: Feature, link: Link, bound: str) -> Feature:
        """A ceiling on "the EMI" is on the new loan's, unless the running ones are named."""
        running = self._line.within(link.quantity.start - 8, link.quantity.end + 6, "running")
        if feature.role == "existing_emi" and bound == "max" and not running:
            return self._schema.with_role("new_emi") or feature
        return feature
