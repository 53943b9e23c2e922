"""`kyun serve`: the applicant's chat in a browser."""

from importlib.util import find_spec
from pathlib import Path

import click

from bot.cli.options import language_option, product_option
from bot.errors import KyunError


@click.command("serve")
@product_option
@language_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--public-url", metavar="URL", help="What visitors type, where that is not the host and port.")
@click.option("--max-visitors", type=click.IntRange(1), default=20, show_default=True, help="At one time.")
@click.option(
    "--idle-minutes",
    type=click.FloatRange(0, min_open=True),
    default=15,
    show_default=True,
    help="A chat ends after this long without input.",
)
def command(
    product_folder: Path | None,
    language: str,
    host: str,
    port: int,
    public_url: str | None,
    max_visitors: int,
    idle_minutes: float,
) -> None:
    """Give applicants the chat in a browser."""
    if not find_spec("textual_serve"):
        raise KyunError("This needs the `serve` extra. In a clone, run: uv run --extra serve kyun serve")
    from bot.dialogue.conversation import Conversation
    from bot.product.store import load
    from bot.serve.server import Site, address, serve

    site = Site(address(host, port, public_url), max_visitors, 60 * idle_minutes)
    # A product or language that cannot chat fails here, and not in front of the first visitor.
    narrator = Conversation(load(product_folder), language).narrator
    serve(narrator, product_folder, site, host=host, port=port)
