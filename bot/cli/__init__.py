"""The `kyun` command. Each subcommand is a module here that imports its work late."""

from bot.cli.root import main

__all__ = ["main"]
