"""Over thousands of generated cases, each figure and direction is the explanation's, in every language."""

import random
import re
from dataclasses import replace
from functools import cache

import pytest

import bot
from bot.narrate import plans, story
from bot.narrate.blocks import as_text
from bot.narrate.narrator import Narrator
from bot.narrate.reasons import reason
from bot.product.decision import Decision
from bot.product.spec import Rule
from tests.narrate.samples import FEATURES, LANGUAGES, denied, factor, option, product

APPLICANTS = 2000
BY_NAME = {feature.name: feature for feature in FEATURES}
HIGHER = {"en": "is higher", "hinglish": "isse zyada", "hindi": "इससे ज़्यादा"}
LOWER = {"en": "is lower", "hinglish": "isse kam", "hindi": "इससे कम"}
RAISE = {"en": "Raise", "hinglish": "badhakar", "hindi": "बढ़ाकर"}
OPEN_ENDED = re.compile("at least|or less|kam se kam|ya usse kam|कम से कम|या उससे कम")
UNGRAMMATICAL = re.compile(
    r"(?<![\d.,])1 (months|years|mahine|महीने|fixed rules)|(?<![\d.,])(0|[2-9]) (month|year|mahina)\b"
    r"|None(?! of)|nan\b|True|False(?! income)"
    r"|[{}_]|\de[+-]\d|-0\b(?!\.)|\w  +\w| [.,]|\.\.|^[a-z]|[.] [a-z]",
    re.MULTILINE,
)
RULES = (Rule("burden_limit", "burden", maximum=40), Rule("least_assets", "assets", minimum=1.5))


def figures(text):
    """Each number in a text, with how far off rounding could have left it."""
    found = [digits.replace(",", "") for digits in re.findall(r"(?:-₹?)?\d[\d,]*(?:\.\d+)?", text)]
    return [(float(one.replace("₹", "")), 0.5001 * 10 ** -len(one.partition(".")[2])) for one in found]


def scaled(name, value):
    return value * (100 if BY_NAME[name].unit == "ratio" else BY_NAME[name].multiplier)


def shows(figure, name, value):
    return abs(figure[0] - scaled(name, value)) <= figure[1]


def is_number(name, value):
    feature = BY_NAME[name]
    return not feature.is_category and value is not None and value not in feature.codes


def any_value(draw, name):
    feature = BY_NAME[name]
    if feature.is_category:
        return draw.choice(feature.categories).value
    near_a_limit = draw.choice([40, 1.5]) + draw.choice([-1, 1]) * 10 ** draw.uniform(-6, 0)
    whole, fraction = draw.randrange(100, 10 ** draw.randint(3, 7)), 10 ** draw.uniform(-4, 4)
    return draw.choice([0, 1, 2, whole, whole, fraction, -fraction, near_a_limit])


def generated(seed):
    draw = random.Random(seed)
    values = {
        name: draw.choice([None, *(code.name or code.value for code in feature.special)])
        if draw.random() < 0.15
        else any_value(draw, name)
        for name, feature in BY_NAME.items()
    }
    broken = {
        rule.feature: rule
        for rule in RULES
        if values[rule.feature] is None
        or not (rule.minimum or -1e9) <= values[rule.feature] <= (rule.maximum or 1e9)
    }
    hurt = []
    for name in draw.sample(sorted(BY_NAME), draw.randint(0, 4)):
        nearly = values[name] * (1 + 10 ** draw.uniform(-6, -1)) if is_number(name, values[name]) else None
        typical = draw.choice([any_value(draw, name), any_value(draw, name), nearly, None])
        hurt.append(
            factor(name, typical, value=values[name], changeable=draw.random() < 0.5, rule=broken.get(name))
        )
    options = []
    for _ in range(draw.randint(0, 2)):
        movable = [
            name
            for name in BY_NAME
            if is_number(name, values[name]) and name not in ("burden", "trades", "score")
        ]
        actions = {
            name: round(values[name] + draw.choice([-1, 1]) * draw.choice([0.05, 1, 2.5, 5000]), 2)
            for name in draw.sample(movable, min(len(movable), draw.randint(1, 2)))
        }
        open_ended = tuple(name for name in actions if draw.random() < 0.4)
        options.append(option(actions, months=draw.choice([None, 0, 0.2, 1, 7]), open_ended=open_ended))
    threshold = draw.random()
    decision = Decision(False, threshold * (1 - 10 ** draw.uniform(-5, 0)), threshold, [])
    facts = denied(options=tuple(one for one in options if one.plan.actions), decision=decision, offer=None)
    return replace(facts, values=values, reasons=tuple(hurt), hurt=tuple(hurt))


