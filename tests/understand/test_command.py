import json
import subprocess
import sys

from click.testing import CliRunner

from bot.cli.root import kyun


def understand(given):
    result = CliRunner().invoke(kyun, ["understand"], input=given)
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def test_a_meaning_a_line():
    status, [first, second] = understand('{"text": "45k", "asking": "monthly_income"}\n\n{"text": "क्यों"}\n')
    wanted = {
        "intents": ["provide"],
        "values": {"monthly_income": 45_000},
        "deltas": {},
        "ratios": {},
        "bounds": {},
    }
    assert status == 0
    assert first.items() >= (wanted | {"unclear": False}).items()
    assert (second["intents"], second["fields"]) == (["why"], [])


def test_each_bad_line_gets_its_own_error():
    bad = [
        b"{",
        b"[]",
        b'{"text": 4}',
        b'{"text": "a", "asking": 1}',
        b'{"text": "a", "asking": "x"}',
        b"\xff",
    ]
    bad += [json.dumps({"text": "a" * 2_001}).encode(), b"[" * 100_000, b"x" * 2_500_000]
    status, answers = understand(b"\n".join([*bad, b'{"text": "bye"}']))
    assert status == 1
    assert [answer["row"] for answer in answers[:-1] if answer["error"]] == list(range(1, len(bad) + 1))
    assert answers[-1]["intents"] == ["quit"]


def test_reading_needs_no_training_library():
    script = (
        "import sys, bot; from bot.understand.reader import Reader; Reader(bot.load()).read('why rejcted');"
        "print(sorted({'sklearn', 'scipy', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
