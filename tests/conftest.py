import os
import signal

import pytest
from hypothesis import HealthCheck, settings

import bot

# The models here are small, and OpenMP's threads only wait for each other on a busy machine.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A background job ignores Ctrl+C and passes that on, so a test that presses it would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The same examples on every run, however slow the machine.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _never_the_real_record(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KYUN_RECORD", str(tmp_path_factory.mktemp("record") / "record.sqlite"))
        yield


@pytest.fixture(scope="session")
def demo():
    return bot.load()


@pytest.fixture
def denied():
    return {
        "age": 31,
        "employment": "salaried",
        "months_in_job": 20,
        "monthly_income": 38_000,
        "co_applicant_income": 0,
        "existing_emi": 11_000,
        "savings": 40_000,
        "cibil_score": 702,
        "card_utilisation": 72,
        "late_payments": 1,
        "enquiries": 3,
        "loan_amount": 600_000,
        "tenure_months": 36,
    }


@pytest.fixture
def approved(denied):
    return denied | {
        "months_in_job": 60,
        "monthly_income": 85_000,
        "savings": 300_000,
        "cibil_score": 781,
        "card_utilisation": 20,
        "late_payments": 0,
        "enquiries": 1,
    }
