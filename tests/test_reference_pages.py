"""docs/limits.md and docs/commands.md say what the code does."""

import re
from pathlib import Path
from pkgutil import resolve_name

import click
import pytest
from click.testing import CliRunner

from bot.cli.root import kyun

DOCS = Path(__file__).parents[1] / "docs"
SHARED = {"--product", "--lang", "--overwrite"}
LIMITS = {
    "a message": "understand.reader:MESSAGE_LIMIT",
    "a saved chat": "dialogue.saved:SIZE_LIMIT",
    "one piece of input": "serve.guards:LONGEST_INPUT",
    "the screen, each way": "serve.guards:LARGEST_SCREEN",
    "a search": "desk.desk:QUERY_LIMIT",
    "columns": "tables.records:MAX_COLUMNS",
    "a line, or one JSON object": "tables.records:MAX_LINE",
    "an xlsx workbook, unpacked": "tables.records:MAX_UNPACKED_WORKBOOK",
    "the size of an applicant's number": "product.values:LARGEST",
    "the spec": "product.read_spec:MAX_SPEC_CHARACTERS",
    "any file that the lender edits": "product.folder:MAX_TEXT_BYTES",
    "a formula": "product.formula:MAX_LENGTH",
    "a formula's depth": "product.formula:MAX_DEPTH",
    "`recourse.max_changes`": "product.read_spec:MAX_CHANGES",
    "features": "models.limits:MOST_FEATURES",
    "categories in a feature": "models.limits:MOST_CATEGORIES",
    "trees": "models.limits:MOST_TREES",
    "tree nodes": "models.limits:MOST_NODES",
    "levels in a tree": "models.limits:MOST_DEPTH",
    "the model's file": "models.limits:MOST_FILE_BYTES",
}


@pytest.mark.parametrize(("what", "constant"), LIMITS.items())
def test_a_stated_limit_is_the_real_one(what, constant):
    page = (DOCS / "limits.md").read_text(encoding="utf-8")
    figure, unit = re.search(rf"\| {re.escape(what)} \| ([\d,e]+) (\w*)", page).groups()
    stated = float(figure.replace(",", "")) * {"MB": 1e6, "GB": 1e9}.get(unit, 1)
    assert stated == resolve_name(f"bot.{constant}")


def commands(group, path):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def test_every_command_is_listed_with_just_its_options():
    lines = (DOCS / "commands.md").read_text(encoding="utf-8").splitlines()
    for path, command in commands(kyun, "kyun"):
        row = next(line for line in lines if line.startswith("| `kyun") and f"`{path}" in line)
        options = {name for each in command.params for name in each.opts + each.secondary_opts}
        assert set(re.findall(r"--[\w-]+", row)) == {name for name in options if name[0] == "-"} - SHARED, (
            path
        )


@pytest.mark.parametrize(
    ("typed", "completed"),
    [("exp", "explain"), ("explain --method wa", "wachter"), ("--lang hing", "hinglish")],
)
def test_the_shell_completes(typed, completed):
    asking = {"COMP_WORDS": f"kyun {typed}", "COMP_CWORD": str(len(typed.split()))}
    done = CliRunner().invoke(kyun, prog_name="kyun", env={"_KYUN_COMPLETE": "bash_complete", **asking})
    assert done.output == f"plain,{completed}\n"
