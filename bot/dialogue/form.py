"""Taking the details: one question at a time, a read-back, and corrections at any point."""

from dataclasses import replace

from bot.dialogue.doubts import ask_for, doubting
from bot.dialogue.exchange import Exchange
from bot.dialogue.figures import figures, incomputable, named, with_derived
from bot.dialogue.reply import Reply, Save
from bot.dialogue.state import Case
from bot.product.features import Applicant
from bot.understand.meaning import Meaning


def facts_in(meaning: Meaning) -> tuple[str, ...]:
    """The fields that a message gives as real details."""
    if "provide" not in meaning.intents:
        return ()
    is_mixed = "what_if" in meaning.intents or "limit" in meaning.intents
    return tuple(name for name in named(meaning) if name in meaning.stated or not is_mixed)


def provide(exchange: Exchange) -> Exchange:
    schema, meaning = exchange.schema, exchange.meaning
    names = facts_in(meaning)
    given = figures(schema, meaning, [n for n in names if not schema[n].is_derived], exchange.case.details)
    exchange = doubting(store(exchange, given.values), given.doubts)
    for name in names:
        if schema[name].is_derived:
            exchange = worked_out(exchange, name)
    if not names and not meaning.doubts and meaning.fields:
        return ask_for(exchange, exchange.sources(meaning.fields[0])[0], Meaning(("provide",)))
    if meaning.intents == ("provide",) and not names and not meaning.doubts and not exchange.asking:
        return exchange.say("chat.fix.which").awaiting(on_field=meaning)
    return exchange


def store(exchange: Exchange, values: Applicant) -> Exchange:
    """Keep real details, and echo them."""
    case = exchange.case
    if not values:
        return exchange
    if needed := incomputable(exchange.schema, {**case.details, **values}):
        return exchange.show("incomputable", field=needed, sources=exchange.sources(needed))
    was = {name: old for name, old in case.details.items() if values.get(name, old) != old}
    in_order = {name: values[name] for name in exchange.schema.names if name in values}
    return exchange.show("noted", values=in_order, was=was).amending(
        details={**case.details, **values},
        unknown=case.unknown - values.keys(),
        what_if={name: tried for name, tried in case.what_if.items() if name not in values},
    )


def worked_out(exchange: Exchange, name: str) -> Exchange:
    return exchange.show("derived", field=name, sources=exchange.sources(name))


def prompt(exchange: Exchange, before: Case) -> Exchange:
    """End with the form's next question or the read-back, unless something else has just been asked."""
    if exchange.state.awaited and not exchange.state.awaited.is_aside:
        return exchange
    if exchange.stage == "form":
        return exchange.show("ask", field=exchange.case.pending(exchange.schema)[0])
    if exchange.stage == "decided":
        return exchange
    if replace(exchange.case, constraints=before.constraints) != before:
        unrepeated = tuple(reply for reply in exchange.replies if not _is_only_a_list(reply))
        exchange = _details(replace(exchange, replies=unrepeated), "chat.read_back")
    return exchange.say("chat.confirm")


def _is_only_a_list(reply: Reply | Save) -> bool:
    """An echo of several new answers, which says nothing that the read-back will not."""
    if not isinstance(reply, Reply) or reply.template != "noted":
        return False
    values = reply.facts["values"]
    return len(values) > 1 and not reply.facts["was"] and "no_history" not in values.values()


def summary(exchange: Exchange) -> Exchange:
    case = exchange.case
    if not case.details and not case.unknown:
        return exchange.say("chat.summary.empty")
    shown = _details(exchange, "chat.summary").show("conditions", constraints=case.constraints)
    return shown.show("in_force", what_if=case.what_if) if case.what_if else shown


def _details(exchange: Exchange, lead_in: str) -> Exchange:
    case, schema = exchange.case, exchange.schema
    values = with_derived(schema, case.details)
    fields = [name for name in schema.names if name in values or name in case.unknown]
    return exchange.show("details", lead_in=lead_in, fields=fields, values=values)
