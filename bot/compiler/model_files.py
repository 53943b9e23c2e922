"""Reads a lender's model file: skops, XGBoost's or LightGBM's own, or on request a pickle."""

import importlib
import warnings
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from bot.errors import KyunError
from bot.models.limits import MOST_FILE_BYTES, check_limit
from bot.models.trust import load_skops

_PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib", ".sav")
# A pickle's first byte, and those of the compressions that joblib writes: zlib, gzip, bzip2, xz and lzma.
_PICKLE_STARTS = (b"\x80", b"\x78", b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x5d\x00")


def read_model(path: Path | str, *, allow_pickle: bool = False, trust: Iterable[str] = ()) -> Any:
    """The model in a file, whose kind is told by its content and never by its name alone."""
    path = Path(path)
    try:
        check_limit(path.stat().st_size, MOST_FILE_BYTES, "bytes in its file")
        content = path.read_bytes()
    except OSError as error:
        raise KyunError(f"Cannot read the model {path}: {error.strerror}.") from error
    if content.startswith(b"PK"):
        return load_skops(content, trust)
    text = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        with warnings.catch_warnings(action="ignore"):
            if text.startswith(b"{"):
                return _xgboost(text)
            if text.startswith((b"tree\n", b"tree\r\n")):
                return _lightgbm(text)
            if content.startswith(_PICKLE_STARTS) or path.suffix in _PICKLE_SUFFIXES:
                return _pickle(path, allow_pickle)
    except KyunError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise KyunError(f"The model {path} cannot be opened: {cause}") from error
    raise KyunError(
        f"{path} is not a model file that Kyun reads. Save the model with skops.io.dump, "
        "or with XGBoost's or LightGBM's save_model."
    )


def _library(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise KyunError(f"Importing this model needs its library: pip install {name}") from error


def _xgboost(content: bytes) -> Any:
    return _library("xgboost").Booster(model_file=bytearray(content))


def _lightgbm(content: bytes) -> Any:
    lines = content.decode().splitlines()
    if "end of trees" not in lines or ("parameters:" in lines and "end of parameters" not in lines):
        raise ValueError("it is cut short")
    # With the trees' sizes it parses them in threads, where any error ends the whole process.
    return _library("lightgbm").Booster(
        model_str="".join(f"{x}\n" for x in lines if not x.startswith("tree_sizes="))
    )


def _pickle(path: Path, is_allowed: bool) -> Any:
    if not is_allowed:
        raise KyunError(
            f"{path} is a pickle, which runs code as it opens. If you trust its maker, add --allow-pickle. "
            "Or save the model with skops.io.dump."
        )
    import joblib

    return joblib.load(path)
