import pytest
from support import PARAMETERS, example

from passerby.depth.candidates import CandidateFinder
from passerby.depth.view import Viewer


@pytest.fixture(scope="session")
def view():
    return Viewer(example().camera)(example().frame(0).depth)


@pytest.fixture(scope="session")
def candidates(view):
    finder = CandidateFinder(example().camera, PARAMETERS.detectors["paper"].depth.candidates)
    return finder.segment(finder.voxelize(view))
