from dataclasses import replace

import numpy as np
import pytest

from passerby.sensors.camera import Camera, Mount
from passerby.simulation.depth.rendering import Viewpoint, render
from passerby.simulation.depth.sensors import Sensor
from passerby.simulation.world.building import Building, Piece
from passerby.simulation.world.people import Person
from passerby.simulation.world.shapes import box
from passerby.simulation.world.skinning import Figure

MOUNT = Mount(1.0, 0.0, 0.0)
# The image's sides are 45 degrees off the axis.
PERFECT = Sensor(
    Camera(400, 400, 200, 200, 199.5, 199.5), MOUNT, lambda rng, view: view.depth.copy(), 0.3, 10
)


def cutout(x, y):
    """A flat person, 1 m wide and 2 m tall, whose hidden share is easy to work out."""
    figure = Figure(box((0, 0, 1), (0.001, 1, 2)), np.zeros((1, 3)), 2.0)
    return Person(figure, "standing", "stand", x=x, y=y)


def labels_of(people, obstacle=None, sensor=PERFECT):
    building = Building(20, 20, 3, [box((0, 0, -0.05), (40, 40, 0.1))])
    if obstacle is not None:
        building.add(Piece(obstacle), 0, 0, force=True)
    return render(np.random.default_rng(0), sensor, building, Viewpoint(0, 0, 0), people)[1]


def test_a_person_in_plain_sight_is_not_hidden():
    (label,) = labels_of([cutout(3, 0.5)])
    assert (label.x, label.y, label.height, label.occlusion) == pytest.approx((3, 0.5, 2, 0))


def test_a_counter_at_eye_height_hides_the_lower_half():
    (label,) = labels_of([cutout(3, 0)], box((2, 0, 0.5), (0.1, 3, 1)))
    assert label.occlusion == pytest.approx(0.5, abs=0.01)


def test_people_hide_each_other_in_any_order():
    people = [cutout(2, 0.5), cutout(4, 0)]
    for step in (1, -1):
        hidden = [label.occlusion for label in labels_of(people[::step])][::step]
        assert hidden == pytest.approx([0, 0.5], abs=0.02)


def test_the_part_outside_the_image_is_hidden():
    (label,) = labels_of([cutout(4, 4)])
    assert label.occlusion == pytest.approx(0.5, abs=0.07)


def test_nobody_is_labelled_without_a_visible_pixel():
    assert labels_of([cutout(3, 0)], box((2, 0, 1.5), (0.1, 3, 3))) == []
    assert labels_of([cutout(12, 0), cutout(-3, 0)]) == []


def test_a_person_who_gives_next_to_no_readings_is_hidden():
    def every_twentieth_row(rng, view):
        return view.depth * (np.arange(400) % 20 == 0)[:, None]

    (label,) = labels_of([cutout(3, 0)], sensor=replace(PERFECT, noise=every_twentieth_row))
    assert label.ignored


def test_a_person_whose_readings_all_lie_elsewhere_is_hidden():
    astray = replace(PERFECT, noise=lambda rng, view: view.depth - 1.5)
    (label,) = labels_of([cutout(3, 0)], sensor=astray)
    assert label.ignored
