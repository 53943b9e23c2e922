import json
import os
import signal
import subprocess
import sys

from click.testing import CliRunner

import bot
from bot.cli.root import kyun

KYUN = [sys.executable, "-c", "from bot.cli import main; main()", "chat"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def run(*arguments, typed):
    result = CliRunner().invoke(kyun, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_json_answers_as_it_is_asked(demo, denied):
    with subprocess.Popen([*KYUN, "--json"], **PIPES, text=True) as chat:
        answer = json.loads(chat.stdout.readline())
        while answer["explanation"] is None:
            print(denied[answer["asking"]] if answer["asking"] else "yes", file=chat.stdin, flush=True)
            answer = json.loads(chat.stdout.readline())
    assert chat.returncode == 0
    assert answer["applicant"] == denied
    assert answer["explanation"] == bot.explain(demo, denied).to_dict()


def test_json_prints_one_object_for_each_line_whatever_it_holds():
    lines = [b"", b"\xff\xfe", b"x" * 100_000, b"31\r", b"a\rb\x0c\xe2\x80\xa8c", b"quit", b"salaried"]
    answers = [json.loads(line) for line in run("chat", "--json", typed=b"\n".join(lines)).splitlines()]
    assert len(answers) == len(lines) + 1
    assert answers[-1]["applicant"] == {"age": 31, "employment": "salaried"}


def test_plain_stops_at_a_goodbye_and_is_the_default_without_a_terminal():
    text = run("--lang", "hinglish", typed="31\nquit\nsalaried\n")
    assert "umar: 31 saal" in text
    assert text.endswith("khayal rakhiye.\n\n")


def test_a_terminal_that_is_not_utf_8_gets_rupees_in_letters():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        [*KYUN, "--plain"], input="my salary is ₹45,000\n".encode(), capture_output=True, env=environment
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"Rs 45,000" in done.stdout


def test_a_closed_pipe_and_ctrl_c_leave_no_traceback():
    with subprocess.Popen([*KYUN, "--plain"], **PIPES) as chat:
        chat.stdout.close()
        assert chat.communicate(b"31\n")[1] == b""
    with subprocess.Popen([*KYUN, "--json"], **PIPES) as chat:
        chat.stdout.readline()
        chat.send_signal(signal.SIGINT)
        assert (chat.wait(), chat.stderr.read()) == (130, b"")


def test_a_damaged_saved_chat_is_named(tmp_path):
    (tmp_path / "chat.json").write_text("{")
    done = subprocess.run(
        [*KYUN, "--plain", "--resume", tmp_path / "chat.json"], capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "chat.json: This is not a saved chat" in done.stderr
