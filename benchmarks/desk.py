"""The desk on 150,000 made-up cases: opening the file, each key of a search, the reasons, and a case."""

import asyncio
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import duration, print_table, timed
from benchmarks.workloads import Options, parse_options
from bot.desk.desk import Desk
from bot.desk.record import Record
from bot.desk.sample import write_sample
from bot.tui.desk.app import DeskApp

CASES = 150_000
SEARCHES = {
    "an ID": "S-104729",
    "a name": "papaya horn",
    "filters": "denied, income under 30k, cibil over 700",
}
FILTERS = ("denied", "income under 30k", "near the cut-off", "self employed")


def run(options: Options) -> None:
    with TemporaryDirectory() as folder:
        file, record = Path(folder) / "cases.csv", Record(Path(folder) / "record.sqlite")
        write_sample(file, CASES)
        app = DeskApp(lambda: Desk.open(file, product_folder=None, record=record), "en")
        times = {"open the file and show the list": [timed(lambda: asyncio.run(_until_listed(app)))[0]]}
        times |= _jobs(Desk.open(file, product_folder=None, record=record), options)
    print_table(
        f"The desk at {CASES:,} cases of the demo",
        ["job", "median", "slowest"],
        ([job, duration(median(seconds)), duration(max(seconds))] for job, seconds in times.items()),
    )


async def _until_listed(app: DeskApp) -> None:
    async with app.run_test() as pilot:
        while app.finder is None:
            await asyncio.sleep(0.01)
        await pilot.pause(0)


def _jobs(desk: Desk, options: Options) -> dict[str, list[float]]:
    def seconds(job, cases):
        return [timed(lambda case=case: job(case))[0] for case in cases]

    times = {
        f"a key, typing {what}": seconds(desk.search, [text[: end + 1] for end in range(len(text))])
        for what, text in SEARCHES.items()
    }
    times["a filter's commonest reasons"] = seconds(
        desk.tallier.tally, [desk.search(t).indices for t in FILTERS]
    )
    denied = desk.search("denied").indices[: options.applicants].tolist()
    times["explain and record a denied case"] = seconds(lambda index: desk.session(index, "en"), denied)
    return times


if __name__ == "__main__":
    run(parse_options())
