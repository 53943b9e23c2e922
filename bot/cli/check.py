"""`kyun check`: every mistake in a product folder, and what has no translation."""

from pathlib import Path

import click

from bot.cli import making
from bot.cli.options import product_option
from bot.errors import KyunError


@click.command("check")
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@product_option
def command(folder: Path | None, product_folder: Path | None) -> None:
    """Check a product: FOLDER, or its product.toml. Mistakes give exit status 2."""
    from bot.making.review import concerns, summary, untranslated
    from bot.narrate.checks import override_faults
    from bot.narrate.safe import printable
    from bot.product.folder import SPEC
    from bot.product.store import fingerprint, load

    product = load(folder.parent if folder and folder.name == SPEC else folder or product_folder)
    if faults := list(override_faults(product.overrides)):
        raise KyunError("\n  ".join(["The folder's own wording has mistakes:", *map(printable, faults)]))
    making.say([f"No mistakes. Fingerprint: {fingerprint(product)}.", *summary(product)])
    making.warn(concerns(product))
    for language, keys in untranslated(product).items():
        making.say(["", f"No {language} translation, so English is shown:", *(f"  {key}" for key in keys)])
