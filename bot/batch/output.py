"""Writing whole results or nothing, whatever stops the run."""

import os
import signal
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot.errors import KyunError
from bot.narrate.safe import PLAINER

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Stopped(BaseException):
    """Not an Exception, so that nothing on the way up swallows it."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


class Output:
    """Writes to a file descriptor with no buffer, so that `last_row` is exactly what has been delivered."""

    def __init__(self, descriptor: int, encoding: str) -> None:
        self._descriptor, self._encoding = descriptor, encoding
        self._writing = False
        self._deferred: int | None = None
        self.last_row: int | None = None

    def write(self, text: str, row: int | None) -> None:
        data = text.encode(self._encoding, PLAINER)
        written, self._writing = 0, True
        try:
            while written < len(data):
                written += os.write(self._descriptor, data[written:])
            self.last_row = row
        except OSError:
            self._take_back(written)
            raise
        finally:
            self._writing = False
        if self._deferred:
            raise Stopped(self._deferred)

    def _take_back(self, written: int) -> None:
        with suppress(OSError):
            if written and stat.S_ISREG(os.fstat(self._descriptor).st_mode):
                os.ftruncate(self._descriptor, os.lseek(self._descriptor, -written, os.SEEK_CUR))

    @contextmanager
    def stoppable(self) -> Iterator[None]:
        """Ctrl+C and SIGTERM raise `Stopped` between results. A second one stops a blocked write too."""

        def stop(number: int, _frame: object) -> None:
            if self._deferred or not self._writing:
                raise Stopped(number)
            self._deferred = number

        before = {number: signal.signal(number, stop) for number in _STOP_SIGNALS}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


def open_private(path: Path, *, source: Path, append: bool, overwrite: bool) -> int:
    """A descriptor for results, in a file that only its owner can read."""
    if path.is_file():
        if source.exists() and path.samefile(source):
            raise KyunError("--out names the file that is being read. Choose another.")
        if path.stat().st_size and not (append or overwrite):
            raise KyunError(
                f"{str(path)!r} exists. Give --overwrite to replace it, or --from-row to add to it."
            )
        path.chmod(0o600)
    mode = os.O_TRUNC if overwrite else os.O_APPEND
    return os.open(path, os.O_WRONLY | os.O_CREAT | mode | getattr(os, "O_BINARY", 0), 0o600)
