"""What every command needs of its process: usable streams, and a quiet end on Ctrl+C."""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Any

from bot.narrate.safe import PLAINER

INTERRUPTED = 130

_RETRY_SECONDS = 0.01


@contextmanager
def tidy_process() -> Iterator[None]:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed by the caller, as some schedulers do.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors=PLAINER)
    with _interruptible():
        yield


@contextmanager
def _interruptible() -> Iterator[None]:
    """Ctrl+C raises SystemExit: scikit-learn's network swallows KeyboardInterrupt, and carries on."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # A background job.
        yield
        return
    pressed = threading.Event()

    def stop(_number: int, _frame: object) -> None:
        pressed.set()
        sys.exit(INTERRUPTED)

    def press_again(lost: Any) -> None:
        """Python drops an exception that lands in a finaliser."""
        if lost.exc_type is SystemExit:
            threading.Timer(_RETRY_SECONDS, _thread.interrupt_main).start()
        else:
            sys.__unraisablehook__(lost)

    signal.signal(signal.SIGINT, stop)
    sys.unraisablehook = press_again
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        # An interrupted import of a compiled module comes out as some other error.
        if pressed.is_set():
            sys.exit(INTERRUPTED)
