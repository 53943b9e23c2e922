"""Compares output with a file, so that a change of wording is a diff. KYUN_UPDATE_GOLDEN=1 rewrites it."""

import os


def assert_golden(text, path):
    if os.environ.get("KYUN_UPDATE_GOLDEN"):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")
