"""`kyun chat`: the conversation on a screen, line by line, or as JSON."""

from pathlib import Path

import click

from bot.cli.options import can_draw, language_option, product_option


@click.command("chat")
@product_option
@language_option
@click.option("--plain", is_flag=True, help="Line by line with no screen, for screen readers and pipes.")
@click.option(
    "--json", "as_json", is_flag=True, help="Read a message a line, and print a JSON object for each."
)
@click.option(
    "--resume",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Go on from a saved chat, in the language that it was saved in.",
)
def command(
    product_folder: Path | None, language: str, plain: bool, as_json: bool, resume: Path | None
) -> None:
    """Ask for an applicant's details, then explain the decision.

    Where there is no UTF-8 terminal to draw on, the chat is plain.
    """
    if plain and as_json:
        raise click.UsageError("Give --plain or --json, not both.")
    if can_draw() and not (plain or as_json):
        from bot.tui.app import run_chat

        run_chat(product_folder, language, resume=resume)
        return
    from bot.cli.chat_lines import chat_in_json, chat_in_text
    from bot.dialogue.opening import open_conversation

    (chat_in_json if as_json else chat_in_text)(open_conversation(product_folder, language, resume))
