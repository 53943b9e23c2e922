import pytest

from bot.understand.reader import Reader


@pytest.fixture(scope="session")
def read(demo):
    reader = Reader(demo)
    return lambda text, asking=None: reader.read(text, asking=asking)
