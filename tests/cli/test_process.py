"""Accidents that can befall any command, each in a real process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

FULL = Path("/dev/full")
KYUN = "from bot.cli import main; main()"
PRESS = "import signal; signal.raise_signal(signal.SIGINT)"


@pytest.fixture(autouse=True)
def buffered(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def run(code, *arguments, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    # A test runner in the background would pass on its deafness to Ctrl+C.
    hearing = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    return subprocess.run([sys.executable, "-c", hearing + code, *arguments], **options)


def in_a_command(work):
    return f"import bot.cli.root\nbot.cli.root.kyun = lambda **_: exec({work!r}, {{}})\n{KYUN}"


@pytest.mark.parametrize("module", ["click", "numpy", "bot.product.store"])
def test_ctrl_c_during_an_import_is_quiet(module):
    hook = f"lambda event, names: event == 'import' and names[0] == {module!r} and exec({PRESS!r})"
    done = run(f"import sys; sys.addaudithook({hook})\n{KYUN}", "check")
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


@pytest.mark.parametrize(
    "work",
    [
        f"try: {PRESS}\nexcept KeyboardInterrupt: print('went on')",
        f"try: {PRESS}\nexcept BaseException: raise ImportError from None",
        f"class Gone:\n def __del__(self): {PRESS}\nGone()\nfor _ in range(10**9): pass\nprint('went on')",
    ],
    ids=["swallowed", "disguised", "in a finaliser"],
)
def test_no_library_can_hide_ctrl_c(work):
    done = run(in_a_command(work))
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


def test_a_closed_pipe_is_not_mistaken_for_failed_rows():
    reading, writing = os.pipe()
    os.close(reading)
    done = run(KYUN, "check", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_closed_streams_are_no_traceback():
    done = run(KYUN, "chat", preexec_fn=lambda: os.closerange(0, 2))
    assert (done.returncode, done.stderr) == (0, b"")


def test_running_out_of_memory_is_a_message():
    done = run(in_a_command("raise MemoryError"))
    assert done.returncode == 2
    assert done.stderr.startswith(b"kyun: There is not enough memory.")


def test_a_terminal_gets_only_what_it_can_show():
    done = run(
        in_a_command("print('\\u20b95 \\xe9 \\u0915')"), env=os.environ | {"PYTHONIOENCODING": "latin-1"}
    )
    assert done.stdout == b"Rs 5 \xe9 ?\n"


@pytest.mark.skipif(not FULL.exists(), reason="Only Linux has a device that is always full.")
def test_a_full_disk_is_a_message():
    with FULL.open("w") as full:
        done = run(KYUN, "check", stdout=full)
    assert (done.returncode, done.stderr) == (2, b"kyun: No space left on device.\n")


def test_an_error_cannot_command_the_terminal():
    assert b"no product folder a]0;title." in run(KYUN, "check", "a\x1b]0;title\x07").stderr
