"""`kyun desk`: a file of applications, for support staff."""

from pathlib import Path

import click

from bot.cli.options import can_draw, language_option, product_option, record_option
from bot.errors import KyunError


@click.command("desk")
@click.argument("cases", type=click.Path(dir_okay=False, path_type=Path))
@product_option
@language_option
@record_option
@click.option(
    "--sample",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help="First write N made-up cases for the demo to CASES, a new .csv file.",
)
def command(
    cases: Path, product_folder: Path | None, language: str, record_file: Path | None, sample: int | None
) -> None:
    """Search the applications in CASES, and explain one to a customer.

    Each explanation, answer and letter goes into the record.
    """
    if sample:
        if product_folder:
            raise click.UsageError("Sample cases are for the demo. Leave out --product.")
        from bot.desk.sample import write_sample

        write_sample(cases, sample)
        click.echo(f"Wrote {sample} made-up cases to {cases}.", err=True)
    if can_draw():
        from bot.tui.desk.app import run_desk

        run_desk(cases, product_folder=product_folder, language=language, record_file=record_file)
    elif not sample:
        raise KyunError("The desk needs a UTF-8 terminal. Without one, use `kyun explain` or `kyun letter`.")
