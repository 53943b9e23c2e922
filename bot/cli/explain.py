"""`kyun explain`: every applicant in a file, in order."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import click

from bot.cli.options import language_option, product_option
from bot.errors import KyunError

# Spelled out, because the engine's own types would load numpy.
METHODS = ("exact", "projection", "wachter", "dice", "face")
Limit = tuple[float | None, float | None]

_FORMAT_BY_SUFFIX = {".csv": "csv", ".json": "json", ".jsonl": "json", ".ndjson": "json"}


def _tighter(choose: Callable[..., float], *ends: float | None) -> float | None:
    return choose((end for end in ends if end is not None), default=None)


def _limits(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, Limit]:
    limits: dict[str, Limit] = {}
    for text in given:
        name, _, span = text.rpartition("=")
        try:
            low, high = (float(end) if end.strip() else None for end in span.split(":"))
        except ValueError:
            raise click.BadParameter(
                f"{text!r} should be like loan_amount=200000: or tenure_months=12:48"
            ) from None
        if name in limits:
            low, high = _tighter(max, low, limits[name][0]), _tighter(min, high, limits[name][1])
        limits[name] = (low, high)
    return limits


@click.command("explain")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@product_option
@language_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "csv"]),
    help="Default: text, or by --out's ending.",
)
@click.option("--depth", type=click.Choice(["short", "full", "technical"]), default="full", show_default=True)
@click.option("--method", type=click.Choice(METHODS), default="exact", show_default=True)
@click.option("--lock", "locked", multiple=True, metavar="FEATURE", help="No plan may change this.")
@click.option(
    "--limit",
    "limits",
    multiple=True,
    callback=_limits,
    metavar="FEATURE=LOW:HIGH",
    help="Either end may be empty.",
)
@click.option(
    "--jobs", type=click.IntRange(-1, 1024), metavar="N", help="Processes. Default, 0 or -1: every core."
)
@click.option("--dask", metavar="ADDRESS", help="Work on the Dask cluster whose scheduler is here.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write here, for the owner alone."
)
@click.option("--overwrite", is_flag=True, help="Let --out replace a file.")
@click.option("--from-row", type=click.IntRange(1), metavar="N", help="Go on from this row, adding to --out.")
def command(
    *, file: Path, product_folder: Path | None, form: str | None, locked: tuple[str, ...],
    limits: dict[str, Limit], jobs: int | None, dask: str | None, out: Path | None, overwrite: bool,
    from_row: int | None, **asked: Any,
) -> None:  # fmt: skip
    """Explain each applicant in a CSV, xlsx, JSON or JSON Lines FILE. Use - for standard input."""
    from bot.batch.applicants import applicants
    from bot.batch.formats import FORMATS
    from bot.batch.job import Job
    from bot.batch.output import Output, open_private
    from bot.batch.run import deliver
    from bot.batch.workers import results
    from bot.product.store import load
    from bot.recourse.results import Constraints

    product = load(product_folder)
    constraints = Constraints(frozenset(locked), limits)
    constraints.check(product.schema)
    form = form or _FORMAT_BY_SUFFIX.get(out.suffix.lower() if out else "", "text")
    job = Job(product=product, format=form, constraints=constraints, **asked)
    entries = (entry for entry in applicants(product, file) if entry.row >= (from_row or 1))
    # The first row is read before --out is touched, so that a wrong file costs nothing.
    if (first := next(entries, None)) is None:
        raise KyunError(f"The file ends before row {from_row}, so nothing is left to explain.")
    with ExitStack() as stack:
        if out:
            descriptor = open_private(
                out, source=file, append=bool(from_row), overwrite=overwrite and not from_row
            )
            stack.callback(os.close, descriptor)
        else:
            descriptor = sys.stdout.fileno()
        is_continued = from_row and (not out or os.fstat(descriptor).st_size)
        # Results that scroll past are their own progress, and would tear a bar.
        shows_bar = sys.stderr.isatty() and not os.isatty(descriptor)
        status = deliver(
            results(job, chain([first], entries), jobs=jobs if jobs and jobs > 0 else None, dask=dask),
            Output(descriptor, sys.stdout.encoding if form == "text" and not out else "utf-8"),
            header="" if is_continued else FORMATS[form].header,
            rows=(lambda: _lines(file)) if shows_bar else None,
        )
    sys.exit(status)


def _lines(file: Path) -> int | None:
    """The bar's length, where a row is a line."""
    if not file.is_file() or file.suffix.lower() in (".xlsx", ".xlsm", ".json"):
        return None
    with file.open("rb") as stream:
        blocks: Iterator[bytes] = iter(lambda: stream.read(1 << 20), b"")
        return sum(block.count(b"\n") for block in blocks) or None
