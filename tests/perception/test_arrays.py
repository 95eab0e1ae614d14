from dataclasses import replace

from support import example

from passerby import Cloud, Frame, Perceiver

FRAME = example().frame(0)
METRES = FRAME.depth / 1000


def people(reading):
    return Perceiver()(reading).people


def test_floats_are_metres_whatever_the_cameras_unit():
    halves = replace(FRAME.camera, depth_unit_m=0.0005)
    assert people(Frame(0, None, METRES, halves)) == people(FRAME) != []


def test_a_plain_list_of_points_is_one_row():
    points = (FRAME.camera.rays() * METRES[..., None]).reshape(-1, 3)
    assert people(Cloud(0, None, points)) == people(Cloud(0, None, points[None])) != []
