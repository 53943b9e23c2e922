"""A product to and from its folder. docs/product-folder.md describes the format."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from bot.errors import KyunError
from bot.models.storage import Stored, dump, restore
from bot.models.trust import untrusted_types
from bot.product.columns import Column, Source
from bot.product.folder import (
    MANIFEST,
    MODEL,
    REFERENCE,
    SPEC,
    UNCOMPILED_MODEL,
    read_overrides,
    read_text,
    write_folder,
)
from bot.product.product import ModelCard, Product, per_product
from bot.product.read_spec import parse_toml, read_spec

FORMAT = 1
TRUST_VARIABLE = "KYUN_TRUST"
DEMO = Path(__file__).with_name("demo")

_SCORED_ROWS = 200
_SIGNS_OF_DAMAGE = (
    ValueError, KeyError, TypeError, AttributeError, EOFError, MemoryError, RuntimeError, OSError,
    zipfile.BadZipFile, zlib.error,
)  # fmt: skip


@dataclass(frozen=True)
class _Contents:
    """Everything in the folder that the lender does not edit."""

    card: ModelCard
    source: Source
    model: Stored
    rows: Any

    def description(self) -> dict[str, Any]:
        return {"card": vars(self.card), "source": asdict(self.source), "model": self.model.description}


def load(folder: Path | str | None = None, *, trust: Collection[str] = ()) -> Product:
    """The product in a folder, or the demo. `trust` names foreign types that an uncompiled model may hold."""
    folder = DEMO if folder is None else Path(folder)
    contents = _read_contents(folder, _read_manifest(folder))
    text = read_text(folder / SPEC)
    spec, reference = read_spec(parse_toml(text), contents.source, contents.rows)
    trusted = [*trust, *os.environ.get(TRUST_VARIABLE, "").replace(",", " ").split()]
    if contents.model.skops and (foreign := untrusted_types(contents.model.skops, trusted)):
        raise KyunError(f"{folder} was not opened. {needs_trust(foreign)}")
    model = restore(contents.model, features=len(spec.schema), trust=trusted)
    source = contents.source.with_formulas(spec.schema)
    return Product(spec, model, reference, contents.card, text, read_overrides(folder), source)


def needs_trust(foreign: Collection[str]) -> str:
    return (
        "Its model holds types that are not scikit-learn's or numpy's, and opening it runs their code. "
        f"If you trust them, set {TRUST_VARIABLE}={','.join(foreign)} (in Python, give load trust=)."
    )


def save(product: Product, folder: Path | str, *, overwrite: bool = False) -> None:
    contents = _contents(product)
    description = contents.description()
    manifest = {"format": FORMAT, "checksum": _checksum(description, contents), **description}
    files = {
        **{path: text.encode() for path, text in product.overrides.items()},
        SPEC: product.spec_text.encode(),
        MANIFEST: (json.dumps(manifest, indent=1, ensure_ascii=False) + "\n").encode(),
        MODEL: _packed(contents.model.arrays),
        REFERENCE: _packed({"rows": contents.rows}),
    }
    if contents.model.skops is not None:
        files[UNCOMPILED_MODEL] = contents.model.skops
    write_folder(Path(folder), files, overwrite=overwrite)


@per_product
def fingerprint(product: Product) -> str:
    """Changes whenever the model, the reference, product.toml or the lender's own wording does."""
    contents = _contents(product)
    scores = []
    if contents.model.skops:
        # skops never writes the same bytes twice, so an uncompiled model is known by what it says.
        contents = replace(contents, model=replace(contents.model, skops=None))
        scores = product.model.probability(product.reference[:_SCORED_ROWS]).round(6).tolist()
    parts = [_checksum(contents.description(), contents), product.spec_text, dict(product.overrides), *scores]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _contents(product: Product) -> _Contents:
    if product.source is None:
        raise KyunError("Only a product from from_estimator, train, import or load can be stored.")
    # Derived values are left out: their last digits differ between processors.
    derived = ["formula" in column.inferred for column in product.source.columns]
    rows = np.where(derived, np.nan, product.reference)
    return _Contents(product.card, product.source, dump(product.model), rows)


def _checksum(description: Mapping[str, Any], contents: _Contents) -> str:
    digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode())
    for name, array in [*sorted(contents.model.arrays.items()), ("rows", contents.rows)]:
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    digest.update(contents.model.skops or b"")
    return digest.hexdigest()


def _packed(arrays: Mapping[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def _unpacked(path: Path) -> dict[str, Any]:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return dict(arrays)


def _read_manifest(folder: Path) -> dict[str, Any]:
    if not folder.is_dir():
        raise KyunError(f"There is no product folder {folder}. `kyun train` or `kyun import` makes one.")
    if not (folder / MANIFEST).exists():
        raise KyunError(
            f"{folder} is not a product: it has no {MANIFEST}. `kyun train` or `kyun import` makes one."
        )
    with _reading(folder / MANIFEST):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        is_newer = manifest["format"] > FORMAT
    if is_newer:
        raise KyunError(
            f"{folder} has format {manifest['format']}, and this Kyun reads format {FORMAT}. Upgrade Kyun."
        )
    return manifest


def _read_contents(folder: Path, manifest: dict[str, Any]) -> _Contents:
    with _reading(folder / MODEL):
        arrays = _unpacked(folder / MODEL)
        skops = (folder / UNCOMPILED_MODEL).read_bytes() if (folder / UNCOMPILED_MODEL).exists() else None
    with _reading(folder / REFERENCE):
        rows = _unpacked(folder / REFERENCE)["rows"]
    with _reading(folder):
        description = {key: manifest[key] for key in ("card", "source", "model")}
        card, source, model = description.values()
        columns = (Column(**{**each, "categories": tuple(each["categories"])}) for each in source["columns"])
        contents = _Contents(
            ModelCard(**{**card, "left_out": tuple(card["left_out"])}),
            Source(tuple(columns), tuple(source["unused"])),
            Stored(model, arrays, skops),
            rows,
        )
        if _checksum(description, contents) != manifest["checksum"]:
            raise ValueError("its files are not the ones that were saved together")
        if rows.dtype != np.float64 or rows.shape[1:] != (len(contents.source.columns),) or not len(rows):
            raise ValueError("its reference does not match its columns")
    return contents


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise KyunError(f"You may not read {path}: a product folder is for its owner alone.") from None
    except _SIGNS_OF_DAMAGE as error:
        cause = "it cannot be read" if path.is_file() else error if path.exists() else "it is missing"
        raise KyunError(f"{path} is damaged: {cause}. Restore it, or make the product again.") from None
