"""Signs that a figure is not simply the field's present value, so that it is asked about and not kept."""

from collections.abc import Sequence

from bot.product.features import Feature
from bot.understand.linking import Link
from bot.understand.parsing import Parsed
from bot.understand.subjects import Strength
from bot.understand.tokens import Gap, Line
from bot.understand.usual import is_allowed

_LEAST_UNASKED = 1.1  # The score that a figure needs, to be kept for a field other than the one asked.
_COUNTED_FOR = 12  # Months. Late payments and enquiries older than this no longer count.


def is_in_passing(parsed: Parsed, links: Sequence[Link], feature: Feature) -> bool:
    """Whether the figures only colour a story: a date, or a sum that the field could not hold."""
    if feature is parsed.asking:
        return False
    weakly = all(
        link.mention and link.mention.strength == Strength.WEAK and link.quantity.kind == "bare"
        for link in links
    )
    unlikely = parsed.asking is not None and (weakly or max(link.score for link in links) < _LEAST_UNASKED)
    return feature.is_derived or unlikely or all(link.quantity.kind == "date" for link in links)


def is_partial(parsed: Parsed, kept: Sequence[Link], links: Sequence[Link], feature: Feature) -> bool:
    """Whether something beside these figures is left unexplained, and could change what they come to."""
    line, last = parsed.line, kept[-1].quantity
    if last.kind == "bare" and feature.unit in ("months", "percent") and line.runs_on(last.end):
        return parsed.items[last.end].ideas == ("unknown",)  # It may be a unit.
    for link in links:
        other = link.quantity
        if link.field is None and other.value >= 500 and line.within(last.end, other.start, "plus"):
            return True  # Pay plus a bonus.
        # "Twelve thousand from tuitions and six from stitching".
        loose = (
            (link.field == feature.name or not link.mention)
            and link not in kept
            and other.kind == "bare"
            and other.value < 100
        )
        if loose and last.scale > 1 and other.start > last.end and not line.preceded(other.start, "not"):
            return not line.followed(other.end, "not", "dash")
    return False


def is_only_a_bound(line: Line, link: Link) -> bool:
    """Whether it says which side the value lies and not what it is, as in "more than 700"."""
    return line.preceded(link.quantity.start, "beyond") or line.followed(link.quantity.end, "beyond")


def has_lapsed(parsed: Parsed, link: Link, feature: Feature) -> bool:
    """Whether it does not hold today: an EMI that ended, an old count, the pay of someone not applying."""
    line, start, end = parsed.line, link.quantity.start, link.quantity.end
    if _is_taken_back(parsed, link, feature):
        return True
    if feature.role == "age":
        return line.marked(start - 1, "at_age")
    if feature.role == "co_applicant_income":
        return line.within(0, len(line), "stays_out")
    if feature.role == "existing_emi":
        ended = line.followed(end, "ended", reach=8, stop=Gap.STOP)
        return ended and not line.within(end, end + 9, "future")
    ago = (q for q in parsed.quantities if q.kind == "duration" and line.followed(q.end, "ago"))
    return feature.role in ("late_payments", "enquiries") and any(q.value > _COUNTED_FOR for q in ago)


def _is_taken_back(parsed: Parsed, link: Link, feature: Feature) -> bool:
    """Whether the message goes on to say "none", and gives no other figure."""
    line, end = parsed.line, link.quantity.end
    if not is_allowed(feature, 0) or any(
        q.start >= end and q.kind in ("money", "bare") for q in parsed.quantities
    ):
        return False
    for at in range(end, len(line)):
        named = {m.field for m in parsed.mentions_in(at - 3, at + 4) if m.start >= end and m.field}
        denies = line.marked(at, "none") or (line.marked(at, "no") and feature.name in named)
        if denies and named <= {feature.name} and not line.within(at - 3, at + 3, "else"):
            return True
    return False
