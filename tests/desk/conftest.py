import pytest

from tests.desk.cases import open_desk, write_cases


@pytest.fixture
def desk(tmp_path, monkeypatch, denied, approved):
    monkeypatch.chdir(tmp_path)
    return open_desk(write_cases(tmp_path, denied, approved))
