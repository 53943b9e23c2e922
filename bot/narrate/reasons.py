"""The sentences that are true of one factor. A template chooses which to say, and in what order."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.explanation.facts import Factor
from bot.narrate.figures import exactly
from bot.narrate.narrator import Narrator
from bot.narrate.values import direction, is_amount, special_code
from bot.product.features import Feature, Value
from bot.product.spec import Rule

_NO_HISTORY = "no_history"
_CLEARED_BY_TIME = ("late_payments", "enquiries")


@dataclass(frozen=True)
class FactorSentences:
    """Any but the first two may be empty."""

    label: str
    statement: str  # The person's own figure.
    rule: str  # The limit, where the factor is a failed rule.
    comparison: str  # The approved applicants' figure.
    surprise: str  # Where that comparison points the other way from the factor's effect.
    remark: str  # That it is protected, or is not what it seems.
    fixed: bool  # It hurt, no step can change it, and there is no more to say of it.


def sentences(narrator: Narrator, factor: Factor) -> FactorSentences:
    feature = narrator.feature(factor.feature)
    adverse = factor.rule is not None or factor.weight < 0
    remark = _remark(narrator, feature, factor) if adverse else ""
    return FactorSentences(
        label=narrator.label(feature),
        statement=statement(narrator, feature, factor.value, against=factor.typical),
        rule=rule(narrator, factor.rule) if factor.rule else "",
        comparison=_beside_approved(narrator, feature, factor),
        surprise="" if factor.rule else _surprise(narrator, feature, factor),
        remark=remark,
        fixed=adverse and not remark and _is_fixed(feature, factor),
    )


def reason(narrator: Narrator, factor: Factor) -> str:
    """Why a factor hurt, or that it helped, as the story tells it."""
    return narrator.render("narrative/reason.j2", factor=sentences(narrator, factor), say_fixed=True)


def comparison(narrator: Narrator, factor: Factor) -> str:
    """The person's figure beside that of approved applicants, with no verdict."""
    told = sentences(narrator, factor)
    return f"{told.statement} {told.comparison}".strip()


def statement(narrator: Narrator, feature: Feature | str, value: Value, *, against: Value = None) -> str:
    feature = narrator.feature(feature)
    label, shown = narrator.label(feature), narrator.value(feature, value, against=[against])
    if value is None:
        return narrator.say("reason.not_computed" if feature.is_derived else "reason.missing", label=label)
    if special_code(feature, value):
        return narrator.say("reason.special", label=label, value=shown)
    return narrator.wording(feature, "statement", value=shown) or narrator.say(
        "reason.category" if feature.is_category else "reason.number", label=label, value=shown
    )


def rule(narrator: Narrator, rule: Rule) -> str:
    if rule.allowed:
        allowed = (
            narrator.say("value.quoted", value=narrator.exact(rule.feature, one)) for one in rule.allowed
        )
        return narrator.say("rule.allowed", allowed=narrator.join(allowed, "or"))
    low, high = narrator.exact(rule.feature, rule.minimum), narrator.exact(rule.feature, rule.maximum)
    if rule.maximum is None:
        return narrator.say("rule.needed" if rule.minimum is None else "rule.minimum", low=low)
    if rule.minimum is None:
        return narrator.say("rule.maximum", high=high)
    is_time = narrator.feature(rule.feature).unit in ("years", "months")  # "21 to 60 years".
    return narrator.say("rule.between", low=exactly(rule.minimum) if is_time else low, high=high)


def _beside_approved(narrator: Narrator, feature: Feature, factor: Factor) -> str:
    if factor.typical is None:
        return ""
    if factor.typical == factor.value:
        return narrator.say("typical.same")
    typical = narrator.value(feature, factor.typical, against=[factor.value])
    if feature.is_category:
        return narrator.say("typical.category", typical=typical)
    if not (is_amount(feature, factor.value) and is_amount(feature, factor.typical)):
        return narrator.say("typical.number", typical=typical)
    higher = direction(factor.value, factor.typical) == "higher"
    return narrator.say("typical.higher" if higher else "typical.lower", typical=typical)


def _surprise(narrator: Narrator, feature: Feature, factor: Factor) -> str:
    if factor.typical is None:
        return ""
    if factor.value == factor.typical:
        return narrator.say("reason.hurt_anyway") if factor.weight < 0 else ""
    if not (feature.better and is_amount(feature, factor.value) and is_amount(feature, factor.typical)):
        return ""
    if (direction(factor.typical, factor.value) == feature.better) == (factor.weight > 0):
        return ""
    return narrator.say("reason.hurt_anyway" if factor.weight < 0 else "reason.helped_anyway")


def _remark(narrator: Narrator, feature: Feature, factor: Factor) -> str:
    if feature.protected:
        return narrator.say("remark.protected")
    code = special_code(feature, factor.value)
    if code and (code.name == _NO_HISTORY or feature.role == "credit_score"):
        return narrator.say("remark.no_history")
    if factor.value is None:
        return "" if feature.is_derived else narrator.say("remark.missing")
    if (
        feature.role in _CLEARED_BY_TIME
        and not feature.action
        and is_amount(feature, factor.value)
        and factor.value
    ):
        return narrator.say("remark.time")
    return narrator.say("remark.young") if _too_young(feature, factor) else ""


def any_for_good(narrator: Narrator, factors: Iterable[Factor]) -> bool:
    """Whether any is a failed rule that neither effort nor time will meet."""
    return any(_is_for_good(narrator.feature(factor.feature), factor) for factor in factors)


def _is_for_good(feature: Feature, factor: Factor) -> bool:
    lasting = feature.protected or (feature.role == "age" and is_amount(feature, factor.value))
    return factor.rule is not None and lasting and not _too_young(feature, factor)


def _too_young(feature: Feature, factor: Factor) -> bool:
    mark = factor.rule.minimum if factor.rule else factor.typical
    comparable = feature.role == "age" and is_amount(feature, factor.value) and is_amount(feature, mark)
    return comparable and direction(factor.value, mark) == "higher"


def _is_fixed(feature: Feature, factor: Factor) -> bool:
    # Waiting reaches a person's age, but makes no one younger. No step moves a special code.
    return not factor.changeable or feature.role == "age" or special_code(feature, factor.value) is not None
