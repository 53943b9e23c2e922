"""The model as a whole: whether to trust it, how it was made, and what it must not count."""

from bot.attribution.overall import importance
from bot.dialogue.answers.influence import side
from bot.dialogue.exchange import Exchange
from bot.dialogue.subject import closeness
from bot.dialogue.use import use_of

_MOST_IMPORTANT = 5
_TOPICS = ("importance", "data", "accuracy", "unseen")


def trust(exchange: Exchange) -> Exchange:
    real = exchange.real
    exchange = exchange.show("story.standing")
    if real is None:
        return exchange.say("chat.trust.before").say("chat.trust.no_promise")
    checked = closeness(exchange, real.decision).show("trust", explanation=real)
    return checked.show("story.cross_check", explanation=real).say("chat.trust.no_promise")


def about_model(exchange: Exchange) -> Exchange:
    product = exchange.product
    topics = [topic for topic in _TOPICS if topic in exchange.meaning.cues] or _TOPICS
    if "importance" in topics:
        sizes = {name: size for name, size in importance(product).items() if size}
        shares = {name: sizes[name] / sum(sizes.values()) for name in list(sizes)[:_MOST_IMPORTANT]}
        exchange = exchange.show("model_importance", shares=shares)
    if "data" in topics:
        exchange = exchange.show("model_data", card=product.card, compared=len(product.reference))
    if "accuracy" in topics:
        exchange = exchange.show("model_accuracy", card=product.card)
    return exchange.say("chat.model.unseen") if "unseen" in topics else exchange


def fairness(exchange: Exchange) -> Exchange:
    """Every field that counts is listed, so a trait that the spec failed to mark is still in plain sight."""
    product, real = exchange.product, exchange.real
    counted = [each for each in product.schema.inputs if use_of(product, each.name).counts]
    protected = [each.name for each in counted if each.protected]
    return exchange.show(
        "fairness",
        counted=[each.name for each in counted],
        protected=protected,
        sides={name: side(real, name) for name in protected if real and use_of(product, name).by_model},
        left_out=product.card.left_out,
    )