@cache
def narrators():
    return {language: Narrator(product(rules=RULES), language) for language in LANGUAGES}


@pytest.fixture(scope="module")
def explanations():
    return [generated(seed) for seed in range(APPLICANTS)]


def in_turn(explanations):
    """Each explanation with one narrator, the languages taking turns."""
    return ((facts, narrators()[LANGUAGES[at % len(LANGUAGES)]]) for at, facts in enumerate(explanations))


def test_a_reason_holds_the_persons_figure_and_its_mark_in_their_true_order(explanations):
    checked = 0
    for facts, narrator in in_turn(explanations):
        for one in facts.reasons:
            text, language = reason(narrator, one), narrator.language.code
            comparable = is_number(one.feature, one.value) and is_number(one.feature, one.typical)
            assert (HIGHER[language] in text) == (comparable and one.typical > one.value), text
            assert (LOWER[language] in text) == (comparable and one.typical < one.value), text
            limit = (one.rule.minimum or one.rule.maximum) if one.rule else None
            marks = [
                mark for mark in (limit, one.typical) if is_number(one.feature, mark) and mark != one.value
            ]
            if not (marks and is_number(one.feature, one.value)):
                continue
            own, *others = figures(text)
            assert shows(own, one.feature, one.value), text
            for other, mark in zip(others, marks, strict=True):
                assert shows(other, one.feature, mark), text
                assert own[0] != other[0] and (own[0] < other[0]) == (one.value < mark), text
                checked += 1
    assert checked > APPLICANTS / 2


def test_a_step_holds_the_exact_target_and_the_true_direction(explanations):
    checked = 0
    for facts, narrator in in_turn(explanations):
        for one in facts.options:
            steps = plans.sentences(narrator, facts, one).steps
            for text, (name, target) in zip(steps, one.plan.actions.items(), strict=True):
                old, new = figures(text)
                assert shows(old, name, facts.values[name]), text
                assert new[0] == pytest.approx(scaled(name, target), rel=1e-12), text
                assert (RAISE[narrator.language.code] in text) == (target > facts.values[name]), text
                assert name in one.plan.open_ended or not OPEN_ENDED.search(text), text
                checked += 1
    assert checked > APPLICANTS


def test_a_failing_score_is_always_shown_below_the_pass_mark(explanations):
    for facts, narrator in in_turn(explanations):
        shown = figures(as_text(story.decision(narrator, facts)))
        shown.remove((100, 0.5001))
        (score, slack), (mark, _) = shown
        assert score < mark
        assert abs(score - 100 * facts.decision.probability) <= slack


def test_the_languages_state_the_same_figures_grammatically(explanations):
    for at, facts in enumerate(explanations):
        english, other = (
            as_text(story.story(narrators()[code], facts)) for code in ("en", LANGUAGES[1 + at % 2])
        )
        assert [sorted(figures(line)) for line in english.split("\n")] == [
            sorted(figures(line)) for line in other.split("\n")
        ]
        assert not UNGRAMMATICAL.search(english + "\n" + other)


def test_the_demo_tells_its_own_applicants_the_same_figures_in_both_languages(demo):
    decisions = set()
    for row in demo.reference[:40]:
        english = bot.explain(demo, demo.schema.decode(row))
        hinglish = replace(english, language="hinglish")
        assert sorted(figures(english.text)) == sorted(figures(hinglish.text))
        assert not UNGRAMMATICAL.search(english.text)
        assert "demo" in english.text and "demo" in hinglish.text
        decisions.add(english.approved)
    assert decisions == {True, False}
