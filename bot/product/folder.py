"""The files of a product folder, and writing them so that nothing is ever half replaced."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from bot.errors import KyunError
from bot.files import write_private

SPEC = "product.toml"
PREVIOUS_SPEC = "product.previous.toml"
MANIFEST = "kyun-product.json"
MODEL = "model.npz"
UNCOMPILED_MODEL = "model.skops"
REFERENCE = "reference.npz"

MAX_TEXT_BYTES = 5_000_000
_OVERRIDES = ("templates/**/*.j2", "locales/**/*.po", "locales/**/*.toml")


def read_text(path: Path) -> str:
    """A file that the lender edits."""
    if not path.is_file():
        raise KyunError(f"There is no file {path}.")
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise KyunError(f"{path} is larger than the limit of {MAX_TEXT_BYTES:,} bytes.")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise KyunError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def read_overrides(folder: Path) -> dict[str, str]:
    """The lender's own templates, catalogues and contacts, by their path in the folder."""
    paths = sorted(path for pattern in _OVERRIDES for path in folder.glob(pattern))
    return {
        path.relative_to(folder).as_posix(): read_text(path)
        for path in paths
        if not path.name.startswith(".")
    }


def check_writable(folder: Path, *, overwrite: bool) -> None:
    """Refuse a place that holds anything other than a product, or a product that may not be replaced."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise KyunError(f"{folder} is a file. Name a new folder for the product.")
    names = {path.name for path in folder.iterdir()}
    if MANIFEST not in names and names - {SPEC}:
        raise KyunError(f"{folder} holds other files and is not a product. Name a new or empty folder.")
    if names and not overwrite:
        raise KyunError(
            f"{folder} already holds a product. To replace it, give --overwrite (overwrite=True)."
        )


def write_folder(folder: Path, files: Mapping[str, bytes], *, overwrite: bool) -> None:
    """Build the folder beside its place, then rename it in. The lender's other files there are kept."""
    check_writable(folder, overwrite=overwrite)
    folder = folder.resolve()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".kyun-", dir=folder.parent) as scratch:
            new = Path(scratch, "new")
            _fill(new, files, carry_from=folder)
            _swap(new, folder)
    except OSError as error:
        raise KyunError(
            f"Could not write {folder}, and nothing was changed: {error.strerror or error}."
        ) from None


def _fill(new: Path, files: Mapping[str, bytes], *, carry_from: Path) -> None:
    if carry_from.exists():
        shutil.copytree(carry_from, new, symlinks=True)
        (new / UNCOMPILED_MODEL).unlink(missing_ok=True)
        if (new / SPEC).exists() and (carry_from / SPEC).read_bytes() != files[SPEC]:
            (new / SPEC).replace(new / PREVIOUS_SPEC)
    new.mkdir(exist_ok=True)
    new.chmod(0o700)
    for name, data in files.items():
        path = new / name
        if not path.parent.resolve().is_relative_to(new):
            continue  # A link to the lender's shared wording, which is not ours to rewrite.
        for parent in reversed(Path(name).parents):
            (new / parent).mkdir(mode=0o700, exist_ok=True)
        write_private(path, data)


def _swap(new: Path, folder: Path) -> None:
    # The old one waits outside the scratch folder, so that no clean-up can take the only copy.
    old = new.parent.with_name(f"{new.parent.name}-old")
    try:
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
    shutil.rmtree(old, ignore_errors=True)
