"""Products whose model is a known function, and Shapley's formula written out in full."""

from itertools import combinations
from math import factorial

import numpy as np

from bot.models.base import Model
from bot.product.features import Feature, Level
from bot.product.formula import Formula
from bot.product.population import baseline_rows
from bot.product.product import ModelCard, Product
from bot.product.schema import Schema
from bot.product.spec import Spec

NO_HISTORY = -1


class Known(Model):
    """Scores with a function of the columns, and remembers what it was asked."""

    scale = "log_odds"
    used = ()

    def __init__(self, function, columns):
        self.function, self.used, self.asked = function, tuple(range(columns)), []

    def output(self, rows):
        self.asked.append(rows.copy())
        return np.zeros(len(rows)) + self.function(*rows.T)


def known_product(function, features, reference):
    schema = Schema(tuple(features))
    model = Known(function, len(features))
    return Product(Spec(schema, baseline="all"), model, schema.derive(reference), ModelCard("opaque"))


def plain_product(function, columns, rows=300):
    """Over standard normal features named x0, x1 and so on."""
    features = [Feature(f"x{column}") for column in range(columns)]
    return known_product(function, features, np.random.default_rng(0).normal(size=(rows, columns)))


def lending_product(function):
    """Over income, emi, late, score, job, savings and burden, which is derived from the first two."""
    random, count = np.random.default_rng(1), 400
    features = [
        Feature("income", low=10_000, high=500_000),
        Feature("emi", low=0, high=100_000),
        Feature("late", whole=True, low=0, high=12),
        Feature("score", whole=True, low=300, high=900, special=(Level(NO_HISTORY, "no_history"),)),
        Feature("job", categories=(Level("salaried"), Level("business"), Level("contract"))),
        Feature("savings", low=0, high=1_000_000),
        Feature("burden", formula=Formula("emi / income")),
    ]
    columns = [
        random.uniform(20_000, 90_000, count),
        random.uniform(0, 15_000, count),
        random.poisson(0.4, count),
        np.where(random.random(count) < 0.1, NO_HISTORY, random.normal(730, 40, count).round()),
        random.choice(3, count, p=[0.6, 0.3, 0.1]),
        np.where(random.random(count) < 0.15, np.nan, random.exponential(60_000, count)),
        np.zeros(count),
    ]
    return known_product(function, features, np.column_stack(columns))


def scorecard(income, emi, late, score, job, savings, burden):
    """Linear in every quantity, with points of their own for no history and for missing savings."""
    return (
        2e-5 * income
        - 1e-4 * emi
        - 0.7 * late
        + np.where(score == NO_HISTORY, -0.9, 0.01 * (score - 700))
        + np.array([0.5, 0.0, -1.0])[job.astype(int)]
        + np.where(np.isnan(savings), -0.3, 4e-6 * savings)
    )


def brute_force(product, row):
    baseline, players = baseline_rows(product), range(len(row))
    coalitions = [members for size in range(len(row) + 1) for members in combinations(players, size)]
    mixed = np.vstack([np.where(np.isin(players, members), row, baseline) for members in coalitions])
    worth = dict(
        zip(coalitions, product.model.output(mixed).reshape(len(coalitions), -1).mean(1), strict=True)
    )
    values = np.zeros(len(row))
    for members in coalitions:
        for player in set(players) - set(members):
            orders = factorial(len(members)) * factorial(len(row) - len(members) - 1)
            gain = worth[tuple(sorted((*members, player)))] - worth[members]
            values[player] += gain * orders / factorial(len(row))
    return values
