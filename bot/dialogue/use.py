"""What in a product reads a field: the model, a formula or a rule."""

from dataclasses import dataclass

from bot.product.product import Product
from bot.product.spec import Rule
from bot.recourse.consequences import reached


@dataclass(frozen=True)
class Use:
    """Everything in a product that reads one field."""

    by_model: bool
    derived: tuple[str, ...]  # What is worked out from it, and read in turn.
    rules: tuple[Rule, ...]  # On it, or on something worked out from it.

    @property
    def counts(self) -> bool:
        return bool(self.by_model or self.derived or self.rules)


def use_of(product: Product, name: str) -> Use:
    schema = product.schema
    fed = reached(schema, (), [name])
    scored = {schema.names[column] for column in product.model.used}
    rules = tuple(
        rule for rule in product.spec.rules if fed & {rule.feature, *(rule.when.names if rule.when else ())}
    )
    read = scored | {rule.feature for rule in rules}
    return Use(name in scored, tuple(each for each in schema.names if each in (fed & read) - {name}), rules)
