import json
import re
import shlex
import stat
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from bot.audit.page import page, summary
from bot.cli.root import kyun
from bot.errors import KyunError
from bot.product.store import save
from tests import zoo
from tests.audit.planted import audited, lender, table

MANUAL = Path(__file__).parents[2] / "docs" / "audit.md"
MARKUP = '<img src="x"> & {{ 7 * 7 }}'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.ids, self.text = set(), set(), set(), ""
        self.feed(source)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links |= {value for name, value in attributes if name in ("href", "src")}
        self.ids |= {f"#{value}" for name, value in attributes if name == "id"}

    def handle_data(self, data):
        self.text += data


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(kyun, shlex.split(line), catch_exceptions=False)


def test_the_demo_gives_one_private_page_that_loads_nothing():
    result = run("audit --applicants 30")
    source = Path("audit.html").read_text("utf-8")
    found = Page(source)
    assert result.exit_code == 0 and "This is a demo" in result.stdout and "This is a demo" in found.text
    assert "seeded random sample of 30 " in found.text
    assert stat.S_IMODE(Path("audit.html").stat().st_mode) == 0o600
    assert "svg" in found.tags and "script" not in found.tags and found.links <= found.ids
    assert not re.search(r"url\(|@import|https?:", source)


def test_no_file_is_replaced_unasked():
    Path("audit.html").write_text("mine")
    for line, cause in [
        ("", "exists"),
        ("audit.html --overwrite", "being read"),
        ("--out no/a.html", "no folder"),
    ]:
        with pytest.raises(KyunError, match=cause):
            run(f"audit {line}")
    assert Path("audit.html").read_text() == "mine"
    run("audit --overwrite --applicants 3")
    assert "Model audit" in Path("audit.html").read_text("utf-8")


def test_json_is_the_same_every_time_and_writes_nothing():
    first, second = (run("audit --json --applicants 6").stdout for _ in range(2))
    assert first == second and json.loads(first)["sampled"] == 6 and not list(Path().iterdir())


def test_labels_stay_text_and_no_row_is_shown():
    frame = table(0, 200)
    frame["income"] += 7000 + np.arange(200) / 1000
    features = {"savings": {"better": "lower", "label": {"en": MARKUP}}}
    save(lender(frame, -702.3, features=features, title={"en": MARKUP}), "product")
    frame["name"] = [f"Test Person {at}" for at in frame.index]
    frame[MARKUP] = np.where(frame.debt > 50, MARKUP, "other")
    frame.assign(debt=frame.debt.where(frame.index > 0, "lots")).to_csv("cases.csv", index=False)
    result = run(f"audit cases.csv --product product --group '{MARKUP}' --group name --applicants 40")
    found = Page(Path("audit.html").read_text("utf-8"))
    assert result.exit_code == 1 and "Row 2, column 'debt'" in result.stderr
    assert "img" not in found.tags and "could not be read: 1." in found.text and "estimate" in found.text
    for words in (f"higher {MARKUP}", f"By {MARKUP}", f"group “{MARKUP}”"):
        assert words in found.text and words in result.stdout
    assert not re.search(r"Test Person|\blots|\b7,?0\d\d\b", found.text)


def test_a_file_with_no_readable_row_is_refused():
    save(lender(table(0)), "product")
    table(0, 3).assign(debt="lots").to_csv("cases.csv", index=False)
    with pytest.raises(KyunError, match=r"No row .* Row 2, column 'debt'"):
        run("audit cases.csv --product product")


def test_a_model_that_denies_nobody_claims_no_check_of_denials():
    product = lender(table(0), 50)
    found = audited(product)
    assert "Nobody is denied" in summary(product, found) and "does not prove" in summary(product, found)
    assert "Nothing to check: perverse directions;" in Page(page(product, found)).text


def test_a_model_that_approves_nobody_is_audited():
    product = lender(table(0), -50)
    assert "10 of 10 denials" in Page(page(product, audited(product, sample=10))).text


@pytest.mark.parametrize("family", zoo.FAMILIES)
def test_every_family_is_audited(family):
    product = zoo.product(family)
    assert "sample of 3 " in Page(page(product, audited(product, sample=3))).text


def test_the_boston_example_in_the_manual_runs_and_finds_what_it_says():
    manual = MANUAL.read_text("utf-8")
    example = manual[manual.index("## Boston") :]
    exec(re.search(r"```python\n(.*?)```", example, re.DOTALL)[1], {})
    for line in re.findall(r"^kyun (.*)$", example, re.MULTILINE):
        assert run(line).exit_code == 0
    blind, given = (Page(Path(f"{name}.html").read_text("utf-8")).text for name in ("blind", "given"))
    gap = r"By race, \d+% of group “black” are approved, against \d+% of “white”"
    assert re.search(gap, blind) and re.search(gap, given)
    assert "Changing only “race”" in given and "Changing only" not in blind
