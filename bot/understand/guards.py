"""Signs that a figure is not simply the field's present value, so that it is asked about and not kept."""

from collections.abc import Sequence

from bot.product.features import Feature
from bot.understand.linking import Link
from bot.understand.parsing import Parsed
from bot.understand.subjects import Strength, is_anothers
from bot.understand.tokens import Gap, Line
from bot.understand.usual import is_allowed

_LEAST_UNASKED = 1.1  # The score that a figure needs, to be kept for a field other than the one asked.
_NOT_SHARED = ("age", "late_payments", "enquiries", "credit_score", "savings")
_LEAST_SUM = 300
_COUNTED_FOR = 12  # Months. Late payments and enquiries older than this no longer count.


def is_in_passing(parsed: Parsed, links: Sequence[Link], feature: Feature) -> bool:
    """Whether the figures only colour a story: a date, or a sum that the field could not hold."""
    if feature is parsed.asking:
        return False
    # Any time said in "months" has a weak word for the tenure in it.
    no_loan = feature.role == "tenure" and "loan_amount" not in parsed.roles_near(links[0].quantity, 12)
    weakly = all(
        link.mention and link.mention.strength == Strength.WEAK and (no_loan or link.quantity.kind == "bare")
        for link in links
    )
    unlikely = parsed.asking is not None and (weakly or max(link.score for link in links) < _LEAST_UNASKED)
    return feature.is_derived or unlikely or all(link.quantity.kind == "date" for link in links)


def is_partial(parsed: Parsed, kept: Sequence[Link], links: Sequence[Link], feature: Feature) -> bool:
    """Whether something beside these figures is left unexplained, and could change what they come to."""
    line, last = parsed.line, kept[-1].quantity
    if last.kind == "bare" and feature.unit in ("months", "percent") and line.runs_on(last.end):
        return parsed.items[last.end].ideas == ("unknown",)  # It may be a unit.
    spans = (q for q in parsed.quantities if q.kind == "duration" and q.value not in (1, 12))
    if feature.per and any(
        line.marked(span.start - 1, "every") or (span.start == last.end + 1 and line.marked(last.end, "over"))
        for span in spans
    ):
        return True  # "Every three months", or "in six months".
    for link in links:
        other = link.quantity
        if link.field is None and other.value >= 500 and line.within(last.end, other.start, "plus"):
            return True  # Pay plus a bonus.
        if _is_a_rival(parsed, link, kept, feature):
            return True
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


def _is_a_rival(parsed: Parsed, link: Link, kept: Sequence[Link], feature: Feature) -> bool:
    """Whether another sum may be the real one: what is left of a gross figure, an addition, a bad month's."""
    line, other = parsed.line, link.quantity
    if link in kept or link.field == feature.name or feature.unit != "money" or other.value < _LEAST_SUM:
        return False
    first, last = kept[0].quantity, kept[-1].quantity
    if feature.role == "income" and not kept[0].period and line.preceded(first.start, "gross", reach=2):
        return link.field is None or not link.mention or link.mention.strength < Strength.NAME
    if link.field or feature is not parsed.asking:
        return False
    if line.within(0, len(line), "sometimes"):
        return True
    later = other.start > last.end
    return later and (
        line.followed(other.end, "plus", "net", reach=4) or line.preceded(other.start, "so", "minus")
    )


def is_only_a_bound(line: Line, link: Link) -> bool:
    """Whether it only bounds the value, as do "more than 700" or a family's pay."""
    start, end = link.quantity.start, link.quantity.end
    or_more = end == len(line) - 1 and line.marked(end, "or_more") and link.quantity.kind == "bare"
    shared = link.quantity.value >= _LEAST_SUM and line.preceded(start, "household", reach=3)
    return or_more or shared or line.preceded(start, "beyond") or line.followed(end, "beyond")


def is_not_own(parsed: Parsed, link: Link, feature: Feature) -> bool:
    """Whether it is a figure of someone or something else, or is only remembered, hoped for or heard of."""
    line, start = parsed.line, link.quantity.start
    if feature.role in ("loan_amount", "tenure"):
        return False
    if feature.role == "enquiries" and line.marked(len(line) - 1, "running"):
        return True  # "2 loans are running" counts loans, and not applications.
    if feature.role == "co_applicant_income" and feature is not parsed.asking:
        named = any(m.field == feature.name and m.strength == Strength.NAME for m in parsed.mentions)
        if not named and "loan" in parsed.items[-1].ideas:
            return True  # "My brother earns 50k and got a loan" is a comparison.
    if feature.role in _NOT_SHARED and is_anothers(line, start, start, reach=4):
        return True
    return line.preceded(start, "unreal", reach=3, stop=Gap.JOINED)


def has_lapsed(parsed: Parsed, link: Link, feature: Feature) -> bool:
    """Whether it does not hold today: an EMI that ended, an old count, the pay of someone not applying."""
    line, start, end = parsed.line, link.quantity.start, link.quantity.end
    if _denial_after(parsed, link, feature) is not None:
        return True
    ago = [q for q in parsed.quantities if q.kind == "duration" and line.followed(q.end, "ago")]
    if feature.role == "age":
        dated = line.runs_on(end) and any(
            q.start == end and q.value >= 12 for q in ago
        )  # "40 two years back".
        return dated or line.marked(start - 1, "at_age") or line.preceded(start, "future")
    if feature.role == "co_applicant_income":
        return line.within(0, len(line), "stays_out")
    if feature.role == "existing_emi":
        ended = line.followed(end, "ended", reach=8, stop=Gap.STOP)
        return ended and not line.within(end, end + 9, "future")
    said = {m.value for m in parsed.mentions if m.field == feature.name}
    if feature.role == "late_payments" and said == {0} and parsed.mentions_in(end, end + 3):
        return link.quantity.value > 0  # "All 12 paid on time".
    return feature.role in ("late_payments", "enquiries") and any(q.value > _COUNTED_FOR for q in ago)


def is_now_none(parsed: Parsed, link: Link, feature: Feature) -> bool:
    """Whether the message turns from the figure and ends on "none": "two in 2019, but none this year"."""
    line, at = parsed.line, _denial_after(parsed, link, feature)
    if at is not None and line.within(0, at, "ended", "stays_out"):
        return feature is parsed.asking
    turned = at is not None and line.within(max(link.quantity.end, at - 4), at, "contrast", "so", "now")
    return turned and feature is parsed.asking and not line.within(link.quantity.end, len(line), "again")


def _denial_after(parsed: Parsed, link: Link, feature: Feature) -> int | None:
    """Where the message goes on to say "none", if it gives no other figure."""
    line, end = parsed.line, link.quantity.end
    if not is_allowed(feature, 0) or any(
        q.start >= end and q.kind in ("money", "bare") for q in parsed.quantities
    ):
        return None
    for at in range(end, len(line)):
        named = {
            m.field
            for m in parsed.mentions_in(at - 3, at + 4)
            if m.start >= end and m.field and m.strength > Strength.WEAK
        }
        # "22k, no FD" denies only one kind of savings.
        whole = feature.name in named and feature.role != "savings"
        denies = line.marked(at, "none") or (line.marked(at, "no") and whole)
        if denies and named <= {feature.name} and not line.within(at - 3, at + 3, "else"):
            return at
    return None
