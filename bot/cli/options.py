"""Options that several commands share."""

import os
import sys
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from bot.errors import KyunError
from bot.languages import DEFAULT_LANGUAGE, language, languages


def _known_language(_context: click.Context, _parameter: click.Parameter, code: str) -> str:
    return language(code.lower()).code


def _complete_language(
    _context: click.Context, _parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    return [CompletionItem(code) for code in languages() if code.startswith(typed)]


def can_draw() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and sys.stdout.encoding.lower().startswith("utf")


def check_out(out: Path, kept: tuple[Path, ...], *, overwrite: bool) -> None:
    """Refuse an --out that would replace one of `kept`, or any other file without leave."""
    is_kept = any(os.path.realpath(out) == os.path.realpath(path) for path in kept)
    if is_kept or (out.exists() and not out.is_file()):
        raise KyunError(f"--out must not replace {out}. Give it another path.")
    if out.exists() and not overwrite:
        raise KyunError(f"{out} already exists. Give --out another path, or add --overwrite.")


product_option = click.option(
    "--product",
    "product_folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The lender's product folder. Without it, the demo.",
)

record_option = click.option(
    "--record",
    "record_file",
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="KYUN_RECORD",
    show_envvar=True,
    metavar="FILE",
    help="The record of what staff have said. By default, in your own data folder.",
)

language_option = click.option(
    "--lang",
    "language",
    default=DEFAULT_LANGUAGE,
    show_default=True,
    callback=_known_language,
    shell_complete=_complete_language,
    metavar="LANGUAGE",
    help="en or hinglish; letters take hindi too.",
)
