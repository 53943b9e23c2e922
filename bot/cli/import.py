"""`kyun import`: a working product from the lender's own model."""

from pathlib import Path

import click

from bot.cli import making


@click.command("import")
@click.argument("model", type=making.existing_file)
@click.option(
    "--data", required=True, type=making.existing_file, help="Past applicants, with the model's columns."
)
@making.out_option
@click.option(
    "--good", metavar="VALUE", help="The model's class that is approved. Needed unless it is obvious."
)
@making.spec_option
@making.threshold_option
@click.option(
    "--decides", is_flag=True, help="This model and cut-off really decide: do not mark results as estimates."
)
@click.option(
    "--target", metavar="COLUMN", help="Outcomes that the model was not fitted on, to measure its accuracy."
)
@click.option(
    "--allow-pickle", is_flag=True, help="Load a pickle or joblib file. It can run any code: only your own."
)
@click.option("--trust", multiple=True, metavar="TYPE", help="A further type that a skops file may hold.")
@making.overwrite_option
def command(
    *,
    model: Path,
    data: Path,
    out: Path,
    good: str | None,
    spec: Path | None,
    threshold: float | None,
    decides: bool,
    target: str | None,
    allow_pickle: bool,
    trust: tuple[str, ...],
    overwrite: bool,
) -> None:
    """Make a product from your own model: a skops, XGBoost or LightGBM file."""
    from bot.product.folder import UNCOMPILED_MODEL, check_writable

    check_writable(out, overwrite=overwrite)

    from bot.compiler.model_files import read_model
    from bot.making.importing import import_model
    from bot.models.trust import untrusted_types
    from bot.product.store import needs_trust, save

    imported = import_model(
        read_model(model, allow_pickle=allow_pickle, trust=trust),
        data,
        spec=spec,
        good=good,
        target=target,
        threshold=threshold,
        standing="decides" if decides else None,
    )
    save(imported.product, out, overwrite=overwrite)
    if imported.obstacle:
        making.warn([f"The model is not compiled, and will be slower, because of {imported.obstacle}."])
        if foreign := untrusted_types((out / UNCOMPILED_MODEL).read_bytes()):
            making.warn([needs_trust(foreign)])
    making.report_made(imported.product, out, table_rows=imported.table_rows, drafted=not spec)
