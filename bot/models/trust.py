"""Opens skops files, which can build only the types that they are allowed to."""

import re
import warnings
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from bot.errors import KyunError

_HARMLESS = re.compile(
    r"numpy\.(dtype|dtypes\.\w+DType|mean|median|clip)|functools\.partial|_loss\.Cy\w+"
    r"|sklearn\.utils\.validation\.check_array|scipy\.interpolate\.\w+\.(interp1d|_?BSpline)"
)
_MODEL_MODULES = re.compile(r"sklearn\.(?!datasets|externals|conftest|_build|.*test|.*__)[\w.]+")


def untrusted_types(content: bytes, trust: Iterable[str] = ()) -> list[str]:
    """The types in a skops file that are neither scikit-learn's, nor numpy's, nor named in `trust`."""
    return [
        name for name in _beyond_skops_defaults(content) if not _is_known(name) and name not in set(trust)
    ]


def load_skops(content: bytes, trust: Iterable[str] = ()) -> Any:
    if unknown := untrusted_types(content, tuple(trust)):
        options = " ".join(f"--trust {name}" for name in unknown)
        raise KyunError(
            f"The model holds types that are not scikit-learn's or numpy's: {', '.join(unknown)}. "
            f"Opening it would run their code. If you trust them, name them: {options}"
        )
    import skops.io

    try:
        with warnings.catch_warnings(action="ignore"):
            return skops.io.loads(content, trusted=_beyond_skops_defaults(content))
    except Exception as error:
        raise _unreadable(error) from error


def _beyond_skops_defaults(content: bytes) -> list[str]:
    import skops.io

    try:
        return skops.io.get_untrusted_types(data=content)
    except Exception as error:
        raise _unreadable(error) from error


def _is_known(name: str) -> bool:
    """Whether a name is a part of scikit-learn or numpy that models are made of.

    Both also hold functions that open files or run text, and names imported from elsewhere.
    """
    if _HARMLESS.fullmatch(name):
        return True
    module, _, attribute = name.rpartition(".")
    if not _MODEL_MODULES.fullmatch(module):
        return False
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError):
        return False
    is_score = module.startswith(("sklearn.metrics.", "sklearn.feature_selection."))
    return (isinstance(found, type) or is_score) and getattr(found, "__module__", None) == module


def _unreadable(error: Exception) -> KyunError:
    return KyunError(
        f"The skops file cannot be opened: {error}. It is damaged, or was saved by another version of "
        "scikit-learn. Save it again from the version installed here."
    )
