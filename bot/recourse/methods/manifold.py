"""The realism term: how far an applicant lies from real ones, by the measure that the spec names."""

from functools import partial

import numpy as np

from bot.arrays import Floats, Rows
from bot.product.product import Product
from bot.recourse.autoencoder import trained
from bot.recourse.methods.survey import Survey
from bot.recourse.nearest import distance_to_approved, neighbours
from bot.recourse.problem import Problem
from bot.recourse.realism import broken_validity_rules
from bot.recourse.space import space, squared_distances

_TINY = 1e-9


def manifold(problem: Problem, after: Rows) -> Floats:
    """In spreads, or as a count of broken rules."""
    product = problem.product
    match problem.settings.realism:
        case "nearest":
            return distance_to_approved(product, after)
        case "autoencoder":
            return np.sqrt(trained(product).network.error(space(product).place(after)))
        case "rules":
            return broken_validity_rules(product, problem.row, after)


def manifold_slopes(problem: Problem, survey: Survey) -> Floats:
    if problem.settings.realism == "rules":
        return survey.estimated(partial(manifold, problem))
    gradient = _from_nearest if problem.settings.realism == "nearest" else _from_rebuilt
    return survey.chained(space(problem.product).place, partial(gradient, problem.product))


def _from_nearest(product: Product, points: Floats) -> Floats:
    approved = neighbours(product).approved
    away = points - approved[squared_distances(points, approved).argmin(axis=1)]
    return away / (np.linalg.norm(away, axis=1, keepdims=True) + _TINY)


def _from_rebuilt(product: Product, points: Floats) -> Floats:
    network = trained(product).network
    return network.error_gradient(points) / (2 * np.sqrt(network.error(points))[:, np.newaxis] + _TINY)
