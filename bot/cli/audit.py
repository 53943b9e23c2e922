"""`kyun audit`: a model's flaws, found with counterfactuals, as one page."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import click

from bot.cli.options import product_option
from bot.errors import KyunError
from bot.files import write_private

_DEFAULT_PAGE = Path("audit.html")
_ERRORS_SHOWN = 5


@click.command("audit")
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@product_option
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help=f"The page. Default: {_DEFAULT_PAGE}."
)
@click.option("--overwrite", is_flag=True, help="Let the page replace a file.")
@click.option(
    "--group",
    "groups",
    multiple=True,
    metavar="COLUMN",
    help="Compare groups by this feature or column of FILE; repeat for more. Default: protected traits, age.",
)
@click.option(
    "--applicants",
    "sample",
    type=click.IntRange(1, 20_000),
    default=300,
    show_default=True,
    metavar="N",
    help="How many denied applicants to examine.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures, and write a page only with --out.")
def command(
    *, file: Path | None, product_folder: Path | None, out: Path | None, overwrite: bool,
    groups: tuple[str, ...], sample: int, as_json: bool,
) -> None:  # fmt: skip
    """Look for flaws in the model, on the applications in FILE or else the product's reference applicants."""
    from bot.audit.page import page, summary
    from bot.audit.population import population
    from bot.audit.run import audit
    from bot.narrate.safe import printable
    from bot.product.store import load

    out = out or (None if as_json else _DEFAULT_PAGE)
    if out:
        _check_free(out, file, overwrite=overwrite)
    product = load(product_folder)
    people = population(product, file, groups=groups)
    for error in people.errors[:_ERRORS_SHOWN]:
        click.echo(f"kyun: {printable(error)}", err=True)
    if people.errors:
        total = len(people.errors) + len(people.rows)
        click.echo(
            f"kyun: {len(people.errors):,} of {total:,} rows could not be read, and are left out.", err=True
        )
    found = audit(product, people, sample=sample, progress=_with_bar if sys.stderr.isatty() else iter)
    if out:
        _check_free(out, file, overwrite=overwrite)
        write_private(out, page(product, found))
    click.echo(json.dumps(asdict(found)) if as_json else summary(product, found))
    if out:
        click.echo(f"\nWrote {printable(str(out))}.", err=True)
    sys.exit(1 if people.errors else 0)


def _check_free(out: Path, file: Path | None, *, overwrite: bool) -> None:
    if not out.parent.is_dir():
        raise KyunError(f"There is no folder {str(out.parent)!r} to write the page in.")
    if not out.exists():
        return
    if not out.is_file():
        raise KyunError(f"{str(out)!r} is not an ordinary file. Choose another --out.")
    if file and file.exists() and out.samefile(file):
        raise KyunError("--out names the file that is being read. Choose another.")
    if not overwrite:
        raise KyunError(f"{str(out)!r} exists. Give --overwrite to replace it, or another --out.")


def _with_bar(applicants: Sequence[int]) -> Iterable[int]:
    from rich.console import Console
    from rich.progress import track

    return track(applicants, "Auditing", console=Console(stderr=True), transient=True)
