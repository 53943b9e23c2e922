"""`kyun letter`: one application's decision, in writing."""

import datetime
import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.options import check_out, language_option, product_option, record_option
from bot.errors import KyunError

if TYPE_CHECKING:
    from bot.desk.case import Case
    from bot.product.product import Product

_FORMAT_BY_SUFFIX = {"": "text", ".txt": "text", ".html": "html", ".htm": "html", ".pdf": "pdf"}


@click.command("letter")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--id", metavar="ID", help="Which application. Not needed where FILE holds only one.")
@click.option("--row", type=int, metavar="N", help="Which row of FILE, where the ID is absent or repeated.")
@click.option(
    "--format", type=click.Choice(["text", "html", "pdf"]), help="By default, as --out ends, or text."
)
@click.option("--form", type=click.Choice(["india", "reg-b"]), default="india", show_default=True)
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="By default, today.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="By default, standard output.")
@click.option("--overwrite", is_flag=True, help="Replace the file at --out.")
@product_option
@language_option
@record_option
def command(
    file: Path,
    id: str | None,
    row: int | None,
    format: str | None,
    form: str,
    date: datetime.datetime | None,
    out: Path | None,
    overwrite: bool,
    product_folder: Path | None,
    language: str,
    record_file: Path | None,
) -> None:
    """Write a dated letter for one application in FILE, and add it to the record."""
    from bot.desk.entries import Origin
    from bot.desk.letters import Letter
    from bot.desk.record import Record
    from bot.files import write_private
    from bot.product.store import load

    format = format or _format_of(out)
    record = Record(record_file)
    _check_destination(out, (file, record.path), format=format, overwrite=overwrite)
    product = load(product_folder)
    day = date.date() if date else datetime.date.today()
    letter = Letter(
        case=_chosen(product, file, id, row), date=day, language=language, format=format, form=form
    )
    content = letter.content(product)
    with record.adding(letter.entry(Origin(product, product_folder, file))) as number:
        if out:
            write_private(out, content)
        else:
            # A terminal gets text in its own encoding, and a pipe the file's very bytes.
            click.echo(content.decode() if sys.stdout.isatty() else content, nl=False)
    click.echo((f"Wrote {out}. " if out else "") + f"Recorded as entry {number}.", err=True)


def _format_of(out: Path | None) -> str:
    suffix = out.suffix.lower() if out else ""
    if suffix not in _FORMAT_BY_SUFFIX:
        raise KyunError(
            f"A letter cannot be a {suffix} file. End --out in .txt, .html or .pdf, or give --format."
        )
    return _FORMAT_BY_SUFFIX[suffix]


def _check_destination(out: Path | None, kept: tuple[Path, ...], *, format: str, overwrite: bool) -> None:
    if out is None:
        if format == "pdf" and sys.stdout.isatty():
            raise KyunError("A terminal cannot show a PDF. Add --out letter.pdf.")
    else:
        check_out(out, kept, overwrite=overwrite)


def _chosen(product: "Product", file: Path, id: str | None, row: int | None) -> "Case":
    """The one application that is meant. With a second match, the letter could go to the wrong person."""
    from bot.batch.applicants import applicants
    from bot.desk.case import Case

    matches = (
        entry
        for entry in applicants(product, file)
        if (id is None or entry.id == id.strip()) and row in (None, entry.row)
    )
    match list(islice(matches, 2)):
        case [one]:
            inputs = {} if one.encoded is None else product.schema.decode(one.encoded)
            return Case(
                row=one.row,
                id=one.id,
                name=one.name,
                inputs=inputs,
                approved_on_file=one.approved,
                error=one.error,
            )
        case [first, second] if id is not None:
            raise KyunError(
                f"Rows {first.row} and {second.row} of {file} both have the ID {id!r}. Choose one with --row."
            )
        case []:
            wanted = ("" if id is None else f" with the ID {id!r}") + (
                "" if row is None else f" in row {row}"
            )
            raise KyunError(f"{file} has no application{wanted or 's'}.")
    raise KyunError(f"{file} has more than one application. Choose one with --id.")
