"""From a table and a spec to a product's features and reference rows. Both makers start here."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import tomlkit

from bot.arrays import Rows
from bot.errors import KyunError, did_you_mean
from bot.making.observe import Observed
from bot.models.base import Model
from bot.models.inputs import Input
from bot.product.columns import Source
from bot.product.folder import read_text
from bot.product.product import ModelCard, Product
from bot.product.read_spec import parse_toml, read_spec
from bot.product.spec import Spec

GivenSpec: TypeAlias = Path | str | Mapping[str, Any]

_KEEPING = {"formula", "action"}  # Keys that keep a feature in the product, whatever the model reads.


@dataclass(frozen=True)
class Layout:
    """A product that has no model yet."""

    source: Source
    spec: Spec
    rows: Rows

    @property
    def inputs(self) -> list[Input]:
        return [
            Input(
                feature.name,
                tuple(level.value for level in feature.categories),
                tuple(float(code.value) for code in feature.special),
            )
            for feature in self.spec.schema
        ]

    def product(self, model: Model, card: ModelCard, *, text: str, rows: Rows) -> Product:
        """Read just as `load` will read it, so that saving changes nothing."""
        columns = tuple(
            replace(column, takes_missing=position not in model.refuses_missing)
            for position, column in enumerate(self.source.columns)
        )
        source = replace(self.source, columns=columns)
        spec, reference = read_spec(parse_toml(text), source, rows)
        return Product(spec, model, reference, card, text, source=source)


def spec_text(spec: GivenSpec) -> str:
    """The text of a spec given as a path, as TOML or as a mapping."""
    if isinstance(spec, Mapping):
        try:
            return tomlkit.dumps(json.loads(json.dumps(spec, default=lambda value: value.item())))
        except (TypeError, ValueError, AttributeError) as error:
            raise KyunError(f"The spec holds something that TOML cannot: {error}") from None
    is_toml = isinstance(spec, str) and (
        not spec or "\n" in spec or ("=" in spec and not spec.endswith(".toml"))
    )
    return str(spec) if is_toml else read_text(Path(spec))


def with_settings(text: str, **settings: Any) -> str:
    """The spec with some top-level keys set, and its comments kept. None leaves a key alone."""
    present = parse_toml(text)
    for key, value in settings.items():
        if value not in (None, present.get(key)):
            document = tomlkit.parse(text if key in present else "")
            document[key] = value
            text = tomlkit.dumps(document) + ("" if key in present else text)
    return text


def declared_features(text: str) -> dict[str, Mapping[str, Any]]:
    """The spec's [features] as written. Whatever is malformed is left for `read_spec` to report."""
    features = parse_toml(text).get("features")
    tables = features.items() if isinstance(features, Mapping) else ()
    return {name: table for name, table in tables if isinstance(table, Mapping)}


def mentioned(text: str, headings: Iterable[str]) -> list[str]:
    """The headings that the spec may need the values of, although the model does not read them."""
    document, declared = parse_toml(text), declared_features(text)
    formulas = [table.get("formula") for table in declared.values()]
    said = "\n".join(_strings([formulas, *(document.get(key) for key in ("rules", "effects", "recourse"))]))
    return [
        name
        for name in headings
        if declared.get(name, {}).keys() & _KEEPING or re.search(rf"(?<!\w){re.escape(name)}(?!\w)", said)
    ]


def _strings(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    for inner in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _strings(inner)


def lay_out(
    text: str, observed: Iterable[Observed], *, reads: Collection[str], headings: Collection[str]
) -> Layout:
    """Keep the columns that the model reads or the spec needs, then the spec's derived features."""
    declared = declared_features(text)
    candidates = list(observed)
    if absent := [name for name in reads if name not in headings and "formula" not in declared.get(name, {})]:
        hint = did_you_mean(absent[0], [name for name in headings if name not in reads])
        raise KyunError(f"The table lacks {', '.join(map(repr, absent))}, which the model reads.{hint}")
    spec = _read(text, candidates, headings).spec
    needed = _needed(spec, reads, declared)
    return _read(text, [each for each in candidates if each.column.name in needed], declared)


def _read(text: str, observed: list[Observed], headings: Iterable[str]) -> Layout:
    if not observed:
        raise KyunError("The table has none of the columns that the model needs.")
    columns = tuple(each.column for each in observed)
    names = {column.name for column in columns}
    names.update(name for name, table in declared_features(text).items() if "formula" in table)
    source = Source(columns, tuple(name for name in headings if name not in names))
    spec, rows = read_spec(parse_toml(text), source, np.column_stack([each.values for each in observed]))
    return Layout(source.with_formulas(spec.schema), spec, rows)


def _needed(spec: Spec, reads: Collection[str], declared: Mapping[str, Mapping[str, Any]]) -> set[str]:
    formulas = [
        *(feature.formula for feature in spec.schema),
        *(rule.when for rule in spec.rules),
        *(effect.formula for effect in spec.effects),
        *spec.recourse.require.values(),
        *spec.recourse.valid.values(),
    ]
    return {
        *reads,
        *(name for name, table in declared.items() if table.keys() & _KEEPING),
        *(name for formula in formulas if formula for name in formula.names),
        *(rule.feature for rule in spec.rules),
        *(name for effect in spec.effects for name in (effect.cause, effect.feature)),
    }
