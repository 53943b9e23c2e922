"""An audit in words: a summary, and the page that it heads."""

from bot.audit.blind_spots import CHEAP
from bot.audit.population import MOST_GROUPS, SMALLEST_GROUP
from bot.audit.run import TOLERATED, Audit
from bot.narrate.narrator import Narrator
from bot.product.product import Product
from bot.product.store import fingerprint


def summary(product: Product, audit: Audit) -> str:
    return Narrator(product).render("audit/summary.j2", audit=audit)


def page(product: Product, audit: Audit) -> str:
    return Narrator(product).render(
        "audit/page.html.j2",
        audit=audit,
        family=product.card.family,
        fingerprint=fingerprint(product),
        limits={"cheap": CHEAP, "smallest_group": SMALLEST_GROUP, "most_groups": MOST_GROUPS, **TOLERATED},
    )
