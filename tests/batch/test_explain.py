import csv
import io
import json
import os
import re
import resource
import signal
import subprocess
import sys
from itertools import count, islice
from typing import get_args

import pytest

import bot
from bot.batch.applicants import Entry, applicants
from bot.batch.job import Job
from bot.batch.workers import results
from bot.cli.explain import METHODS
from bot.recourse.results import Method

EXPLAIN = [sys.executable, "-c", "from bot.cli import main; main()", "explain"]


def explain(*arguments, **options):
    return subprocess.run([*EXPLAIN, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def rows_of(text):
    assert text.endswith("\n")
    return [json.loads(line)["row"] for line in text.splitlines()]


@pytest.fixture
def save(tmp_path, denied):
    def save(changes):
        (tmp_path / "in.jsonl").write_text("".join(f"{json.dumps(denied | each)}\n" for each in changes))
        return tmp_path / "in.jsonl"

    return save


def test_a_bad_row_has_its_line_and_the_rest_match_the_api(demo, denied, save):
    run = explain("-", "--format", "json", input=save([{"id": "A", "age": "x"}, {"id": "007"}]).read_text())
    bad, good = map(json.loads, run.stdout.splitlines())
    assert run.returncode == 1
    assert bad == {"row": 1, "id": "A", "error": "Row 1, column 'age': 'x' is not a number."}
    assert good == {"row": 2, **bot.explain(demo, denied | {"id": "007"}).to_dict()}


def test_an_absent_column_is_one_error(tmp_path):
    run = explain("-", "--out", tmp_path / "out", input="age,employment\n30,salaried\n")
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert "'monthly_income'" in run.stderr
    assert not (tmp_path / "out").exists()


def test_locks_and_limits_bind_every_plan(save):
    run = explain(save([{}]), "--format", "json", "--lock", "savings", "--limit", "tenure_months=:48")
    changes = [plan["changes"] for plan in json.loads(run.stdout)["recourse"]["plans"]]
    assert changes
    assert all("savings" not in each and each.get("tenure_months", 0) <= 48 for each in changes)
    assert get_args(Method) == METHODS


def test_a_short_file_loads_no_pool_and_no_training_library(save):
    run = explain(save([{}]), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "PYTHONIOENCODING": "ascii"})
    assert (run.returncode, "Rs " in run.stdout) == (0, True)
    assert not re.findall(r"\| +(joblib|pandas|sklearn|scipy|rich|charset_normalizer)$", run.stderr, re.M)


def test_cells_stay_text(demo, save):
    entries = list(applicants(demo, save([{"id": "=1+1"}, {"id": "\x1b@A1\x1b[2J", "age": "\x1b[2J"}])))
    written = {
        form: "".join(Job(product=demo, format=form).result(e).text for e in entries)
        for form in ("text", "json", "csv")
    }
    assert not any("\x1b" in text for text in written.values())
    assert [row[1] for row in csv.reader(io.StringIO(written["csv"]))] == ["'=1+1", "'@A1[2J"]


def test_a_pool_and_a_cluster_give_the_same_output(demo, save):
    from distributed import LocalCluster

    path = save([{"monthly_income": 30_000 + 2_000 * n, "age": 31 if n % 7 else "x"} for n in range(20)])
    job = Job(product=demo, format="json")
    alone = list(results(job, applicants(demo, path), jobs=1))
    assert [result.row for result in alone] == list(range(1, 21))
    assert list(results(job, applicants(demo, path), jobs=2)) == alone
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        assert list(results(job, applicants(demo, path), dask=cluster.scheduler_address)) == alone


def test_a_pool_reads_only_a_little_ahead(demo):
    numbers = count(1)
    stream = results(
        Job(product=demo), (Entry(row, None, None, None, None, "bad") for row in numbers), jobs=2
    )
    assert [result.row for result in islice(stream, 500)] == list(range(1, 501))
    stream.close()
    assert next(numbers) < 600


@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGINT, "2"), (signal.SIGTERM, "1")])
def test_a_signal_leaves_whole_lines_and_says_where(save, number, jobs):
    command = [*EXPLAIN, save([{}] * 2000), "--format", "json", "--jobs", jobs]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, start_new_session=True, **pipes) as run:
        start = run.stdout.read(1)
        os.killpg(run.pid, number)
        out, err = run.communicate()
    last = rows_of((start + out).decode())[-1]
    assert run.returncode == 128 + number
    assert re.fullmatch(
        rf"kyun: Interrupted. Stopped after row {last}\..* --from-row {last + 1}.\n", err.decode()
    )


def test_a_closed_pipe_is_no_traceback(save):
    with subprocess.Popen([*EXPLAIN, save([{}] * 60)], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert run.stderr.read().startswith(b"kyun: The output was closed.")
    assert run.returncode == 141


def test_a_full_disk_leaves_whole_lines_and_the_run_can_go_on(save, tmp_path):
    path, out = save([{}] * 5), tmp_path / "out.csv"
    whole = explain(path, "--format", "csv").stdout
    room = len(whole.encode()) // 2
    run = explain(
        path, "--out", out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert (run.returncode, "--from-row 3" in run.stderr) == (2, True)
    assert "--overwrite" in explain(path, "--out", out).stderr
    assert explain(path, "--out", out, "--from-row", 3).returncode == 0
    assert out.read_text("utf-8") == whole
    assert out.stat().st_mode & 0o777 == 0o600


def test_a_file_that_is_replaced_becomes_private(save, tmp_path):
    out = tmp_path / "out.txt"
    out.write_text("old")
    out.chmod(0o644)
    assert explain(save([{}]), "--out", out, "--overwrite").returncode == 0
    assert out.stat().st_mode & 0o777 == 0o600


def test_two_limits_on_one_feature_both_hold(save):
    run = explain(
        save([{}]), "--format", "json", "--limit", "tenure_months=:48", "--limit", "tenure_months=24:"
    )
    assert json.loads(run.stdout)["recourse"]["limits"] == {"tenure_months": [24, 48]}


def test_the_input_is_never_overwritten(save):
    path = save([{}])
    before = path.read_bytes()
    assert explain(path, "--out", path, "--overwrite").returncode == 2
    assert path.read_bytes() == before
