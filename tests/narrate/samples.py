"""Products and explanations written out by hand, so that a narrative is tested apart from the engine."""

from dataclasses import replace

import numpy as np

from bot.attribution.results import CrossCheck, GroupComparison, LimeWeights, ShapValues
from bot.explanation.facts import Explanation, Factor, Option, Repayment
from bot.product.decision import Decision
from bot.product.features import Feature, Level, Wording
from bot.product.formula import Formula
from bot.product.product import ModelCard, Product
from bot.product.schema import Schema
from bot.product.spec import Effect, Lender, Rule, Spec
from bot.recourse.results import Constraints, Measures, Offer, Plan, Reach, Recourse

LANGUAGES = ("en", "hinglish", "hindi")


def labelled(en, hinglish, hindi, **wording):
    return Wording(label={"en": en, "hinglish": hinglish, "hindi": hindi}, **wording)


FEATURES = (
    Feature(
        "income", unit="money", role="income", better="higher", wording=labelled("income", "income", "आमदनी")
    ),
    Feature(
        "amount", unit="money", role="loan_amount", low=0, high=5e6, wording=labelled("loan", "loan", "लोन")
    ),
    Feature("tenure", unit="months", role="tenure", high=84, wording=labelled("tenure", "tenure", "अवधि")),
    Feature(
        "score",
        unit="points",
        role="credit_score",
        better="higher",
        special=(Level(-1, "no_history", {"en": "no credit history"}),),
        wording=labelled("credit score", "credit score", "क्रेडिट स्कोर"),
    ),
    Feature(
        "card",
        unit="percent",
        better="lower",
        low=0,
        wording=labelled(
            "card use",
            "card ka use",
            "कार्ड का इस्तेमाल",
            statement={"en": "You are using {value} of your card limit."},
            caution={
                "en": "Keep the card open.",
                "hinglish": "Card band mat kijiye.",
                "hindi": "कार्ड बंद न करें।",
            },
        ),
    ),
    Feature("job_type", categories=(Level("part_time"), Level("fixed"), Level("none"))),
    Feature("owns_home", categories=(Level(False), Level(True))),
    Feature("assets", unit="money", multiplier=1000),
    Feature("trades", special=(Level(-7), Level(96))),
    Feature("debt_ratio", unit="ratio"),
    Feature("years_here", unit="years"),
    Feature("sex", categories=(Level("female"), Level("male")), protected=True),
    Feature(
        "burden",
        unit="percent",
        better="lower",
        formula=Formula("100 * amount / tenure / income"),
        wording=labelled("EMI share of income", "income mein EMI ka hissa", "आमदनी में EMI का हिस्सा"),
    ),
)
BURDEN_LIMIT = Rule("burden_limit", "burden", maximum=40)
LENDER = Lender(
    name="Example Finance",
    address="1 Example Road",
    phone="000 000 0000",
    email="help@lender.example",
    regulator="Example Agency, 2 Example Street",
)
VALUES = {
    "income": 38_000, "amount": 600_000, "tenure": 36, "score": 702, "card": 72, "job_type": "part_time",
    "owns_home": False, "assets": 12.5, "trades": -7, "debt_ratio": 0.3125, "years_here": 1, "sex": "female",
    "burden": 100 * 600_000 / 36 / 38_000,
}  # fmt: skip


def product(*, overrides=None, **changes):
    spec = Spec(
        Schema(FEATURES),
        standing="decides",
        title={"en": "personal loan", "hindi": "पर्सनल लोन"},
        currency="INR",
        rules=(BURDEN_LIMIT,),
        effects=(Effect("card", "score", Formula("score - change(card) / 2"), assumed=True),),
        lender=LENDER,
    )
    reference = np.zeros((1, len(FEATURES)))
    return Product(replace(spec, **changes), None, reference, ModelCard("opaque"), overrides=overrides or {})


def factor(name, typical, weight=-0.5, *, changeable=True, rule=None, **given):
    return Factor(name, given.get("value", VALUES[name]), typical, weight, changeable, rule)


def option(actions, *, follows=None, derived=None, repayment=None, probability=0.6, **plan):
    return Option(
        Plan(actions | (follows or {}), actions, 1.5, probability, **plan), derived or {}, repayment
    )


ASKED = Repayment(21_094, 159_392)
OPTIONS = (
    option(
        {"amount": 400_000, "tenure": 60},
        derived={"burden": 17.54},
        repayment=Repayment(9_727, 183_633),
        months=0,
        open_ended=("amount",),
    ),
    option({"income": 45_000, "job_type": "fixed"}, derived={"burden": 37.04}, repayment=ASKED, months=5.2),
    option(
        {"card": 30, "tenure": 48},
        follows={"score": 723},
        derived={"burden": 32.89},
        repayment=Repayment(17_004, 216_200),
        months=1,
        assumed=("score",),
    ),
)


def denied(*, options=OPTIONS, complete=True, **changes):
    hurt = (
        factor("burden", 28.4, -0.9),
        factor("card", 25, -0.6),
        factor("score", 761, -0.4, changeable=False),
        factor("job_type", "fixed", -0.2),
    )
    helped = (factor("assets", 4, 0.3),)
    weights = dict.fromkeys(VALUES, 0.0) | {one.feature: one.weight for one in hurt + helped}
    groups = (
        GroupComparison("burden", ("burden", "amount", "tenure", "income"), -0.9, -0.8, True, True),
        GroupComparison("card", ("card",), -0.6, -0.5, True, True),
    )
    explanation = Explanation(
        values=VALUES,
        constraints=Constraints(),
        decision=Decision(False, 0.231, 0.5, ["burden_limit"]),
        shap=ShapValues(weights, 0.6, "log_odds", exact=True),
        lime=LimeWeights(
            {name: size / 2 for name, size in weights.items() if name != "burden"}, "log_odds", 0.91, 512
        ),
        cross_check=CrossCheck(True, "agree", groups),
        recourse=Recourse([one.plan for one in options], complete),
        reasons=(replace(hurt[0], rule=BURDEN_LIMIT), *hurt[1:]),
        helped=helped,
        hurt=hurt,
        repayment=ASKED,
        options=options,
        measures=Measures(1.0, 1.5, 2.0, 0.8, 0.4) if options else None,
        way_out=None,
        way_out_option=None,
        offer=Offer(450_000, {"amount": 450_000, "tenure": 72}, 280_000),
        room=(),
        id="A-007",
    )
    return replace(explanation, **changes)


def approved():
    return denied(
        options=(),
        decision=Decision(True, 0.82, 0.5, []),
        reasons=(),
        helped=(factor("score", 690, 0.7), factor("assets", 4, 0.3)),
        hurt=(factor("card", 25, -0.2),),
        room=(Reach("score", 660), Reach("card", 90)),
    )
