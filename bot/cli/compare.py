"""`kyun compare`: the five methods side by side on one product."""

import json
import sys
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.options import product_option
from bot.errors import KyunError

if TYPE_CHECKING:
    from bot.arrays import Row
    from bot.product.product import Product
    from bot.product.spec import Realism, RecourseSettings
    from bot.recourse.comparison import Showing

# Each figure's name and meaning, in the order of `_column`.
_FIGURES = (
    ("with a plan", "of these applicants"),
    ("of the possible", "of those for whom exact has one"),
    ("plans", "for each who has any, of 3 asked for"),
    ("validity", "share approved when checked again"),
    ("proximity", "size of the changes, in spreads"),
    ("sparsity", "features acted on"),
    ("plausibility", "spreads to the nearest approved applicant"),
    ("diversity", "spreads between one person's plans"),
    ("cost", "over the proved cheapest (median)"),
    ("time", "for one applicant (median)"),
)


@click.command("compare")
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@product_option
@click.option(
    "--applicants",
    "most",
    type=click.IntRange(1, 1_000_000),
    default=50,
    show_default=True,
    metavar="N",
    help="The most denied applicants to use.",
)
@click.option(
    "--realism",
    type=click.Choice(["nearest", "autoencoder", "rules"]),
    help="The realism term and the gate's measure. Default: the product's.",
)
@click.option(
    "--gate/--no-gate", default=None, help="Refuse unrealistic plans. Default: as the product does."
)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(
    *, file: Path | None, product_folder: Path | None, most: int, realism: "Realism | None",
    gate: bool | None, form: str,
) -> None:  # fmt: skip
    """Compare the five methods on the denied applicants in FILE, or on the product's own."""
    from bot.narrate.safe import printable
    from bot.product.store import load
    from bot.recourse.comparison import compare

    product = load(product_folder)
    settings = product.spec.recourse
    settings = replace(
        settings, realism=realism or settings.realism, plausible=settings.plausible if gate is None else gate
    )
    product = replace(product, spec=replace(product.spec, recourse=settings))
    rows, errors = _from_file(product, file, most) if file else (_from_reference(product, most), [])
    for error in errors:
        click.echo(printable(error), err=True)
    if not rows:
        source = "The file" if file else "The product's reference"
        raise KyunError(f"{source} has no denied applicant, so there are no plans to compare.")
    show = _as_json if form == "json" else _as_text
    click.echo(show(compare(product, rows), len(rows), settings))
    sys.exit(1 if errors else 0)


def _from_reference(product: "Product", most: int) -> list["Row"]:
    from bot.product.population import reference_approved
    from bot.recourse.space import spread_evenly

    return list(spread_evenly(product.reference[~reference_approved(product)], most))


def _from_file(product: "Product", file: Path, most: int) -> tuple[list["Row"], list[str]]:
    """The first that are denied, and why any row on the way could not be read."""
    from bot.batch.applicants import applicants
    from bot.product.decision import decide

    rows, errors = [], []
    for entry in applicants(product, file):
        if entry.encoded is None:
            errors.append(str(entry.error))
        elif not decide(product, entry.encoded).approved:
            rows.append(entry.encoded)
            if len(rows) == most:
                break
    return rows, errors


def _as_json(showings: list["Showing"], applicants: int, settings: "RecourseSettings") -> str:
    """Without times, so that the same input gives the same output."""
    methods = [{key: value for key, value in asdict(each).items() if key != "seconds"} for each in showings]
    setting = {"applicants": applicants, "realism": settings.realism, "gate": settings.plausible}
    return json.dumps(setting | {"methods": methods})


def _as_text(showings: list["Showing"], applicants: int, settings: "RecourseSettings") -> str:
    from bot.narrate.blocks import Table

    names, meanings = zip(*_FIGURES, strict=True)
    header = ("", *(each.method for each in showings), "")
    table = Table(header, tuple(zip(names, *map(_column, showings), meanings, strict=True)))
    gate = "on" if settings.plausible else "off"
    return (
        f"Denied applicants: {applicants:,}. Realism: {settings.realism}. Gate: {gate}.\n\n{table.text}\n\n"
        "A spread is one standard deviation. Lower is better for proximity, sparsity and plausibility."
    )


def _column(showing: "Showing") -> list[str]:
    measures = astuple(showing.measures) if showing.measures else [None] * 5
    figures = [
        (showing.with_plan, "{:.0%}"),
        (showing.of_possible, "{:.0%}"),
        (showing.plans, "{:.1f}"),
        *((each, "{:.2f}") for each in measures),
        (showing.cost_ratio, "{:.2f}x"),
        (1000 * showing.seconds, "{:.0f} ms"),
    ]
    return ["-" if figure is None else shape.format(figure) for figure, shape in figures]
