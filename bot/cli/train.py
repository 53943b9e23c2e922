"""`kyun train`: a working product from a table of past applications."""

from collections.abc import Iterable
from pathlib import Path

import click

from bot.cli import making


@click.command("train")
@click.argument("data", type=making.existing_file)
@click.option("--target", required=True, metavar="COLUMN", help="The column that holds each outcome.")
@click.option("--good", required=True, metavar="VALUE", help="The outcome that is approved or repaid.")
@making.out_option
@click.option(
    "--model",
    "family",
    type=click.Choice(["logistic", "boosting", "forest", "mlp"]),
    default="boosting",
    show_default=True,
)
@making.spec_option
@making.threshold_option
@click.option(
    "--approval-rate", type=making.share, help="Choose the cut-off that approves this share, such as 0.7."
)
@click.option("--only", multiple=True, metavar="COLUMNS", help="Train on just these, separated by commas.")
@click.option("--drop", multiple=True, metavar="COLUMNS", help="Leave these out.")
@click.option(
    "--keep", multiple=True, metavar="COLUMNS", help="Train on these although Kyun would leave them out."
)
@making.overwrite_option
def command(
    *,
    data: Path,
    target: str,
    good: str,
    out: Path,
    family: str,
    spec: Path | None,
    threshold: float | None,
    approval_rate: float | None,
    only: tuple[str, ...],
    drop: tuple[str, ...],
    keep: tuple[str, ...],
    overwrite: bool,
) -> None:
    """Make a product from a table of past applications. Its model imitates their outcomes."""
    from bot.product.folder import check_writable, read_text

    check_writable(out, overwrite=overwrite)
    text = read_text(spec) if spec else ""

    from bot.making.reading import heading, read_table
    from bot.making.screening import is_ruled_out
    from bot.making.train import train
    from bot.product.store import save
    from bot.tables.cells import fold

    def is_listed(name: str, lists: Iterable[str]) -> bool:
        return any(fold(name) == fold(part) for each in lists for part in (each, *each.split(",")))

    def is_used(name: str) -> bool:
        is_offered = (not only or is_listed(name, only)) and not is_listed(name, drop)
        return is_listed(name, [target, *keep]) or (is_offered and not is_ruled_out(name))

    frame = read_table(data, text, is_used=is_used)

    def columns(lists: Iterable[str]) -> list[str]:
        names = (name for each in lists for name in ([each] if each in frame else each.split(",")))
        return [heading(name.strip(), frame) for name in names]

    click.echo(f"Training on a table of {len(frame):,} rows...", err=True)
    trained = train(
        frame,
        target=heading(target, frame),
        good=good,
        family=family,
        spec=spec,
        reads=columns(only) or None,
        keep=columns(keep),
        drop=columns(drop),
        threshold=threshold,
        approval_rate=approval_rate,
    )
    save(trained.product, out, overwrite=overwrite)
    making.say(f"Left out {each.column}: it {each.reason}." for each in trained.findings if each.left_out)
    making.warn(f"{each.column} {each.reason}" for each in trained.findings if not each.left_out)
    if len(trained.other_outcomes) > 1:
        others = ", ".join(trained.other_outcomes)
        making.warn(
            [f"All of these count as the bad outcome: {others}. Empty the cell where there is none yet."]
        )
    if trained.rows_without_outcome:
        making.say([f"Rows skipped for having no outcome: {trained.rows_without_outcome:,}."])
    making.report_made(
        trained.product, out, table_rows=len(frame) - trained.rows_without_outcome, drafted=not spec
    )
