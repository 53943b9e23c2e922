"""Options that several commands share."""

from pathlib import Path

import click
from click.shell_completion import CompletionItem

from bot.languages import DEFAULT_LANGUAGE, language, languages


def _known_language(_context: click.Context, _parameter: click.Parameter, code: str) -> str:
    return language(code.lower()).code


def _complete_language(
    _context: click.Context, _parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    return [CompletionItem(code) for code in languages() if code.startswith(typed)]


product_option = click.option(
    "--product",
    "product_folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The lender's product folder. Without it, the demo.",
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
