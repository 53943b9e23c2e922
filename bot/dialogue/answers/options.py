"""What to change, how long it takes and what it costs."""

from dataclasses import replace

import numpy as np

from bot.dialogue.answers.amounts import needed
from bot.dialogue.exchange import Exchange
from bot.dialogue.figures import partial_row
from bot.dialogue.state import Case
from bot.dialogue.subject import about, chosen_option, offered
from bot.dialogue.unknowns import unsure_options
from bot.explanation.build import option
from bot.explanation.facts import Explanation
from bot.recourse.advice import advise, quickest
from bot.recourse.moves import allowed_moves, differs
from bot.recourse.results import Constraints, Plan
from bot.recourse.search import find_plans

_MORE_AT_A_TIME = 3
_MOST_OPTIONS = 9


def how(exchange: Exchange) -> Exchange:
    return _ways(exchange) if exchange.meaning.option is None else one_option(exchange)


def one_option(exchange: Exchange) -> Exchange:
    exchange, listed, chosen = chosen_option(exchange)
    if listed is None or chosen is None:
        return exchange
    number = exchange.meaning.option
    card = exchange.show("story.option", explanation=listed, option=chosen, number=number)
    return _qualified(card, listed).say("chat.option.try", number=number)


@about("denial")
def replan(exchange: Exchange, explanation: Explanation) -> Exchange:
    if explanation.decision.approved:
        return exchange.say("chat.how.approved")
    listed = exchange.noting(listed=explanation).show("story.options", explanation=explanation)
    return _qualified(listed, explanation)


def _qualified(exchange: Exchange, listed: Explanation) -> Exchange:
    """What options rest on, where that is more than the real details."""
    if listed.options and not exchange.is_real(listed):
        exchange = exchange.say("chat.how.on_top")
    return unsure_options(exchange, listed)


def after_conditions(exchange: Exchange, before: Case) -> Exchange:
    """The options under a new lock or limit, unless they are the ones that the person has already read."""
    old, new = exchange.explainer.real(before), exchange.real
    amount = exchange.schema.with_role("loan_amount")
    if new and new.decision.approved and amount and amount.name in exchange.meaning.bounds and new.offer:
        return exchange.show("story.offer", explanation=new)  # "I need at least...", and asked for less.
    if old and new and not (old.options or new.options or new.decision.approved):
        is_news = old.way_out != new.way_out or "how" in exchange.meaning.intents
        return replan(exchange) if is_news else exchange
    if not (old and new and new.options):
        return replan(exchange)
    if old.options != new.options:
        return replan(exchange.say("chat.how.changed"))
    unchanged = exchange.say("chat.how.unchanged")
    return replan(unchanged) if "how" in exchange.meaning.intents else unchanged


@about("denial")
def _ways(exchange: Exchange, explanation: Explanation) -> Exchange:
    meaning = exchange.meaning
    if meaning.fields and meaning.intents == ("how",):
        return _improving(exchange, explanation, meaning.fields[0])
    if explanation.decision.approved and "what_if" in meaning.intents:
        return exchange
    if explanation.decision.approved:
        return exchange.say("chat.how.approved").show("story.room", explanation=explanation)
    if not explanation.options or meaning.cues.isdisjoint({"quickest", "smallest", "more_options"}):
        return replan(exchange)
    product, constraints = exchange.product, explanation.constraints
    row, listed = product.schema.encode(explanation.values), _listed(exchange, explanation)
    if "quickest" in meaning.cues:
        plans = quickest(product, row, constraints, count=1).plans
        if not plans or plans[0].months is None:
            return replan(exchange.say("chat.how.untimed"))
        return _present(exchange.say("chat.how.quickest"), listed, plans)
    if "smallest" in meaning.cues:
        plans = find_plans(product, row, count=1, constraints=constraints).plans
        return _present(exchange.say("chat.how.smallest"), listed, plans) if plans else replan(exchange)
    return _more(exchange, listed)


