"""What a person waits for: the command, the chat's first paint, and its turns. Linux only."""

import json
import os
import pty
import subprocess
import sys
import termios
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

import bot
from benchmarks.timing import duration, print_table, side_by_side, timed
from benchmarks.workloads import Options, parse_options, workloads
from bot.product.population import reference_approved
from bot.product.product import Product
from bot.product.store import DEMO

KYUN = str(Path(sys.executable).with_name("kyun"))
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("painted")

Empty().run()
"""
RUNS = 15
# An installed program keeps its bytecode, whatever this shell says.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def run(options: Options) -> None:
    with TemporaryDirectory() as scratch:
        print_table(
            f"Starting up, median of {RUNS} runs",
            ["job", "Kyun", "beside", "which takes", "ratio"],
            [_explain(Path(scratch)), *_painting()],
        )
        folders = {"demo": DEMO}
        for workload in workloads(options):
            folders[workload.name] = Path(scratch, f"{workload.data_set}-{workload.model}")
            bot.save(workload.product, folders[workload.name])
        print_table(
            "A chat of 520 messages, from Enter to the drawn reply",
            [
                "product", "one-time preparation", "median", "95th percentile", "turns that explain, 95th",
                "median, first 100", "median, last 100", "peak memory",
            ],
            ([name, _preparation(folder), *_chat(folder)] for name, folder in folders.items()),
        )  # fmt: skip


def _denied(product: Product) -> dict[str, object]:
    return product.schema.decode(product.reference[~reference_approved(product)][0])


def _explain(scratch: Path) -> list[str]:
    file = scratch / "applicant.json"
    file.write_text(json.dumps(_denied(bot.load())))
    commands = {
        "ours": [KYUN, "explain", str(file)],
        "theirs": [sys.executable, "-c", "import sklearn.ensemble"],
    }
    jobs = {
        name: lambda _, words=words: subprocess.check_output(words, env=ENVIRONMENT)
        for name, words in commands.items()
    }
    ours, theirs = (times.median for times in side_by_side(jobs, range(RUNS)).values())
    return _row("a whole `kyun explain`", ours, "`import sklearn.ensemble`", theirs)


def _painting() -> list[list[str]]:
    jobs = {
        "ours": lambda _: _until_shown([KYUN], ["Kyun", "How old are you?"]),
        "theirs": lambda _: _until_shown([sys.executable, "-c", EMPTY_APP], ["painted"]),
    }
    (painted, greeted), (empty,) = (
        np.median(t.results, axis=0) for t in side_by_side(jobs, range(RUNS)).values()
    )
    beside = "an empty Textual app"
    return [
        _row("first paint of the chat", painted, beside, empty),
        _row("its first question", greeted, beside, empty),
    ]


def _row(job: str, ours: float, beside: str, theirs: float) -> list[str]:
    return [job, duration(ours), beside, duration(theirs), f"{ours / theirs:.2f}"]


def _until_shown(words: Sequence[str], texts: Sequence[str]) -> list[float]:
    """The seconds until each text reaches an 80x24 terminal."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    start, shown, seconds = perf_counter(), b"", []
    with subprocess.Popen(
        words, stdin=terminal, stdout=terminal, stderr=terminal, env=ENVIRONMENT
    ) as process:
        os.close(terminal)
        for text in texts:
            while text.encode() not in shown:
                shown += os.read(screen, 65536)
            seconds.append(perf_counter() - start)
        process.kill()
    os.close(screen)
    return seconds


def _preparation(folder: Path) -> str:
    """Loading, and how much longer the first explanation takes than the same one again."""
    applicant = _denied(bot.load(folder))
    loading, product = timed(lambda: bot.load(folder))
    first, again = (timed(lambda: bot.explain(product, applicant))[0] for _ in range(2))
    return duration(loading + first - again)


def _chat(folder: Path) -> list[str]:
    words = [sys.executable, "-m", "benchmarks.chat_session", str(folder)]
    # On one thread, as the command sets it.
    session = json.loads(subprocess.check_output(words, env=ENVIRONMENT | {"OPENBLAS_NUM_THREADS": "1"}))
    seconds = np.array([turn["seconds"] for turn in session["turns"]])
    explaining = seconds[[turn["explained"] for turn in session["turns"]]]
    figures = (
        *np.percentile(seconds, [50, 95]),
        np.percentile(explaining, 95),
        np.median(seconds[:100]),
        np.median(seconds[-100:]),
    )
    return [*map(duration, figures), f"{session['megabytes']:.0f} MB"]


if __name__ == "__main__":
    run(parse_options())
