"""The commented product.toml that is written where the lender gives none."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import tomlkit

from bot.making.draft_actions import actions, named, passing_time, requirements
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

# Without a currency, amounts are bare numbers.
{currency}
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
per_change = 0.5  # Added to a plan's cost for each thing that it changes.
margin = {margin!r}  # A plan must clear the cut-off by this much.
plausible = true  # A plan must lie near real approved applicants.
"""
_FEATURES = """
# A feature without an `action` never changes. In an action, `up` and `down` are the furthest move, `step`
# rounds it, `scale` is the move that costs 1, and `months` is how long it takes. The figures are guesses.
# No `min` or `max` is drafted, since a declared range refuses applicants outside it."""
_SHOWN = ("role", "unit", "per", "multiplier", "better", "protected")
_MOST_LISTED = 12
_WITH, _AGAINST = "{0} / was({0})", "was({0}) / {0}"
_LOAN_SHARES = ("loan_to_value", "loan_to_income")
_COMBINED = {"combined", "cltv"}


def draft(
    observed: Sequence[Observed],
    *,
    threshold: float = 0.5,
    derives: bool = False,
    currency: str | None = None,
) -> str:
    """With `derives`, a ratio of two columns is computed. Otherwise it is asked for, and plans move it."""
    found = ratios(observed)
    moves = {name: action for name, action in actions(observed).items() if name not in found}
    effects = [
        *passing_time(observed),
        *_ratio_effects({} if derives else found, moves),
        *_loan_effects([each for each in observed if each.column.name not in found], moves),
    ]
    margin = min(0.03, round_number((1 - threshold) / 8)) if threshold < 1 else 0.0
    money = _line("currency", currency) if currency else '# currency = "INR"'
    lines = [_HEAD.format(threshold=threshold, margin=margin, currency=money)]
    lines += ["# What a plan must keep true, so that it still serves the person.", "[recourse.require]"]
    lines += [_line(*pair) for each in observed if each.column.name in moves for pair in requirements(each)]
    lines.append(_FEATURES)
    for each in observed:
        name = each.column.name
        if derives and name in found:
            change = _line("formula", _formula(found[name]))
        elif name in moves:
            change = _line("action", moves[name])
        else:
            change = _why_still(each, follows=any(effect["feature"] == name for effect in effects))
        lines += [*_feature(each, change), ""]
    for effect in effects:
        lines += ["[[effects]]", *(_line(*pair) for pair in effect.items()), ""]
    return "\n".join(lines)


def _why_still(each: Observed, *, follows: bool) -> str:
    if each.column.inferred.get("protected"):
        return "# A PROTECTED TRAIT. Lending on it may be unlawful. Applicants are told when it counts."
    if follows:
        return "# Changes only as a consequence: see the effects below."
    return "# Frozen: no plan changes it." if each.found else "# Not recognised, so frozen. Check its label."


def _feature(each: Observed, change: str) -> Iterator[str]:
    keys = each.column.inferred
    yield f"[features.{tomlkit.key(each.column.name).as_string()}]"
    if seen := _seen(each):
        yield f"# {seen}"
    yield from (_line(key, keys[key]) for key in _SHOWN if key in keys)
    yield change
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


def _ratio_effects(found: Mapping[str, Ratio], moving: Collection[str]) -> Iterator[dict[str, str]]:
    for share, ratio in found.items():
        for name, growth in ((ratio.top, _WITH), (ratio.bottom, _AGAINST)):
            if name in moving:
                yield _growing(share, name, growth)


def _loan_effects(observed: Sequence[Observed], moving: Collection[str]) -> Iterator[dict[str, str]]:
    """A loan's share of the price or of income shrinks with it, whatever the other amount is."""
    loans = [each.column.name for each in observed if each.column.inferred.get("role") == "loan_amount"]
    for each in observed:
        # A combined ratio counts other loans too.
        if each.found and each.found.concept.key in _LOAN_SHARES and not each.found.heading.words & _COMBINED:
            yield from (_growing(each.column.name, loan, _WITH) for loan in loans if loan in moving)


def _growing(share: str, cause: str, growth: str) -> dict[str, str]:
    return {"cause": cause, "feature": share, "formula": f"{named(share)} * {growth.format(named(cause))}"}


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
