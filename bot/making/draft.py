"""The commented product.toml that is written where the lender gives none."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomlkit

from bot.making.draft_actions import action, ageing, named, requirements
from bot.making.observe import Observed, round_number
from bot.making.ratios import Ratio, ratios
from bot.product.values import spellings

_HEAD = """\
# A draft, made from the headings and values of your table. Read it through and correct it: the advice that
# people get follows from it. Edits take effect at once, and `kyun check FOLDER` finds mistakes.

# "estimate": every explanation says that it is an estimate. Write "decides" only if this model, this
# cut-off and the rules below are what really decide applications.
standing = "estimate"

# An applicant is approved when the probability of the good outcome is at least this.
threshold = {threshold!r}

# The table does not say these. Without a currency, amounts are bare numbers.
# currency = "INR"
# interest_rate = 16  # Per cent a year, to give each plan's EMI and interest.

# [lender]
# name = "Your name, for letters"

# Fixed policies, which deny an applicant whatever the score.
# [rules]
# minimum_age = {{ feature = "age", min = 21 }}

[reasons]
baseline = "just_approved"

[recourse]
max_changes = 3
per_change = 0.25  # Added to a plan's cost for each thing that it changes.
margin = {margin!r}  # A plan must clear the cut-off by this much.
plausible = true  # A plan must lie near real approved applicants.
"""
_FEATURES = """
# A feature without an `action` never changes. In an action, `up` and `down` are the furthest move, `step`
# rounds it, `scale` is the move that costs 1, and `months` is how long it takes. The figures are guesses.
# No `min` or `max` is drafted, since a declared range refuses applicants outside it."""
_SHOWN = ("role", "unit", "per", "multiplier", "better", "protected")
_MOST_LISTED = 12


def draft(observed: Sequence[Observed], *, threshold: float = 0.5, derives: bool = False) -> str:
    """With `derives`, a ratio of two columns is computed. Otherwise it is asked for, and plans move it."""
    found = ratios(observed)
    actions = {each.column.name: None if each.column.name in found else action(each) for each in observed}
    moving = [each for each in observed if actions[each.column.name]]
    formulas = {name: _formula(ratio) for name, ratio in found.items() if derives}
    margin = min(0.05, round_number((1 - threshold) / 8)) if threshold < 1 else 0.0
    lines = [_HEAD.format(threshold=threshold, margin=margin)]
    lines += ["# What a plan must keep true, so that it still serves the person.", "[recourse.require]"]
    lines += [_line(key, formula) for each in moving for key, formula in requirements(each)]
    lines.append(_FEATURES)
    for each in observed:
        name = each.column.name
        lines += [*_feature(each, actions[name], formulas.get(name), is_ratio=name in found), ""]
    for effect in _effects(observed, moving, {} if derives else found):
        lines += ["[[effects]]", *(_line(key, value) for key, value in effect.items()), ""]
    return "\n".join(lines)


def _feature(
    each: Observed, moves: Mapping[str, Any] | None, formula: str | None, *, is_ratio: bool
) -> Iterator[str]:
    keys = each.column.inferred
    yield f"[features.{tomlkit.key(each.column.name).as_string()}]"
    if seen := _seen(each):
        yield f"# {seen}"
    yield from (_line(key, keys[key]) for key in _SHOWN if key in keys)
    if formula:
        yield _line("formula", formula)
    elif moves:
        yield _line("action", moves)
    elif is_ratio:
        yield "# Follows from other columns: see the effects below."
    elif keys.get("protected"):
        yield "# A PROTECTED TRAIT. Lending on it may be unlawful. Applicants are told when it counts."
    else:
        yield (
            "# Frozen: no plan changes it." if each.found else "# Not recognised, so frozen. Check its label."
        )
    for key in ("label", "question"):
        yield from (f"{key}.{_line(code, text)}" for code, text in keys.get(key, {}).items())
    if "special" in keys:
        yield "# Codes, which are said in words and never treated as quantities. Check what they mean."
        yield from (
            "special = [",
            *(f"    {_value(_without_synonyms(code))}," for code in keys["special"]),
            "]",
        )
    if each.column.categories and not any(isinstance(value, str) for value in each.column.categories):
        # Saying so keeps numbers as categories when the draft is used to make the product again.
        levels = keys.get("categories", {})
        for key in (spellings(value)[0] for value in each.column.categories[:_MOST_LISTED]):
            yield f"categories.{_line(key, _without_synonyms(levels.get(key, {})))}"


def _seen(each: Observed) -> str:
    categories, quantities = each.column.categories, each.quantities
    if categories:
        more = ", ..." if len(categories) > _MOST_LISTED else "."
        return f"Categories: {', '.join(map(repr, categories[:_MOST_LISTED]))}{more}"
    return f"From {quantities.min():.7g} to {quantities.max():.7g} in the table." if quantities.size else ""


def _effects(
    observed: Sequence[Observed], moving: Sequence[Observed], found: Mapping[str, Ratio]
) -> Iterator[dict[str, Any]]:
    age = next((each for each in observed if each.column.inferred.get("role") == "age"), None)
    for each in moving:
        if age and (effect := ageing(each, age)):
            yield effect
        name = each.column.name
        now, before = named(name), f"was({named(name)})"
        for share, ratio in found.items():
            if name in (ratio.top, ratio.bottom):
                growth = f"{now} / {before}" if name == ratio.top else f"{before} / {now}"
                yield {"cause": name, "feature": share, "formula": f"{named(share)} * {growth}"}


def _formula(ratio: Ratio) -> str:
    return f"{named(ratio.top)} / {named(ratio.bottom)}{ratio.scaling}"


def _without_synonyms(level: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in level.items() if key != "synonyms"}


def _line(key: str, value: Any) -> str:
    return f"{tomlkit.key(key).as_string()} = {_value(value)}"


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_line(key, inner) for key, inner in value.items())} }}" if value else "{}"
    return tomlkit.item(value).as_string()
