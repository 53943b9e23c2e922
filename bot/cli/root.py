"""The top-level command: finds subcommands, and turns failures into messages and exit statuses."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import click

from bot.cli.options import language_option, product_option
from bot.errors import NOTHING_DONE, PIPE_CLOSED, KyunError
from bot.narrate.safe import printable

# Each names a module in this package that defines `command`.
COMMANDS = (
    "audit", "chat", "check", "compare", "desk", "explain", "import", "letter", "record", "serve",
    "train", "understand",
)  # fmt: skip
_FIT_MODELS = ("import", "train")
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class _Kyun(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"bot.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would give 1, which here means that some rows failed.
            _drop_unwritten_output()
            ctx.exit(PIPE_CLOSED)


@click.group(cls=_Kyun, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@product_option
@language_option
@click.version_option(package_name="kyun", prog_name="kyun")
@click.pass_context
def kyun(context: click.Context, product_folder: Path | None, language: str) -> None:
    """Why a loan was denied, and what to change. With no command, opens the chat."""
    if context.invoked_subcommand not in _FIT_MODELS:
        # Before numpy loads, and inherited by any workers: threads only slow the engine's small sums down.
        os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"))
    given = {"product_folder": product_folder, "language": language}
    if context.invoked_subcommand is None:
        context.invoke(import_module("bot.cli.chat").command, **given)
    else:
        # So that `kyun --lang hinglish chat` means the same as `kyun chat --lang hinglish`.
        context.default_map = {
            context.invoked_subcommand: {key: value for key, value in given.items() if value}
        }


def main() -> None:
    try:
        kyun(prog_name="kyun")
    except KyunError as error:
        _fail(str(error))
    except OSError as error:
        _drop_unwritten_output()
        place = f": {error.filename}" if error.filename else ""
        _fail(f"{error.strerror or error}{place}.")
    except MemoryError:
        _fail("There is not enough memory. Try a smaller file or model.")


def _drop_unwritten_output() -> None:
    """Python would try it again as it exits, complain, and change the status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str) -> NoReturn:
    click.echo("\n".join(map(printable, f"kyun: {message}".split("\n"))), err=True)
    sys.exit(NOTHING_DONE)
