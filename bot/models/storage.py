"""A model as a description and plain arrays, and back."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np

from bot.models.base import Model
from bot.models.calibrated import Calibrated, Member
from bot.models.encoding import Encoding
from bot.models.linear import Linear
from bot.models.network import Layer, Network
from bot.models.nodes import Nodes
from bot.models.pieces import Pieces
from bot.models.trees import Trees

_PARTS = {part.__name__: part for part in (Calibrated, Member, Encoding, Linear, Layer, Network, Nodes, Pieces, Trees)}


@dataclass(frozen=True)
class Stored:
    description: Mapping[str, Any]
    arrays: Mapping[str, Any]
    skops: bytes | None = None


def dump(model: Model) -> Stored:
    arrays: dict[str, Any] = {}

    def described(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[f"a{len(arrays)}"] = value
            return {"array": f"a{len(arrays) - 1}"}
        if is_dataclass(value) or isinstance(value, Layer):
            names = value._fields if isinstance(value, Layer) else [field.name for field in fields(value)]
            return {"part": type(value).__name__, "fields": {name: described(getattr(value, name)) for name in names}}
        return [described(item) for item in value] if isinstance(value, tuple) else value

    return Stored(described(model), arrays)


def restore(stored: Stored, *, features: int, trust: tuple[str, ...] = ()) -> Model:
    def built(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(built, value))
        if not isinstance(value, Mapping):
            return value
        if "array" in value:
            return stored.arrays[value["array"]]
        return _PARTS[value["part"]](**{name: built(item) for name, item in value["fields"].items()})

    return built(stored.description)
