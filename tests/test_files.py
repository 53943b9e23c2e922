import errno
import os

import pytest

from bot.files import write_private


def test_a_file_is_for_its_owner_alone(tmp_path):
    path = tmp_path / "letter.txt"
    path.write_text("old")
    write_private(path, "₹")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("₹".encode(), 0o600)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "full")

    path = tmp_path / "letter.txt"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match=r"full.*letter\.txt"):
        write_private(path, b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent/letter\.txt"):
        write_private(tmp_path / "absent" / "letter.txt", "")
