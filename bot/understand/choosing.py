"""One value from the several figures given for a field: corrections, sums, and a balance over a limit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from bot.product.features import Feature
from bot.understand.linking import ADDS_UP, Link
from bot.understand.tokens import Gap, Line
from bot.understand.units import in_unit
from bot.understand.usual import Usual


def standing(links: Sequence[Link], line: Line, feature: Feature, usual: Usual) -> list[Link]:
    """The figures that the person stands by, without those denied, corrected or out of date."""
    spans = _surroundings(links, line)

    def near(link: Link, *marks: str) -> bool:
        return line.within(*spans[link], *marks)

    withdrawn = {first for first, second in pairwise(links) if _is_replaced(first, second, line)}
    kept = [link for link in links if link not in withdrawn and not _is_denied(link, line)]
    role, adds_up = feature.role, feature.role in ADDS_UP
    start, end = links[0].quantity.start, links[-1].quantity.end

    def contrasts(link: Link) -> bool:
        return link is not links[0] and line.preceded(link.quantity.start, "contrast", "now", reach=3)

    preferences: list[Callable[[Link], bool]] = [
        lambda link: usual.holds(in_unit(link.quantity, feature, link.period)) or contrasts(link),
        lambda link: not near(link, "mistaken") or near(link, "now"),
        lambda link: role == "co_applicant_income" or adds_up or not near(link, "relative", "stranger"),
        lambda link: role == "age" and line.preceded(link.quantity.start, "i_am"),
        lambda link: near(link, "net") and not adds_up,
        lambda link: not near(link, "gross"),
        lambda link: not near(link, "ended") or line.within(start, end + 9, "future"),
        lambda link: near(link, "total") != (role == "time_in_job"),
        lambda link: near(link, "this_job") and role == "time_in_job",
        lambda link: not near(link, "future") or adds_up,
        lambda link: link.quantity.value != feature.maximum or not near(link, "limit"),  # "634 out of 900"
        lambda link: near(link, "now"),
        lambda link: not near(link, "earlier") or feature.unit == "count",
        lambda link: link.period == "per_month" or not any(other.period == "per_year" for other in links),
        lambda link: near(link, "unused") and role == "savings",
        lambda link: contrasts(link) and not adds_up,
    ]
    if not adds_up and not line.within(start, end + 2, "plus", "and", "or", "sometimes"):
        preferences.append(lambda link: link.score > max(other.score for other in kept) - 1.2)
    if line.within(start - 2, end, "sometimes"):
        return kept
    if role == "card_use" and any(link.quantity.value >= 500 for link in links):
        return kept  # A balance and a limit are not rivals.
    for prefers in preferences:
        kept = [link for link in kept if prefers(link)] or kept
    return kept


def _surroundings(links: Sequence[Link], line: Line) -> dict[Link, tuple[int, int]]:
    """The stretch of the line that speaks of each figure: neighbours part at the strongest gap between."""
    edges = [min(line.back(links[0].quantity.start, 7), default=links[0].quantity.start)]
    for first, second in pairwise(links):
        between = range(first.quantity.end, second.quantity.start + 1)
        edges.append(max(between, key=lambda at: (line[at].gap, line.marked(at, "now", "net", "total"), -at)))
    edges.append(max(line.ahead(links[-1].quantity.end, 5), default=links[-1].quantity.end - 1) + 1)
    return dict(zip(links, pairwise(edges), strict=True))


def _is_denied(link: Link, line: Line) -> bool:
    start, end = link.quantity.start, link.quantity.end
    denied = line.preceded(start, "not_before") or line.preceded(start, "instead_of")
    return denied or (
        line.followed(end, "not_after", "in_place", stop=Gap.JOINED) and not line.followed(end, "is")
    )


def _is_replaced(first: Link, second: Link, line: Line) -> bool:
    start, end = first.quantity.end, second.quantity.start
    if _is_denied(second, line):
        return False
    if line.within(start, end, "correction") or (end - start <= 3 and line.within(start, end, "not")):
        return True
    moved = line.within(first.quantity.start - 4, second.quantity.end + 4, "up", "down", "becomes", "from")
    return moved and end - start <= 4 and line.within(start, end, "range")


def combined(links: Sequence[Link], line: Line, feature: Feature) -> Link | None:
    """The one figure that these come to, in the field's unit; None where they simply disagree."""
    values = [in_unit(link.quantity, feature, link.period) for link in links]
    if len(values) > 2 and sum(values) in (2 * values[0], 2 * values[-1]) and feature.unit == "count":
        values = [sum(values) / 2]  # "Three: one in May and two in June."
    start, end = links[0].quantity.start, links[-1].quantity.end
    if len(links) == 1:
        total = values[0] * _how_many(links[0], line)
    elif line.within(start - 2, end, "or", "sometimes") or line.within(start, end, "part_of"):
        return None
    elif links[1].quantity.start == links[0].quantity.end + 1 and line.marked(links[0].quantity.end, "of"):
        return None  # "11 of 12"
    elif (feature.role in ADDS_UP and feature.unit in ("money", "count")) or line.within(
        start, end + 2, "plus"
    ):
        total = sum(values)
    elif len(set(values)) == 1:
        total = values[0]
    else:
        return None
    weakest = max(links, key=lambda link: (link.quantity.ranged, link.quantity.unsure))
    return replace(weakest, quantity=replace(weakest.quantity, value=total))


def _how_many(link: Link, line: Line) -> float:
    """The 2 of "2 EMIs of 3,000 each"."""
    if not line.followed(link.quantity.end, "each") and not line.preceded(link.quantity.start, "each"):
        return 1
    counts = (line[at].count for at in line.back(link.quantity.start, 8, Gap.STOP))
    return next(filter(None, counts), 1)


def card_use(links: Sequence[Link], line: Line) -> float | None:
    """The share of the limit in use, from 0 to 1, where both a balance and a limit were given."""
    if len(links) != 2 or any(link.quantity.ranged or link.quantity.unsure for link in links):
        return None
    spans = _surroundings(links, line)
    used, limit = sorted(links, key=lambda link: link.quantity.value)
    if _from_limit_word(used, line) + 1 < min(_from_limit_word(limit, line), 4):
        used, limit = limit, used  # Over the limit.
    if limit.quantity.value < 1000 or 0 < used.quantity.value < 100:
        return None
    share = used.quantity.value / limit.quantity.value
    return 1 - share if line.within(*spans[used], "unused") else share


def _from_limit_word(link: Link, line: Line) -> int:
    sides = (line.back(link.quantity.start, 6, Gap.JOINED), line.ahead(link.quantity.end, 6, Gap.JOINED))
    return min(
        (
            steps
            for side in sides
            for steps, at in enumerate(side)
            if line.marked(at, "limit") and not line.marked(at, "part_of")
        ),
        default=9,
    )
