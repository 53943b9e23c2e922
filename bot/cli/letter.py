"""`kyun letter`: one application's decision, in writing."""

import datetime
import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.options import language_option, product_option
from bot.errors import KyunError

if TYPE_CHECKING:
    from bot.batch.applicants import Entry
    from bot.product.product import Product

_FORMAT_BY_SUFFIX = {"": "text", ".txt": "text", ".html": "html", ".htm": "html", ".pdf": "pdf"}


@click.command("letter")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--id", metavar="ID", help="Which application. Not needed where FILE holds only one.")
@click.option(
    "--format", type=click.Choice(["text", "html", "pdf"]), help="By default, as --out ends, or text."
)
@click.option("--form", type=click.Choice(["india", "reg-b"]), default="india", show_default=True)
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="By default, today.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="By default, standard output.")
@click.option("--overwrite", is_flag=True, help="Replace the file at --out.")
@product_option
@language_option
def command(
    file: Path,
    id: str | None,
    format: str | None,
    form: str,
    date: datetime.datetime | None,
    out: Path | None,
    overwrite: bool,
    product_folder: Path | None,
    language: str,
) -> None:
    """Write a dated letter for one application in FILE."""
    from bot.explanation.build import explain
    from bot.files import write_private
    from bot.letters.letter import write_letter
    from bot.product.store import load

    format = format or _format_of(out)
    _check_destination(out, file, format=format, overwrite=overwrite)
    product = load(product_folder)
    entry = _chosen(product, file, id)
    if entry.encoded is None:
        raise KyunError(entry.error)
    letter = write_letter(
        product,
        explain(product, entry.encoded, id=entry.id),
        date=date.date() if date else datetime.date.today(),
        language=language,
        format=format,
        form=form,
        name=entry.name,
    )
    if out:
        write_private(out, letter)
        click.echo(f"Wrote {out}", err=True)
    else:
        click.echo(letter, nl=False)


def _format_of(out: Path | None) -> str:
    suffix = out.suffix.lower() if out else ""
    if suffix not in _FORMAT_BY_SUFFIX:
        raise KyunError(
            f"A letter cannot be a {suffix} file. End --out in .txt, .html or .pdf, or give --format."
        )
    return _FORMAT_BY_SUFFIX[suffix]


def _check_destination(out: Path | None, file: Path, *, format: str, overwrite: bool) -> None:
    if out is None:
        if format == "pdf" and sys.stdout.isatty():
            raise KyunError("A terminal cannot show a PDF. Add --out letter.pdf.")
    elif out.exists() and (out.samefile(file) or not out.is_file()):
        raise KyunError(f"A letter must not replace {out}. Give --out another path.")
    elif out.exists() and not overwrite:
        raise KyunError(f"{out} already exists. Give --out another path, or add --overwrite.")


def _chosen(product: "Product", file: Path, id: str | None) -> "Entry":
    """The one application that is meant. With a second match, the letter could go to the wrong person."""
    from bot.batch.applicants import applicants

    matches = (entry for entry in applicants(product, file) if id is None or entry.id == id.strip())
    found = list(islice(matches, 2))
    if len(found) == 1:
        return found[0]
    if not found:
        raise KyunError(f"{file} has no application" + ("s." if id is None else f" with the ID {id!r}."))
    if id is None:
        raise KyunError(f"{file} has more than one application. Choose one with --id.")
    raise KyunError(f"Rows {found[0].row} and {found[1].row} of {file} both have the ID {id!r}.")
