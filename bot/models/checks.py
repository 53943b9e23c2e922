"""What must hold of a stored model's arrays for scoring to end, and to end in a number."""

from typing import Any

import numpy as np

from bot.arrays import Floats, Ints
from bot.errors import KyunError
from bot.models.encoding import Encoding
from bot.models.limits import MOST_DEPTH, check_ensemble_size
from bot.models.linear import Linear
from bot.models.network import ACTIVATIONS, Network
from bot.models.nodes import LEAF
from bot.models.trees import Trees

# No real coefficient is near this, and sums of products of such numbers still do not overflow.
_LARGEST = 1e60


def damaged(cause: str) -> KyunError:
    return KyunError(f"The stored model is damaged: {cause}. Restore a copy, or train or import it again.")


def require(holds: Any, otherwise: str) -> None:
    if not holds:
        raise damaged(otherwise)


def within(indices: Ints, count: int) -> bool:
    return bool(((indices >= 0) & (indices < count)).all())


def moderate(*arrays: Floats) -> bool:
    return all((np.abs(array) < _LARGEST).all() for array in arrays)


def encoding(found: Encoding) -> Encoding:
    require(len(found) and within(found.source, len(found.pieces)), "a column reads no feature")
    lines = found.pieces.counts[found.source].sum()
    require(len(found.offsets) == len(found.slopes) == lines, "its encoding has the wrong size")
    require(moderate(found.offsets, found.slopes), "its encoding holds something other than numbers")
    return found


def linear(model: Linear) -> Linear:
    require(len(model.weights) == len(model.encoding), "it has the wrong number of weights")
    require(moderate(model.weights), "a weight is not a number")
    return model


def network(model: Network) -> Network:
    require(model.activation in ACTIVATIONS, f"{model.activation!r} is not an activation")
    width = len(model.encoding)
    for weights, bias in model.layers:
        require(weights.shape == (width, len(bias)), "its layers do not fit together")
        require(moderate(weights, bias), "a weight is not a number")
        width = len(bias)
    require(model.layers and width == 1, "its last layer is not a single unit")
    return model


def trees(model: Trees) -> Trees:
    nodes = model.nodes
    features = nodes.route_feature
    require(
        within(features, len(nodes.pieces)) and (np.diff(features) >= 0).all(), "a split reads no feature"
    )
    require(len(nodes.route_pieces) == nodes.pieces.counts[features].sum(), "its routes have the wrong size")
    require(within(nodes.route[nodes.splits], len(features)), "a split has no route")
    require(len(nodes.threshold) == len(nodes), "it has the wrong number of thresholds")
    require((nodes.threshold < np.inf).all(), "a threshold is not a number")
    require(moderate(model.node_value[nodes.route == LEAF]), "a leaf is not a number")
    require(nodes.tree_count > 0 and (nodes.left[nodes.splits] > nodes.splits).all(), "a node has no parent")
    check_ensemble_size(trees=nodes.tree_count, nodes=len(nodes))
    require(len(nodes.levels) <= MOST_DEPTH, "a tree is too deep")
    return model


def knots(found: Floats) -> Floats:
    require(len(found) == 2 and found.size and moderate(found), "a calibration curve has the wrong shape")
    is_curve = (np.diff(found[0]) >= 0).all() and (np.abs(found[1] - 0.5) <= 0.5).all()
    require(is_curve, "a calibration curve is out of order or out of range")
    return found
