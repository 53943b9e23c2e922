"""Models to and from plain data. Everything is checked on the way in, and a compiled model runs no code."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from bot.errors import KyunError
from bot.models import checks
from bot.models.base import Model, Scale
from bot.models.calibrated import Calibrated, Member
from bot.models.checks import require
from bot.models.encoding import Encoding
from bot.models.linear import Linear
from bot.models.network import Layer, Network
from bot.models.nodes import LEAF, Nodes
from bot.models.opaque import Feed, Opaque
from bot.models.pieces import Pieces
from bot.models.trees import Trees
from bot.models.trust import load_skops

Description = dict[str, Any]
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Stored:
    description: Description  # Fit for JSON.
    arrays: Mapping[str, NDArray[Any]]
    skops: bytes | None = None  # Only for an opaque model.


def dump(model: Model) -> Stored:
    shared = {"kind": type(model).__name__.lower(), "refuses_missing": list(model.refuses_missing)}
    if isinstance(model, Opaque):
        import skops.io

        feeds = [{**asdict(feed), "categories": list(feed.categories)} for feed in model.feeds]
        content = skops.io.dumps(model.estimator)
        if any(name.endswith("<lambda>") for name in skops.io.get_untrusted_types(data=content)):
            raise KyunError(
                "The model holds a lambda, which could not be opened again. "
                "Make it a named function in a module that can be imported."
            )
        return Stored({**shared, "feeds": feeds, "good": model.good}, {}, content)
    description, arrays = _dump_calibrated(model) if isinstance(model, Calibrated) else _dump_plain(model)
    return Stored(shared | description, arrays)


def _dump_plain(model: Model) -> tuple[Description, Arrays]:
    if isinstance(model, Trees):
        nodes = model.nodes
        return {"base": model.base, "scale": model.scale}, {
            **_dump_pieces(nodes.pieces),
            "route": nodes.route.astype(np.int32),
            "number": np.where(nodes.route == LEAF, model.node_value, nodes.threshold),
            "route_feature": nodes.route_feature,
            "route_pieces": nodes.route_pieces,
        }
    assert isinstance(model, Linear | Network)
    encoding = model.encoding
    arrays = _dump_pieces(encoding.pieces)
    arrays |= {"source": encoding.source, "offsets": encoding.offsets, "slopes": encoding.slopes}
    if isinstance(model, Linear):
        return {"intercept": model.intercept}, {**arrays, "weights": model.weights}
    for number, (weights, bias) in enumerate(model.layers):
        arrays |= {f"weights_{number}": weights, f"bias_{number}": bias}
    return {"layers": len(model.layers), "activation": model.activation}, arrays


def _dump_pieces(pieces: Pieces) -> Arrays:
    return {"cut_counts": pieces.counts - 2, "cuts": np.concatenate(pieces.cuts)}


def _dump_calibrated(model: Calibrated) -> tuple[Description, Arrays]:
    members = []
    arrays: Arrays = {}
    for number, member in enumerate(model.members):
        inner = dump(member.model)
        curve = {"reads": member.reads, "slope": member.slope, "intercept": member.intercept}
        members.append({"model": inner.description, "isotonic": member.knots is not None, **curve})
        named = inner.arrays if member.knots is None else {**inner.arrays, "knots": member.knots}
        arrays |= {f"member_{number}_{name}": array for name, array in named.items()}
    return {"members": members}, arrays


def restore(stored: Stored, *, features: int, trust: Iterable[str] = ()) -> Model:
    """The model, over rows of `features` columns: as many as it was compiled for, or more."""
    try:
        description, source = stored.description, _Source(stored.arrays, features)
        refused = tuple(source.feature(number) for number in description["refuses_missing"])
        if description["kind"] == "opaque":
            return source.opaque(description, stored.skops, trust, refused)
        if description["kind"] == "calibrated":
            members = tuple(source.member(*numbered) for numbered in enumerate(description["members"]))
            require(members, "it has no members")
            return Calibrated(members, refused)
        return source.plain(description, refused)
    except KyunError:
        raise
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise checks.damaged(f"{error} is missing" if isinstance(error, KeyError) else str(error)) from error


@dataclass(frozen=True)
class _Source:
    arrays: Mapping[str, NDArray[Any]]
    features: int
    prefix: str = ""

    def array(self, name: str, dtype: type, dimensions: int = 1) -> NDArray[Any]:
        found = self.arrays[self.prefix + name]
        is_right = found.dtype.kind == np.dtype(dtype).kind and found.ndim == dimensions
        require(is_right, f"{name} has the wrong type or shape")
        return found.astype(dtype, copy=False)

    def feature(self, number: Any) -> int:
        require(type(number) is int and 0 <= number < self.features, f"there is no feature {number!r}")
        return number

    def pieces(self) -> Pieces:
        counts, cuts = self.array("cut_counts", np.intp), self.array("cuts", float)
        require(0 < len(counts) <= self.features, f"it reads {len(counts)} features of {self.features}")
        require(checks.within(counts, len(cuts) + 1) and counts.sum() == len(cuts), "its cuts do not add up")
        parts = np.split(cuts, np.cumsum(counts)[:-1]) + [cuts[:0]] * (self.features - len(counts))
        require(
            np.isfinite(cuts).all() and all((p[1:] > p[:-1]).all() for p in parts), "its cuts are unsorted"
        )
        return Pieces(tuple(parts))

    def plain(self, description: Description, refused: tuple[int, ...] = ()) -> Model:
        kind = description["kind"]
        if kind == "trees":
            route, number = self.array("route", np.intp), self.array("number", float)
            routes = self.array("route_feature", np.intp), self.array("route_pieces", bool)
            nodes = Nodes(self.pieces(), route, number, *routes)
            return checks.trees(
                Trees(nodes, number, _number(description["base"]), _scale(description["scale"]), refused)
            )
        require(kind in ("linear", "network"), f"{kind!r} is not a kind of model")
        lines = self.array("offsets", float), self.array("slopes", float)
        encoding = checks.encoding(Encoding(self.pieces(), self.array("source", np.intp), *lines))
        if kind == "linear":
            return checks.linear(
                Linear(encoding, self.array("weights", float), _number(description["intercept"]), refused)
            )
        layers = tuple(
            Layer(self.array(f"weights_{number}", float, 2), self.array(f"bias_{number}", float))
            for number in range(description["layers"])
        )
        return checks.network(Network(encoding, layers, description["activation"], refused))

    def member(self, number: int, description: Description) -> Member:
        source = _Source(self.arrays, self.features, f"member_{number}_")
        knots = checks.knots(source.array("knots", float, 2)) if description["isotonic"] else None
        line = _number(description["slope"]), _number(description["intercept"])
        return Member(source.plain(description["model"]), _scale(description["reads"]), knots, *line)

    def opaque(
        self, description: Description, skops: bytes | None, trust: Iterable[str], refused: tuple[int, ...]
    ) -> Opaque:
        feeds = tuple(
            Feed(**{**feed, "categories": tuple(feed["categories"])}) for feed in description["feeds"]
        )
        for feed in feeds:
            require(feed.feature is None or self.feature(feed.feature) >= 0, "a column has no feature")
        require(feeds and description["good"] in (0, 1), "its columns or its good class are missing")
        require(skops, "its skops file is missing")
        return Opaque(load_skops(skops or b"", trust), feeds, description["good"], refused)


def _number(value: Any) -> float:
    require(
        type(value) in (int, float) and checks.moderate(np.array(float(value))), f"{value!r} is not a number"
    )
    return float(value)


def _scale(value: Any) -> Scale:
    require(value in get_args(Scale), f"{value!r} is not a scale")
    return value
