"""How far one field must move, or may."""

from bot.dialogue.exchange import Exchange
from bot.dialogue.subject import about
from bot.dialogue.unknowns import depends, left_blank
from bot.explanation.factors import changeable
from bot.explanation.facts import Explanation
from bot.narrate.values import special_code
from bot.recourse.reach import reach
from bot.understand.meaning import Meaning


def how_much(exchange: Exchange) -> Exchange:
    case, amount = exchange.case, exchange.schema.with_role("loan_amount")
    names = exchange.meaning.fields or ((amount.name,) if amount else ())
    if not names:
        return exchange.say("chat.how_much.which").awaiting(on_field=Meaning(("how_much",)))
    if exchange.stage == "decided" and case.unknown.issuperset(names) and not case.what_if:
        return depends(exchange, case.details)

    def answer(exchange: Exchange, explanation: Explanation) -> Exchange:
        for name in names:
            exchange = needed(exchange, explanation, name)
        blank = left_blank(exchange, explanation)
        return exchange.say("chat.outlook.unsure_figure", label=blank) if blank else exchange

    # What could be borrowed is worth knowing under any what-if. What is needed is asked of a denial.
    return about("tried" if amount and amount.name in names else "denial")(answer)(exchange)


def needed(exchange: Exchange, explanation: Explanation, name: str) -> Exchange:
    product, feature = exchange.product, exchange.schema[name]
    says_no_amount = not explanation.decision.approved and explanation.values[name] is not None
    if feature.role == "loan_amount" and (explanation.offer or (feature.action and says_no_amount)):
        return exchange.show("story.offer", explanation=explanation)
    if feature.protected:
        return exchange.say("chat.how_much.protected", label=name)
    rules = [rule for rule in product.spec.rules if rule.feature == name and not rule.when]
    failed = [rule for rule in product.spec.rules if rule.name in explanation.decision.failed_rules]
    if feature.is_derived:
        value, sources = explanation.values[name], exchange.sources(name)
        return exchange.show("how_much_derived", field=name, present=value, rules=rules, sources=sources)
    found = reach(product, product.schema.encode(explanation.values), name)
    is_code = special_code(feature, explanation.values[name]) is not None
    return exchange.show(
        "room" if explanation.decision.approved else "reach",
        reach=found,
        present=explanation.values[name],
        rules=rules,
        exempt=is_code and bool(rules) and not any(rule in failed for rule in rules),
        blocking=[rule for rule in failed if name not in exchange.sources(rule.feature)],
        changeable=name in changeable(product),
        has_options=bool(explanation.options),
    )
