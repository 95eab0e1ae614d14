import pytest
from containers import base_image, image, network  # noqa: F401
from support import EXAMPLE

from passerby.recordings.opening import open_source
from robot.rig import Rig, detect


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig


@pytest.fixture(scope="session")
def frames():
    return list(open_source(EXAMPLE))


@pytest.fixture(scope="session")
def expected():
    people = detect(EXAMPLE)
    assert all(people)
    return people
