"""The four published methods beside the exact search: how often each finds a plan, its cost and its time."""

from collections.abc import Iterator

import bot
from benchmarks.timing import duration, print_table
from benchmarks.workloads import Options, parse_options, workloads
from bot.arrays import Row
from bot.product.population import reference_approved
from bot.product.product import Product
from bot.recourse.comparison import Showing, compare
from bot.recourse.search import METHODS


def run(options: Options) -> None:
    print_table(
        f"Up to {options.applicants} denied applicants: of those who have a plan, the share for whom one is "
        "found; its cost over the cheapest; the time for three (medians)",
        ["workload", "have a plan", *METHODS],
        (_line(*case) for case in _cases(options)),
    )


def _cases(options: Options) -> Iterator[tuple[str, Product, list[Row]]]:
    for workload in workloads(options):
        rows = map(workload.product.schema.encode, workload.denied[: options.applicants])
        yield workload.name, workload.product, list(rows)
    demo = bot.load()
    yield "demo", demo, list(demo.reference[~reference_approved(demo)][: options.applicants])


def _line(name: str, product: Product, rows: list[Row]) -> list[object]:
    showings = compare(product, rows)
    return [name, f"{showings[0].with_plan * len(rows):.0f} of {len(rows)}", *map(_cell, showings)]


def _cell(showing: Showing) -> str:
    if showing.cost_ratio is None:
        return f"no plan, {duration(showing.seconds)}"
    return f"{showing.of_possible:.1%}, {showing.cost_ratio:.2f}x, {duration(showing.seconds)}"


if __name__ == "__main__":
    run(parse_options())
