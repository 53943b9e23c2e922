"""The `kyun` command. Each subcommand is a module here that imports its work late."""

from bot.cli.process import tidy_process


def main() -> None:
    with tidy_process():
        from bot.cli import root  # Late, so that Ctrl+C is quiet while it loads too.

        root.main()