def _more(exchange: Exchange, listed: Explanation) -> Exchange:
    if len(listed.options) >= _MOST_OPTIONS:
        return exchange.say("chat.how.enough")
    row, count = exchange.schema.encode(listed.values), len(listed.options) + _MORE_AT_A_TIME
    found = advise(exchange.product, row, listed.constraints, count=count)
    seen = [shown.plan.actions.keys() for shown in listed.options]
    fresh = [plan for plan in found.plans if plan.actions.keys() not in seen][:_MORE_AT_A_TIME]
    if not fresh:
        return exchange.say("chat.how.no_more" if found.complete else "chat.how.no_more_found")
    return _present(exchange.say("chat.how.more", count=len(fresh)), listed, fresh)


def _present(exchange: Exchange, listed: Explanation, plans: list[Plan]) -> Exchange:
    """Show plans under the numbers that they already have, or under the next free ones."""
    row = exchange.schema.encode(listed.values)
    for plan in plans:
        if plan.actions not in [shown.plan.actions for shown in listed.options]:
            listed = replace(listed, options=(*listed.options, option(exchange.product, row, plan)))
        position = [shown.plan.actions for shown in listed.options].index(plan.actions)
        chosen = listed.options[position]
        exchange = exchange.show("story.option", explanation=listed, option=chosen, number=position + 1)
    return _qualified(exchange.noting(listed=listed), listed)


def _listed(exchange: Exchange, explanation: Explanation) -> Explanation:
    """The explanation, with any further options that have been shown for it."""
    listed = exchange.state.listed
    is_same = listed and (listed.values, listed.constraints) == (explanation.values, explanation.constraints)
    return listed if listed and is_same else explanation


def _improving(exchange: Exchange, explanation: Explanation, name: str) -> Exchange:
    """A question such as "how do I raise my score?" is about one field, and not the plans."""
    return needed(exchange.show("improve", field=name, present=explanation.values[name]), explanation, name)


def how_long(exchange: Exchange) -> Exchange:
    meaning, last = exchange.meaning, exchange.state.last_question
    follows_what_if = "what_if" in (*meaning.intents, *(last.intents if last else ()))
    if exchange.case.what_if and follows_what_if and meaning.option is None:
        return _time_for_what_if(exchange)
    if any(exchange.schema[name].role == "credit_score" for name in meaning.fields):
        return exchange.show("move_times", times=dict.fromkeys(meaning.fields[:1]))
    return _times(exchange)


@about("denial")
def _times(exchange: Exchange, explanation: Explanation) -> Exchange:
    if explanation.decision.approved:
        return exchange.say("chat.how_long.approved")
    listed = _listed(exchange, explanation)
    numbered = dict(enumerate(offered(listed), 1))
    if (number := exchange.meaning.option) is not None:
        exchange, _, chosen = chosen_option(exchange)
        if chosen is None:
            return exchange
        numbered = {number: chosen}
    return exchange.noting(listed=listed).show("times", options=numbered, reasons=explanation.reasons)


def _time_for_what_if(exchange: Exchange) -> Exchange:
    """The time of each change, where it is a move that the product's spec times."""
    schema, details = exchange.schema, exchange.case.details
    row = partial_row(schema, details)
    moves = allowed_moves(schema, row, Constraints(), per_change=0.0)
    times: dict[str, float | None] = {}
    for name, value in exchange.case.what_if.items():
        column, moved = schema.index(name), row.copy()
        moved[column] = partial_row(schema, {name: value})[column]
        low, high = (end[column] for end in moves.extent)
        is_move = low <= moved[column] <= high and differs(moved, row)[column]
        months = float(moves.price(moved[np.newaxis])[1][0]) if is_move else np.nan
        times[name] = None if np.isnan(months) else months
    return exchange.show("move_times", times=times)


@about("tried")
def cost(exchange: Exchange, explanation: Explanation) -> Exchange:
    if explanation.repayment is None:
        return exchange.say("chat.cost.unknown")
    options = dict(enumerate(offered(_listed(exchange, explanation)), 1))
    return exchange.show("costs", repayment=explanation.repayment, options=options)
