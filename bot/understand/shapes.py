"""The fields that a quantity's own form points to, where no word names one: "for 3 years", "34 years old"."""

from collections.abc import Iterator

from bot.product.features import Role
from bot.understand.parsing import Parsed
from bot.understand.quantities import Quantity
from bot.understand.subjects import Strength, is_anothers

# Scores, on the scale of linking.py.
PLAIN, STRONG, LIKELY, POSSIBLE = 3.9, 2.9, 2.6, 1.2
_ADULT, _OLDEST = 18 * 12, 90 * 12  # Months.
_LEAST_SUM, _LEAST_SCORE = 500, 300

Clues = Iterator[tuple[Role, float]]


def by_shape(parsed: Parsed, quantity: Quantity, period: str | None, *, supposed: bool) -> Clues:
    if quantity.kind == "duration":
        yield from _age(parsed, quantity)
        yield from _time_in_job(parsed, quantity)
        yield from _tenure(parsed, quantity, supposed)
    elif quantity.kind == "bare" and parsed.line.preceded(quantity.start, "i_am"):
        yield "age", STRONG
    elif quantity.kind not in ("percent", "multiple"):
        yield from _sum(parsed, quantity, period, supposed)
        person = parsed.line.preceded(quantity.start, "self", "third_person", reach=2)
        if supposed and person and quantity.kind == "bare" and _ADULT <= 12 * quantity.value < _OLDEST:
            yield "age", POSSIBLE  # "What if I was 21".
    elif supposed:
        relative = quantity.kind == "multiple" or is_a_move(parsed, quantity)
        yield "loan_amount" if relative else "card_use", POSSIBLE


def is_a_move(parsed: Parsed, quantity: Quantity) -> bool:
    return parsed.line.within(quantity.start - 3, quantity.end + 3, "up", "down")


def is_of_a_card(parsed: Parsed, quantity: Quantity) -> bool:
    """Whether it is one of a card's two sums, the balance and the limit."""
    near_limit = parsed.line.within(quantity.start - 10, quantity.end + 10, "limit")
    return near_limit and "card_use" in parsed.roles_near(quantity, 10)


def _age(parsed: Parsed, time: Quantity) -> Clues:
    line = parsed.line
    if time.unit == "years" and time.value >= _ADULT:
        of_a_thing = line.runs_on(time.end + 1) and line.marked(
            time.end - 2, "dash"
        )  # "A 40-year-old house".
        if (line.followed(time.end, "old") and not of_a_thing) or line.preceded(time.start, "i_am"):
            yield "age", PLAIN
        elif time.start == 0 and not parsed.asking:
            yield "age", POSSIBLE


def _time_in_job(parsed: Parsed, time: Quantity) -> Clues:
    line = parsed.line
    since = line.followed(time.end, "since_after") or line.preceded(time.start, "since", "last")
    if since and _is_about_work(parsed, time) and not line.marked(time.end + 1, "not"):
        yield "time_in_job", STRONG
    before = parsed.mentions_in(time.start - 5, time.start)
    job = any(m.role == "employment" and (m.value is None or m.strength > Strength.WEAK) for m in before)
    if job and line.preceded(time.start, "for"):
        yield "time_in_job", STRONG + 0.5
    if parsed.asked_role == "employment" and not line.within(time.end, time.end + 2, "term_of_contract"):
        yield "time_in_job", POSSIBLE


def _tenure(parsed: Parsed, time: Quantity, supposed: bool) -> Clues:
    line = parsed.line
    borrowing = "loan_amount" in parsed.roles_near(time, 10)
    borrowing |= any(
        _precedes_a_term(parsed, amount) for amount in parsed.quantities if amount.end < time.end
    )
    if line.preceded(time.start, "for", "over") or line.followed(time.end, "purpose", "in_after"):
        yield "tenure", LIKELY if supposed or borrowing else POSSIBLE * (not parsed.asking)
    if supposed or (borrowing and time.value < _ADULT):
        yield "tenure", POSSIBLE


def _sum(parsed: Parsed, amount: Quantity, period: str | None, supposed: bool) -> Clues:
    line = parsed.line
    if amount.value >= _LEAST_SUM and is_of_a_card(parsed, amount):
        yield "card_use", PLAIN
    if _precedes_a_term(parsed, amount) and not (parsed.asked_role == "income" and amount.start == 0):
        yield "loan_amount", LIKELY
    if supposed and amount.kind == "bare" and amount.value >= _LEAST_SCORE:
        yield "credit_score", POSSIBLE + 0.05
    if supposed:
        yield "income" if period else "loan_amount", POSSIBLE
    if amount.value >= _LEAST_SUM and _is_a_partners(parsed, amount, supposed):
        yield "co_applicant_income", LIKELY
    yearly = period == "per_year" and line.marked(amount.end, "per_year")
    if yearly or (period and _is_about_work(parsed, amount)):
        yield "income", POSSIBLE


def _is_a_partners(parsed: Parsed, amount: Quantity, supposed: bool) -> bool:
    """Whether it is the second pay in "mine is 33k and my wife's 22k", or in "if I add him, he gets 20k"."""
    second = parsed.asked_role == "income" and any(
        other.end <= amount.start and other.value >= _LEAST_SUM for other in parsed.quantities
    )
    joins = supposed and "co_applicant_income" in parsed.roles_near(amount, 10)
    return (second or joins) and is_anothers(parsed.line, amount.start, amount.end, reach=3 if second else 6)


def _precedes_a_term(parsed: Parsed, amount: Quantity) -> bool:
    """Whether it is the sum in "6 lakh for 3 years"."""
    if amount.scale <= 1000 or not parsed.line.marked(amount.end, "for", "over"):
        return False
    return any(time.kind == "duration" and time.start == amount.end + 1 for time in parsed.quantities)


def _is_about_work(parsed: Parsed, quantity: Quantity) -> bool:
    return not parsed.roles_near(quantity, 12).isdisjoint(["employment", "time_in_job"])
