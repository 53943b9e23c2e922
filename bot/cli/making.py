"""What `train`, `import` and `check` share: their options, and how they report on a product."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.narrate.safe import printable

if TYPE_CHECKING:
    from bot.product.product import Product

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
share = click.FloatRange(0, 1, min_open=True, max_open=True)

out_option = click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The product folder to write.",
)
spec_option = click.option(
    "--spec", type=existing_file, help="Your product.toml. Without it, one is drafted."
)
threshold_option = click.option(
    "--threshold", type=share, help="The lowest probability of the good outcome that is approved."
)
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace the product that is already in DIR."
)


def say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))


def warn(lines: Iterable[str]) -> None:
    for line in lines:
        click.secho(f"WARNING: {printable(line)}", err=True, fg="yellow", bold=True)


def report_made(product: "Product", out: Path, *, table_rows: int, drafted: bool) -> None:
    from bot.making.review import concerns, summary
    from bot.product.folder import SPEC

    if len(product.reference) < table_rows:
        say([f"The reference is a random sample of {len(product.reference):,} of the {table_rows:,} rows."])
    say(summary(product))
    warn(concerns(product))
    say(["", f"Wrote {out}. It holds real applicants' figures: keep it private."])
    if drafted:
        say([f"Read the draft, {out / SPEC}, and correct it."])
    say([f"To chat: kyun --product {shlex.quote(str(out))}"])
