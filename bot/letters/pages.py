"""A letter's blocks as plain text, a web page or a PDF. In each, names and labels stay text."""

import json
import re
import textwrap
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from bot.errors import KyunError
from bot.languages import package_folder
from bot.narrate.blocks import Blocks, Paragraph, as_text
from bot.narrate.narrator import Narrator

_LINE_WIDTH = 78
_MARKER = re.compile(r"[-! ] |\d+\. ")
_FONT_PACKAGE = "fontpkg_noto_sans"  # Noto Sans, which has Devanagari and the rupee sign.


def as_plain_text(_narrator: Narrator, blocks: Blocks) -> bytes:
    return "".join(f"{_wrapped(line)}\n" for line in as_text(blocks).split("\n")).encode()


def _wrapped(line: str) -> str:
    """A long line, with what runs over set under its text and clear of its bullet or number."""
    marker = _MARKER.match(line)
    indent = " " * (marker.end() if marker else 0)
    return textwrap.fill(
        line, _LINE_WIDTH, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )


def as_html(narrator: Narrator, blocks: Blocks) -> bytes:
    return narrator.render("letters/page.html.j2", **_page(narrator, blocks)).encode()


def as_pdf(narrator: Narrator, blocks: Blocks) -> bytes:
    import typst

    try:
        return typst.compile(
            package_folder("templates") / "letters" / "page.typ",
            sys_inputs={"page": json.dumps(_page(narrator, blocks))},  # As data, so never read as markup.
            font_paths=[Path(str(files(_FONT_PACKAGE)))],
            ignore_system_fonts=True,
            # Tagged for screen readers. It also fails on a character that no font has, and prints no box.
            pdf_standards="ua-1",
        )
    except typst.TypstError as error:
        raise KyunError(
            f"This letter cannot be a PDF ({error}). A PDF takes Latin, Greek, Cyrillic and Devanagari "
            "script; html and text take any."
        ) from error


def _page(narrator: Narrator, blocks: Blocks) -> dict[str, Any]:
    standing = narrator.spec.standing
    headings = (block.text for block in blocks if isinstance(block, Paragraph) and block.tone == "heading")
    return {
        "title": next(headings, ""),
        "lang": narrator.language.locale.replace("_", "-"),
        # On every sheet, so that none can pass for the lender's own.
        "mark": "" if standing == "decides" else narrator.say(f"letter.mark.{standing}"),
        "blocks": [
            {**asdict(block), "kind": type(block).__name__.lower(), "text": block.text} for block in blocks
        ],
    }
