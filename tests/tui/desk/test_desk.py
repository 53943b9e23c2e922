import asyncio
import re
from contextlib import asynccontextmanager

import pytest

from bot.desk.record import EVERYONE
from bot.errors import KyunError
from bot.tui.desk.app import DeskApp
from tests.desk.cases import open_desk, write_cases
from tests.tui.driving import screen, settle


@pytest.fixture
def desk(tmp_path, monkeypatch, denied, approved):
    monkeypatch.chdir(tmp_path)
    return open_desk(write_cases(tmp_path, denied, approved))


async def press(pilot, *keys):
    """The screen's words once all its work is done."""
    await pilot.press(*keys)
    async with asyncio.timeout(60):
        await settle(pilot)
        while any(not worker.is_finished for worker in pilot.app.workers):
            await pilot.pause(0.01)
            await settle(pilot)
    await settle(pilot)
    return re.sub(r"[\s│▁▂▃▄▅▆▇]+", " ", screen(pilot.app))


async def enter(pilot, text, *keys):
    pilot.app.focused.value = text
    await press(pilot)
    return await press(pilot, "enter", *keys)


@asynccontextmanager
async def opened(desk, size=(80, 24)):
    async with DeskApp(lambda: desk, "en").run_test(size=size, notifications=True) as pilot:
        await press(pilot)
        yield pilot


async def test_searching_and_scrolling_record_nothing(desk, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(desk) as pilot:
        shown = await press(pilot, "down", "pagedown", "up")
        assert "8 of 8 cases" in shown and "▸8 twice Test Lime" in shown
        assert "[/][@click=app.quit]" in shown and "\x1b" not in shown
        assert "! not reproduced" in shown and "F1 Help" in shown
        shown = await press(pilot, *"denied")
        assert "4 of 8 cases · denied" in shown and "Commonest reasons in the 3 denials" in shown
        assert "Filters, alone or together" in await press(pilot, "f1")
        assert "4 of 8" in await press(pilot, "escape")
        assert "8 mein se 8 case" in await press(pilot, "escape", "f2")
    assert not desk.record.path.exists()


async def test_a_call_from_the_id_to_the_letter_and_on_to_the_next_customer(desk, tmp_path):
    async with opened(desk) as pilot:
        shown = await press(pilot, *"007", "enter")
        assert "007 · Test Mango" in shown and "Thank you for waiting" in shown and "as entry 1" in shown
        assert "pass mark is 50" in await press(pilot, "f5")
        assert "SHAP LIME" in await press(pilot, "f6")
        await press(pilot, "f7")
        assert "as entry 3" in await enter(pilot, "I cannot change the loan amount")
        assert "(●) English" in await press(pilot, "f8")
        assert "kyun-letter-007.txt" in (await press(pilot, "right", "down", "left", "enter")).replace(
            " ", ""
        )
        assert "डेमो" in (tmp_path / "kyun-letter-007.txt").read_text("utf-8")

        await press(pilot, "f4")
        shown = await press(pilot, "7", "enter")
        assert "7 · Test Guava" in shown and "Intezaar karne" in shown
        assert "Thank you for waiting" in await press(pilot, "f2")
        shown = await press(pilot, "f7")
        assert "Mango" not in shown and "cannot change" not in shown
    assert [entry.locked for entry in desk.record.entries(EVERYONE) if entry.id == "7"] == [[], []]


async def test_a_wide_screen_shows_everything_at_once(desk):
    async with opened(desk, size=(170, 50)) as pilot:
        shown = await enter(pilot, "markup")
        for part in ("[/][@click=app.quit]Test[31m Markup", "Thank you for waiting", "Option 1", "SHAP LIME"):
            assert part in shown


async def test_each_trouble_is_said(desk):
    async with opened(desk) as pilot:
        assert "Row 6, column 'age'" in await enter(pilot, "bad", "f5", "f7", "f8")
        assert not desk.record.path.exists()
        assert "Row 8 has the same ID" in await enter(pilot, "twice")
        await press(pilot, "escape")
        assert "Test Lime · row 8 · ✓ Approved · by the model" in await press(pilot, "down", "enter")
        assert "as denied, but the model approves it" in await enter(pilot, "a31")
        assert "No letter was written" in await press(pilot, "f8")
        desk.record.path.write_text("no record\n" * 50)
        assert "NOT RECORDED" in await enter(pilot, "007")
        await press(pilot, "f8")
        assert "No letter was written" in await press(pilot, "down", "left", "enter")


async def test_a_file_that_cannot_be_opened_ends_the_desk_with_its_error(tmp_path):
    (file := tmp_path / "other.csv").write_text("id,height\n1,170\n")
    app = DeskApp(lambda: open_desk(file), "en")
    async with app.run_test() as pilot, asyncio.timeout(60):
        while app.return_value is None:
            await pilot.pause(0.01)
    assert isinstance(app.return_value, KyunError) and "no column 'age'" in str(app.return_value)
