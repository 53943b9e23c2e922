"""What a loan costs to repay."""

from bot.explanation.facts import Repayment
from bot.product.arithmetic import emi
from bot.product.features import Applicant, Feature
from bot.product.product import Product


def repayment(product: Product, values: Applicant) -> Repayment | None:
    """The EMI and total interest, in whole units of money; None if the spec or the applicant lacks a part."""
    amount_feature = product.schema.with_role("loan_amount")
    tenure_feature = product.schema.with_role("tenure")
    rate = product.spec.interest_rate
    if amount_feature is None or tenure_feature is None or rate is None:
        return None
    amount = _positive(amount_feature, values) * amount_feature.multiplier
    months = _positive(tenure_feature, values) * (12 if tenure_feature.unit == "years" else 1)
    if not amount or not months:
        return None
    monthly = float(emi(amount, rate, months))
    return Repayment(emi=round(monthly), interest=round(monthly * months - amount))


def _positive(feature: Feature, values: Applicant) -> float:
    value = values[feature.name]
    is_quantity = isinstance(value, int | float) and all(code.value != value for code in feature.special)
    return max(float(value or 0), 0.0) if is_quantity else 0.0
