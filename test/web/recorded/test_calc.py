import pytest
from calc import half


def test_even():
    assert half(4) == 2


def test_odd():
    assert half(5) == 2


@pytest.mark.skip(reason="later")
def test_negative():
    assert half(-3) == -2


@pytest.fixture
def database():
    raise RuntimeError("no database")


def test_stored(database):
    assert database
