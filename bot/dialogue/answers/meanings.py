"""What a word means, and why a question is asked."""

from collections.abc import Mapping

from bot.dialogue.exchange import Exchange
from bot.dialogue.figures import with_derived
from bot.dialogue.use import use_of
from bot.product.features import Role

# The glossary's entry for a field, where the question names only the field.
TERM_FOR_ROLE: Mapping[Role | None, str] = {
    "co_applicant_income": "co_applicant",
    "existing_emi": "emi",
    "new_emi": "emi",
    "credit_score": "credit_score",
    "card_use": "card_utilisation",
    "late_payments": "late_payment",
    "enquiries": "enquiry",
    "tenure": "tenure",
    "debt_to_income": "foir",
}


def define(exchange: Exchange) -> Exchange:
    meaning, schema = exchange.meaning, exchange.schema
    names = meaning.fields or ((exchange.asking,) if exchange.asking and not meaning.terms else ())
    if not meaning.terms and not names:
        return exchange.say("chat.define.unknown")
    known = with_derived(schema, exchange.case.details)
    for term in meaning.terms:
        exchange = exchange.say(f"glossary.{term}")
    for name in names:
        entry = TERM_FOR_ROLE.get(schema[name].role)
        if entry and not meaning.terms:
            exchange = exchange.say(f"glossary.{entry}")
        elif not meaning.terms:
            exchange = exchange.show("describe", field=name, sources=exchange.sources(name))
        if known.get(name) is not None and name not in meaning.values:
            exchange = exchange.show("own_figure", field=name, present=known[name])
    return exchange


def why_ask(exchange: Exchange) -> Exchange:
    meaning = exchange.meaning
    names = meaning.fields or tuple(meaning.values) or ((exchange.asking,) if exchange.asking else ())
    if "enquiry_worry" in meaning.cues:
        return exchange.say("chat.no_enquiry")
    if "privacy" not in meaning.cues:
        for name in names:
            exchange = exchange.show("use", field=name, use=use_of(exchange.product, name))
        if not names:
            exchange = exchange.say("chat.why_ask.general")
    return exchange.say("chat.privacy.on_file" if exchange.state.on_file else "chat.privacy")
