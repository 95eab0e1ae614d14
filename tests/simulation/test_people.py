import numpy as np
import pytest

from passerby.simulation.world import poses
from passerby.simulation.world.bodies import random_body
from passerby.simulation.world.building import Spot
from passerby.simulation.world.people import random_person, seated_person
from passerby.simulation.world.skinning import posed


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("posture", "lowest", "highest"), [("standing", 0.88, 1.08), ("squatting", 0.42, 0.79)]
)
def test_postures_have_separate_head_heights_and_rest_on_the_floor(rng, posture, lowest, highest):
    for index in range(40):
        body = random_body(rng, child=index % 4 == 0)
        figure = random_person(rng, body, posture).figure
        assert lowest <= figure.head_top / body.stature <= highest
        assert figure.mesh.vertices[:, 2].min() == pytest.approx(0)
        assert figure.mesh.vertices[body.torso, :2].mean(axis=0) == pytest.approx(0, abs=1e-6)


def test_statures_span_small_children_to_tall_adults(rng):
    statures = [random_body(rng, child=index % 2 == 0).stature for index in range(100)]
    assert 0.9 <= min(statures) < 1.0
    assert 1.85 < max(statures) < 2.05


def test_a_raised_hand_is_not_the_persons_height(rng):
    body = random_body(rng)
    figure = posed(body, poses.upright(rng, "up"))
    assert figure.mesh.vertices[:, 2].max() > figure.head_top + 0.1
    assert figure.head_top == pytest.approx(body.stature, abs=0.1)


def test_a_seated_persons_hips_are_on_the_seat(rng):
    person = seated_person(rng, random_body(rng), Spot(2, 3, 90, 0.45), 0.45)
    hips = Spot(*person.figure.joint("pelvis")[:2], 0).moved(person.x, person.y, person.yaw)
    assert (hips.x, hips.y) == pytest.approx((2, 3))
    assert 0.45 < person.figure.joint("pelvis")[2] < 0.62
