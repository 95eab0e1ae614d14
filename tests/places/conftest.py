import pytest

from passerby import PlaceLabeller


@pytest.fixture(scope="session")
def labeller():
    return PlaceLabeller()
