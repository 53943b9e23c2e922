"""Whether a figure is a new value or a change, and which way a limit binds."""

from typing import Literal

from bot.product.features import Feature
from bot.understand.linking import Link
from bot.understand.parsing import Parsed
from bot.understand.tokens import Gap, Line


def _own_stretch(parsed: Parsed, link: Link) -> tuple[list[int], list[int]]:
    """The positions before and after a figure, as far as the next figure or clause, the nearest first."""
    line, quantity = parsed.line, link.quantity
    others = {
        at for other in parsed.quantities if other.kind != "other" for at in range(other.start, other.end)
    }
    sides = []
    for side in (line.back(quantity.start, 9, Gap.JOINED), line.ahead(quantity.end, 6)):
        positions: list[int] = []
        for at in side:
            if at in others or (
                positions
                and at > quantity.end
                and line[at].gap == Gap.JOINED
                and not line.marked(at, "further")
            ):
                break
            positions.append(at)
        sides.append(positions)
    return sides[0], sides[1]


def _direction(line: Line, positions: list[int]) -> int:
    for at in positions:
        if line.marked(at, "up", "down") and not line.marked(
            at, "at_least", "at_most", "above", "below", "filler"
        ):
            return 1 if line.marked(at, "up") else -1
    return 0


def change_sign(parsed: Parsed, link: Link, feature: Feature, *, supposed: bool) -> int:
    """1 or -1 where the figure is how far the field moves; 0 where it is the field's value."""
    line, start, end = parsed.line, link.quantity.start, link.quantity.end
    before, after = _own_stretch(parsed, link)
    if link.quantity.sign and supposed:
        return link.quantity.sign
    if supposed and line.within(start, end, "further"):
        return 1
    if link.quantity.kind == "multiple":
        after = after[:1]
    if line.preceded(start, "to", "having_moved") and not line.preceded(start, "by", reach=1):
        return 0
    if line.preceded(start, "by"):
        return (
            _direction(line, before) or _direction(line, after) or (_direction(line, [*range(start)][::-1]))
        )
    if line.followed(end, "until", "above", "below") or line.preceded(start, "above", "below"):
        return 0
    if feature.role == "co_applicant_income":
        after = [at for at in after if not line.marked(at, "adds")]
    if supposed:
        return _supposed_sign(line, link, feature, before, after)
    if line.marked(start - 1, "of") and line.marked(start - 2, "raise"):  # "I got a raise of 5k".
        return _direction(line, before)
    near = [at for at in after[:2] if line.marked(at, "moved")]
    return _direction(line, near)


def _supposed_sign(line: Line, link: Link, feature: Feature, before: list[int], after: list[int]) -> int:
    start, end = link.quantity.start, link.quantity.end
    if sign := _direction(line, after):
        return 0 if line.followed(end, "becomes") and not line.followed(end, "up", "down") else sign
    if line.preceded(start, "up", "down") or (
        line.preceded(start, "of") and line.preceded(start, "raise", reach=2)
    ):
        return _direction(line, before)
    if line.preceded(start, "another") or (line.marked(end, "further") and not _opens_another(line, after)):
        return -1 if _direction(line, before) < 0 else 1
    if feature.role == "time_in_job" and line.within(start - 5, end + 4, "wait"):
        return 1
    if (
        line.within(start - 5, end + 6, "clears", "ended")
        and feature.better == "lower"
        and not line.followed(end, "becomes")
    ):
        return -1
    if link.quantity.kind == "percent" and feature.unit not in ("percent", "ratio"):
        return _direction(line, before) or _direction(line, [*range(len(line))])
    return 0


def _opens_another(line: Line, after: list[int]) -> bool:
    """Whether "aur" after a figure means "and", and not "more"."""
    ends = after[-1] + 1 if after else 0
    return len(after) < 2 or (ends < len(line) and line[ends].gap == Gap.NONE and len(after) < 5)


def bound_of(parsed: Parsed, link: Link, feature: Feature, sign: int) -> Literal["min", "max"]:
    line, start, end = parsed.line, link.quantity.start, link.quantity.end
    before, after = _own_stretch(parsed, link)
    if sign:
        return "max" if sign > 0 else "min"
    around = sorted([*before, *after], key=lambda at: min(abs(at - start), abs(at - end + 1)))
    wider = [*around, *line.ahead(end, 14, Gap.STOP), *line.back(start, 14, Gap.STOP)]
    refused = line.within(start - 9, end + 8, "not", "useless")
    for at in wider:
        if line.marked(at, "above", "below"):
            return "max" if line.marked(at, "above") == refused else "min"
        if line.marked(at, "at_least", "at_most"):
            falls = _direction(line, around) < 0
            return "min" if line.marked(at, "at_least") or falls else "max"
    if direction := _direction(line, wider):
        return "max" if direction > 0 else "min"
    return (
        "min"
        if (feature.better == "lower" and feature.role != "new_emi") or feature.role == "loan_amount"
        else "max"
    )
