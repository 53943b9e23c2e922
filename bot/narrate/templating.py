"""The Jinja sandbox, in which a lender's templates come before ours."""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import ChoiceLoader, FileSystemLoader, FunctionLoader, StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from bot.errors import KyunError
from bot.languages import package_folder
from bot.models.base import Model
from bot.narrate.layout import BLOCK_MAKERS, Written, shown

TEMPLATES = "templates/"
PAGE = ".html.j2"
# A template that held one of these could show borrowers' rows or write to the disk.
_OUT_OF_REACH = (np.ndarray, Model, Path)


class Sandbox(ImmutableSandboxedEnvironment):
    concat = Written

    def __init__(self, own: Mapping[str, str]) -> None:
        lenders = FunctionLoader(lambda name: (own[name], TEMPLATES + name, None) if name in own else None)
        super().__init__(
            loader=ChoiceLoader([lenders, FileSystemLoader(package_folder("templates"))]),
            undefined=StrictUndefined,
            autoescape=lambda name: bool(name and name.endswith(PAGE)),
            finalize=shown,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            optimized=False,  # Folding constants takes longer than it saves.
        )
        self.globals = {
            "range": self.globals["range"],
            "namespace": self.globals["namespace"],
            **BLOCK_MAKERS,
        }

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        reaches_out = isinstance(value, _OUT_OF_REACH) or isinstance(obj, np.generic)
        return not reaches_out and super().is_safe_attribute(obj, attr, value)

    def write(self, template: str, context: Mapping[str, Any]) -> Written:
        try:
            return Written([self.get_template(template).render(context)])
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            theirs = [frame for frame in frames if frame.filename.startswith(TEMPLATES)]
            if not theirs:
                raise
            raise KyunError(f"{theirs[-1].filename}, line {theirs[-1].lineno}: {error}") from error

    def compile(self, source: Any, name: Any = None, filename: Any = None, *args: Any, **options: Any) -> Any:
        with naming_syntax_errors(f"{TEMPLATES}{name}"):
            return super().compile(source, name, filename, *args, **options)


@contextmanager
def naming_syntax_errors(path: str) -> Iterator[None]:
    try:
        yield
    except TemplateSyntaxError as error:
        raise KyunError(f"{path}, line {error.lineno}: {error.message}") from None
    except (RecursionError, SyntaxError):  # Past the nesting that Jinja or Python allows.
        raise KyunError(f"{path} is nested too deeply.") from None


def own_templates(overrides: Mapping[str, str]) -> dict[str, str]:
    return {
        path.removeprefix(TEMPLATES): text for path, text in overrides.items() if path.startswith(TEMPLATES)
    }


def sandbox(overrides: Mapping[str, str]) -> Sandbox:
    """The sandbox for a product. Products with the same templates share it, and so compile them once."""
    return _sandbox(tuple(own_templates(overrides).items()))


@lru_cache(maxsize=8)
def _sandbox(own: tuple[tuple[str, str], ...]) -> Sandbox:
    return Sandbox(dict(own))
