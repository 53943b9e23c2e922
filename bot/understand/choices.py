"""A category chosen from the list that the question showed."""

from bot.product.features import Feature
from bot.understand.bands import in_band
from bot.understand.lexicon import plain
from bot.understand.meaning import Doubt, Meaning
from bot.understand.parsing import Parsed
from bot.understand.references import option_in


def chosen_category(text: str, parsed: Parsed, feature: Feature) -> Meaning | None:
    """A category typed exactly, whatever words or figures it holds, or given by its place in the list."""
    typed = plain(text).strip(" .")
    by_name = {
        plain(str(name)): level.value
        for level in feature.categories
        for name in (*level.label.values(), level.value)
    }
    by_place = {str(place): level.value for place, level in enumerate(feature.categories, 1)}
    place = option_in(parsed.line, listing=True) if len(parsed.line) <= 3 else None
    value = (by_place | by_name).get(typed, by_place.get(str(place)))
    if value is None:
        return None
    # "2" for dependants may be the second choice, or two of them.
    if typed in by_place.keys() - by_name.keys() and in_band(parsed.quantities, feature) not in (None, value):
        return Meaning(("provide",), doubts=(Doubt("vague", feature.name, typed, value),))
    return Meaning(
        ("provide",), {feature.name: value}, fields=(feature.name,), stated=frozenset([feature.name])
    )
