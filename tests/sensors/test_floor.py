import numpy as np
import pytest
from rooms import CAMERA, FURNITURE, errors, render, table

from passerby.sensors.camera import Mount
from passerby.sensors.floor import FloorFollower
from passerby.sensors.floor_planes import Sketcher, mount_of

SKETCH = Sketcher(CAMERA)
MOUNT = Mount(1.2, 15)
WALL = [((0.8, -9, 0), (0.9, 9, 9))]
DESK = [*table(0.3, -1, 1.2, 2), ((1.5, -9, 0), (1.6, 9, 9)), ((1, 0, 0.75), (1.1, 0.4, 1.3))]


def follow(*depths):
    follower = FloorFollower()
    planes = [follower(SKETCH(depth, 0.001), lambda _: False) for depth in depths]
    return [None if plane is None else mount_of(plane) for plane in planes]


@pytest.mark.parametrize("roll", [0, 12, 45, 90, -90, 180])
@pytest.mark.parametrize(("height", "pitch"), [(0.3, 0), (1.2, 12), (2.5, 30)])
def test_the_floor_is_found_from_any_mount(height, pitch, roll):
    mount = Mount(height, pitch, roll)
    assert (errors(follow(render(mount))[0], mount) < [0.01, 0.3]).all()


def test_a_table_that_fills_more_of_the_image_is_not_the_floor():
    mount = Mount(1.3, 25)
    depth = render(mount, [*table(0.4, -0.5, 1.3, 1.6), *FURNITURE])
    assert (errors(follow(depth)[0], mount) < [0.01, 0.3]).all()


@pytest.mark.parametrize(
    "depth",
    [render(MOUNT, WALL), render(MOUNT, DESK), render(Mount(1.2, -35))],
    ids=["wall", "table top", "ceiling"],
)
def test_with_no_floor_in_view_none_is_given(depth):
    assert follow(depth) == [None]


@pytest.mark.parametrize(
    "pitches",
    [[15, 15.8, 17.5, 18, 16, 14, 15], range(15, 46, 3), [15, 35, 2]],
    ids=["braking", "a head that tilts", "jumps"],
)
def test_the_pitch_is_followed(pitches):
    mounts = [Mount(1.2, pitch, 1) for pitch in pitches]
    for fitted, mount in zip(follow(*map(render, mounts)), mounts, strict=True):
        assert (errors(fitted, mount) < [0.015, 0.4]).all()


def test_a_camera_at_rest_keeps_one_mount():
    assert len(set(follow(*(render(MOUNT, seed=seed) for seed in range(6))))) == 1


@pytest.mark.parametrize("boxes", [WALL, DESK], ids=["wall", "table top"])
def test_the_mount_is_held_while_the_floor_is_hidden(boxes):
    assert len(set(follow(render(MOUNT), *[render(MOUNT, boxes)] * 160, render(MOUNT)))) == 1


def test_a_camera_that_is_moved_higher_is_fitted_again():
    higher = Mount(1.8, 25)
    assert (errors(follow(render(MOUNT), render(higher))[1], higher) < [0.01, 0.3]).all()


def test_a_lift_is_followed():
    mounts = [Mount(height, 15) for height in np.arange(1.4, 1.0, -0.01)]
    for fitted, mount in zip(follow(*map(render, mounts)), mounts, strict=True):
        assert (errors(fitted, mount) < [0.05, 1]).all()
