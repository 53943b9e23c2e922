"""A batch from start to finish: its progress, its exit status, and where it stopped."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from time import monotonic

from bot.batch.output import Output, Stopped
from bot.batch.workers import Results
from bot.errors import NOTHING_DONE, PIPE_CLOSED, SOME_FAILED, KyunError

_QUIET_SECONDS = 0.5  # A run that is over by then shows no bar, and never pays for importing one.


def deliver(results: Results, output: Output, *, header: str, rows: Callable[[], int | None] | None) -> int:
    """Write every result, and give the exit status. `rows` gives a progress bar its length."""
    done = failed = 0
    try:
        with output.stoppable(), closing(results), _progress(rows) as show:
            for result in results:
                output.write(header + result.text, result.row)
                header, done, failed = "", done + 1, failed + result.failed
                show(result.row)
    except Stopped as stop:
        return _stopped("Interrupted.", output, stop.status)
    except BrokenPipeError:
        return _stopped("The output was closed.", output, PIPE_CLOSED)
    except (OSError, KyunError) as error:
        if output.last_row is None:
            raise
        return _stopped(f"{str(error).rstrip('.')}.", output, NOTHING_DONE)
    if failed:
        print(
            f"kyun: {failed:,} of {done:,} rows could not be explained; each has its error.", file=sys.stderr
        )
    return SOME_FAILED if failed else 0


def _stopped(cause: str, output: Output, status: int) -> int:
    row = output.last_row
    where = (
        "Stopped before any row was written."
        if row is None
        else f"Stopped after row {row}. To go on, run the same command with --from-row {row + 1}."
    )
    print(f"kyun: {cause} {where}", file=sys.stderr)
    return status


@contextmanager
def _progress(rows: Callable[[], int | None] | None) -> Iterator[Callable[[int], None]]:
    started, bar = monotonic(), None

    def show(row: int) -> None:
        nonlocal bar
        if bar is None and rows and monotonic() - started > _QUIET_SECONDS:
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            bar.add_task("Explaining", total=rows(), completed=row)
            bar.start()
        if bar is not None:
            bar.update(bar.task_ids[0], completed=row)

    try:
        yield show
    finally:
        if bar is not None:
            bar.stop()
