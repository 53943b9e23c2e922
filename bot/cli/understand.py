"""`kyun understand`: the chat's own understanding, a JSON line in and a JSON line out."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bot.cli.lines import bounded_lines
from bot.cli.options import product_option
from bot.errors import SOME_FAILED, KyunError

if TYPE_CHECKING:
    from bot.understand.reader import Reader

_LINE_LIMIT = 1_000_000  # Bytes.
_EXPECTED = 'Each line must be a JSON object such as {"text": "45k", "asking": "monthly_income"}.'


@click.command("understand")
@product_option
@click.pass_context
def command(context: click.Context, product_folder: Path | None) -> None:
    """Show what the chat makes of each message on standard input.

    Reads {"text": ..., "asking": field or null} a line, and prints its meaning a line.
    """
    from bot.product.store import load
    from bot.understand.reader import Reader

    reader, failed = Reader(load(product_folder)), False
    for row, line in enumerate(bounded_lines(sys.stdin.buffer, _LINE_LIMIT), 1):
        if line.strip():
            try:
                answer = _answer(reader, line)
            except KyunError as error:
                answer, failed = {"row": row, "error": str(error)}, True
            click.echo(json.dumps(answer))
    context.exit(SOME_FAILED if failed else 0)


def _answer(reader: "Reader", line: bytes) -> dict[str, Any]:
    from bot.understand.reader import FIGURE_LIMIT, MESSAGE_LIMIT

    if len(line) > _LINE_LIMIT:
        raise KyunError(f"The line is longer than {_LINE_LIMIT:,} bytes.")
    try:
        message = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise KyunError(f"This is not JSON. {_EXPECTED}") from error
    if not isinstance(message, dict) or not isinstance(message.get("text"), str):
        raise KyunError(f"There is no text. {_EXPECTED}")
    if not isinstance(message.get("asking"), str | None):
        raise KyunError(f'"asking" must be the name of a field, or null. {_EXPECTED}')
    meaning = reader.read(message["text"], asking=message.get("asking"))
    if meaning.too_long:
        raise KyunError(
            f"The text is past the limit of {MESSAGE_LIMIT:,} characters or {FIGURE_LIMIT} figures."
        )
    return meaning.to_dict()
