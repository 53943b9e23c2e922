"""`kyun record`: what staff have said, to look up, check, export and erase."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bot.cli.options import check_out, record_option
from bot.errors import KyunError

if TYPE_CHECKING:
    from bot.desk.record import Person

NOT_REPRODUCED = 1

_ENTRY_NUMBER = click.IntRange(1, 10**18)


def _person_options(function: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option(
            "--entry", type=_ENTRY_NUMBER, metavar="N", help="The application that entry N is about."
        ),
        click.option("--name", metavar="NAME", help="The whole name, in any case."),
        click.option("--id", metavar="ID", help="The whole ID, in any case. 007 is not 7."),
    )
    for option in options:
        function = option(function)
    return function


@click.group("record")
def command() -> None:
    """Look up, check, export or erase the explanations and letters that staff have given."""


@command.command("list")
@_person_options
@click.option("--last", type=click.IntRange(1, 10**9), default=50, show_default=True, metavar="N")
@record_option
def list_(last: int, record_file: Path | None, **who: Any) -> None:
    """List the latest entries, or one person's."""
    from bot.desk.listing import listed
    from bot.desk.record import Person, Record

    record = Record(record_file)
    entries = record.latest(last + 1, Person(**who)) if record.path.exists() else []
    if entries:
        click.echo(listed(entries[-last:]))
    more = f" These are the last {last}; --last shows more." if len(entries) > last else ""
    click.echo(
        f"The record is {record.path}.{more}" if entries else f"No entries in {record.path}.", err=True
    )


@command.command()
@click.argument("number", type=_ENTRY_NUMBER)
@click.option(
    "--product",
    "product_folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The product to check against. By default, the folder that the entry names.",
)
@record_option
@click.pass_context
def show(context: click.Context, number: int, product_folder: Path | None, record_file: Path | None) -> None:
    """Show an entry, and check whether the same words come out today. Exits with 1 if not."""
    from bot.desk.listing import described, verdict
    from bot.desk.record import Record
    from bot.desk.replay import check
    from bot.product.store import load

    entry = Record(record_file).entry(number)
    click.echo(f"{described(entry)}\n")
    try:
        product = load(product_folder or context.find_root().params["product_folder"] or entry.product_folder)
    except KyunError as error:
        click.echo(f"Not checked: {error} If the product has moved, give --product.")
        sys.exit(NOT_REPRODUCED)
    found = check(entry, product)
    click.echo(verdict(entry, found))
    if found.said_now != entry.said:
        sys.exit(NOT_REPRODUCED)


@command.command()
@_person_options
@click.option(
    "--format", type=click.Choice(["json", "csv"]), help="By default, csv if --out ends so, or json."
)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="By default, standard output.")
@click.option("--overwrite", is_flag=True, help="Replace the file at --out.")
@record_option
def export(
    format: str | None, out: Path | None, overwrite: bool, record_file: Path | None, **who: Any
) -> None:
    """Export a person's entries, whole, as JSON Lines or CSV."""
    from bot.desk.listing import EXPORTS
    from bot.desk.record import Record
    from bot.files import write_private

    record = Record(record_file)
    if out:
        check_out(out, (record.path,), overwrite=overwrite)
    entries = record.entries(_person(who))
    if not entries:
        raise KyunError(f"{record.path} has no entries for that person. Give the whole ID or name.")
    content = EXPORTS[format or ("csv" if out and out.suffix.lower() == ".csv" else "json")](entries)
    if out:
        write_private(out, content)
    else:
        click.echo(content.encode(), nl=False)
    people = _people(Counter((entry.id, entry.name) for entry in entries))
    click.echo(f"Exported{f' to {out}' if out else ''}:\n{people}", err=True)


@command.command()
@_person_options
@click.option("--yes", is_flag=True, help="Do not ask first.")
@record_option
def erase(yes: bool, record_file: Path | None, **who: Any) -> None:
    """Erase a person's entries for good."""
    from bot.desk.record import Record

    record, person = Record(record_file), _person(who)
    if not (found := record.people(person)):
        raise KyunError(f"{record.path} has no entries for that person. Give the whole ID or name.")
    click.echo(_people(found), err=True)
    if not yes:
        if not sys.stdin.isatty():
            raise KyunError("Nothing was erased. To erase these for good, add --yes.")
        click.confirm("Erase these for good?", abort=True, err=True)
    click.echo(f"Entries erased: {record.erase(person)}. Letters, exports and backups are not touched.")


def _person(who: Mapping[str, Any]) -> "Person":
    from bot.desk.record import Person

    if all(given is None for given in who.values()):
        raise click.UsageError("Say whose entries, with --id, --name or --entry.")
    return Person(**who)


def _people(counts: Counter[tuple[str | None, str | None]]) -> str:
    """Each ID and name apart, so that a namesake is seen."""
    from bot.desk.listing import table

    return table(("ID", "name", "entries"), [(id, name, count) for (id, name), count in counts.items()])
