"""One value from the several figures given for a field: corrections, sums, and a balance over a limit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from bot.product.features import Feature
from bot.understand.linking import ADDS_UP, Link
from bot.understand.tokens import Gap, Line
from bot.understand.units import in_unit
from bot.understand.usual import Usual

# Words that set two figures against each other.
_RIVALS = ("now", "earlier", "net", "gross", "total", "or", "sometimes", "part_of", "up", "down", "not")


def with_units_carried(links: Sequence[Link], line: Line) -> list[Link]:
    """A second figure takes the unit of the first: "3 years, but make it 4", "80 hazar limit, 40 kharch"."""
    carried = list(links[:1])
    for first, second in pairwise(links):
        known, bare = first.quantity, second.quantity
        value = bare.value * known.per_unit
        tied = line.within(known.end, bare.start, "correction", "contrast", "now") or line.followed(
            bare.end, "unused", "source", "part_of"
        )
        tied |= known.kind == "duration" and line.followed(bare.end, "this_job", reach=3)
        alike = first.field == second.field and known.per_unit > 1 and 0.1 <= value / (known.value or 1) <= 2
        if tied and alike and bare.kind == "bare":
            like = replace(bare, value=value, kind=known.kind, unit=known.unit, scale=known.scale)
            second = replace(second, quantity=like)
        carried.append(second)
    return carried


def are_sources(links: Sequence[Link], line: Line, feature: Feature) -> bool:
    """Whether they are parts of one income: "14k from one house and 10k from the other"."""
    if feature.role != "income" or len(links) != 2:
        return False
    first, second = (link.quantity for link in links)
    if line.within(first.start - 3, second.end + 3, *_RIVALS):
        return False
    sourced = line.followed(second.end, "source", reach=4) or line.preceded(second.start, "source", reach=2)
    listed = line.preceded(first.start, "source") or line.followed(first.end, "source")
    return sourced and (listed or line.within(first.end, second.start, "and"))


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
        lambda link: link is links[-1] and line.preceded(link.quantity.start, "so", reach=6),
        lambda link: not near(link, "gross"),
        lambda link: not near(link, "ended") or line.within(start, end + 9, "future"),
        lambda link: near(link, "total") != (role == "time_in_job"),
        lambda link: near(link, "this_job") and role == "time_in_job",
        lambda link: role == "time_in_job" and line.preceded(link.quantity.start, "switched", reach=2),
        lambda link: not near(link, "future") or adds_up,
        lambda link: (
            link.quantity.value != feature.maximum or not near(link, "limit", "slash")
        ),  # "634 out of 900"
        lambda link: near(link, "now"),
        lambda link: not near(link, "earlier") or feature.unit == "count",
        lambda link: link.period == "per_month" or not any(other.period == "per_year" for other in links),
        lambda link: near(link, "unused") and role == "savings",
        lambda link: contrasts(link) and not adds_up,
    ]
    if are_sources(links, line, feature):
        return kept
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
    start, end = links[0].quantity.start, links[-1].quantity.end
    if len(values) > 2 and sum(values) in (2 * values[0], 2 * values[-1]) and feature.unit == "count":
        values = [sum(values) / 2]  # "Three: one in May and two in June."
    elif len(values) == 2 and feature.unit == "count" and values[0] > values[1]:
        paused = any(token.gap >= Gap.PAUSE for token in line[start + 1 : end])
        listed = paused and not line.within(start, end, "and", "plus")
        values = values[:1] if listed else values  # "Twice, once in May".
    if len(links) == 1:
        if (times := _how_many(links[0], line)) is None:
            return None
        total = values[0] * times
    elif line.within(start - 2, end, "or", "sometimes") or line.within(start, end, "part_of", "contrast"):
        return None
    elif links[1].quantity.start == links[0].quantity.end + 1 and line.marked(links[0].quantity.end, "of"):
        return None  # "11 of 12"
    elif (
        (feature.role in ADDS_UP and feature.unit in ("money", "count"))
        or line.within(start, end + 2, "plus")
        or are_sources(links, line, feature)
    ):
        total = sum(values)
    elif len(set(values)) == 1:
        total = values[0]
    else:
        return None
    weakest = max(links, key=lambda link: (link.quantity.ranged, link.quantity.unsure))
    return replace(weakest, quantity=replace(weakest.quantity, value=total))


def _how_many(link: Link, line: Line) -> float | None:
    """The 2 of "2 EMIs of 3,000 each"; None where it is "each" of an unknown number."""
    start, end = link.quantity.start, link.quantity.end
    if link.quantity.value >= 100 and not line.within(start - 4, end + 4, "total"):
        if line.marked(end, "of") and line.marked(end + 2, "instalments") and line[end + 1].count:
            return line[end + 1].count  # "5,000 ki do EMI".
        if start > 2 and line.marked(start - 1, "of_each") and line.marked(start - 2, "instalments"):
            return line[start - 3].count or 1
    if not line.followed(link.quantity.end, "each", reach=2) and not line.preceded(
        link.quantity.start, "each"
    ):
        return 1
    counts = (line[at].count for at in line.back(start, 8, Gap.STOP))
    return next(filter(None, counts), 1 if link.period else None)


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
