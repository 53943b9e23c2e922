import json

import pytest
from click.testing import CliRunner

import bot
from bot.cli.root import kyun
from bot.errors import KyunError
from bot.recourse.search import METHODS
from tests import zoo


def compare(*arguments):
    return CliRunner().invoke(kyun, ["compare", *map(str, arguments)], catch_exceptions=False)


def file_of(folder, *applicants):
    path = folder / "applicants.jsonl"
    path.write_text("\n".join(map(json.dumps, applicants)))
    return path


def test_the_figures_are_those_of_each_method_s_own_plans(demo, denied, approved, tmp_path):
    hopeless = denied | {"cibil_score": 500}
    result = compare(
        file_of(tmp_path, approved, denied, hopeless, denied), "--applicants", 2, "--format", "json"
    )
    report = json.loads(result.stdout)
    assert (result.exit_code, report["applicants"], report["realism"], report["gate"]) == (
        0,
        2,
        "nearest",
        True,
    )
    assert tuple(each["method"] for each in report["methods"]) == METHODS
    cheapest = bot.find_plans(demo, denied).plans[0].cost
    for each in report["methods"]:
        found = bot.find_plans(demo, denied, method=each["method"])
        assert each == {
            "method": found.method,
            "with_plan": 0.5,
            "of_possible": 1.0,
            "plans": len(found.plans),
            "measures": vars(found.measures),
            "cost_ratio": found.plans[0].cost / cheapest,
        }


def test_text_shows_a_product_s_own_applicants_under_the_chosen_realism(tmp_path):
    bot.save(zoo.product("mlp"), tmp_path / "product")
    result = compare(
        "--product", tmp_path / "product", "--applicants", 3, "--realism", "autoencoder", "--gate"
    )
    lines = result.stdout.splitlines()
    assert lines[0] == "Denied applicants: 3. Realism: autoencoder. Gate: on."
    assert tuple(lines[2].split()) == METHODS
    assert lines[6].split()[:6] == ["validity", *["1.00"] * 5]
    assert lines[12].count(" ms") == 5


def test_a_bad_row_is_named_and_the_rest_are_compared(denied, tmp_path):
    result = compare(file_of(tmp_path, denied | {"age": "old"}, denied | {"cibil_score": 500}))
    assert result.exit_code == 1
    assert "'age'" in result.stderr
    assert result.stdout.splitlines()[6].split()[:6] == ["validity", *"-----"]


def test_a_file_with_nobody_denied_is_refused(approved, tmp_path):
    with pytest.raises(KyunError, match="no denied applicant"):
        compare(file_of(tmp_path, approved))
