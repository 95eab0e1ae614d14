from dataclasses import replace

import numpy as np
import pytest
from rooms import CAMERA, errors, frames_of, render, turned
from support import example

from passerby import Detector, Mount, PasserbyError
from passerby.perception import Examiner, Perceiver
from passerby.sensors.pose import Placement
from passerby.sensors.readings import Cloud

SHOP = example().camera
DEPTHS = [frame.depth for frame in example()]
MOUNT = Mount(1.2, 15, 1)
WALL = render(MOUNT, [((0.8, -9, 0), (0.9, 9, 9))])


def tf(mount, base_height_m=0.0):
    to_base = np.eye(4)
    to_base[:3, :3] = mount.rotation()
    to_base[:3, 3] = 0.2, 0, mount.height_m - base_height_m
    return Placement("optical", base_id="base_link", to_base=to_base)


def examine(depth, examiner=None, camera=CAMERA, **more):
    return (examiner or Examiner())(frames_of([depth], camera, **more)[0])


def codes(found):
    return [(problem.code, problem.fatal) for problem in found.problems]


def assert_same_people(found, expected):
    """Those near the threshold may come and go."""
    for some, others in [(found, expected), (expected, found)]:
        for person in (person for person in some if person.score > 0.95):
            assert min(np.hypot(person.x - p.x, person.y - p.y) for p in others) < 0.12


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("stated", [True, False])
def test_a_turned_camera_gives_the_same_people(quarters, stated):
    camera, depths = turned(SHOP, DEPTHS, quarters)
    detect, upright = Detector(camera if stated else replace(camera, mount=None)), Detector(SHOP)
    for depth, original in zip(depths, DEPTHS, strict=True):
        assert_same_people(detect(depth), upright(original))
        assert (errors(detect.mount, camera.mount) < [0.04, 1]).all()


def test_a_detector_takes_a_mount_for_one_frame():
    detect = Detector(replace(SHOP, mount=Mount(2.4, 40)))
    before = detect(DEPTHS[0])
    assert detect(DEPTHS[0], mount=SHOP.mount) == Detector(SHOP)(DEPTHS[0]) != before
    assert detect(DEPTHS[0]) == before


def test_a_detector_with_no_mount_and_no_floor_asks_for_the_mount():
    detect = Detector(CAMERA)
    assert detect(np.zeros_like(WALL)).blind
    with pytest.raises(PasserbyError, match=r"no floor.*Give the camera a mount"):
        detect(WALL)


@pytest.mark.parametrize("source", ["stated", "tf"])
def test_a_mount_that_agrees_with_the_floor_is_used_exactly(source):
    camera = SHOP if source == "stated" else replace(SHOP, mount=None)
    perceive, detect = Perceiver(), Detector(SHOP)
    for frame in frames_of(DEPTHS, camera, placement=tf(SHOP.mount)):
        percept = perceive(frame)
        assert (percept.mount, percept.mount_source, percept.problems) == (SHOP.mount, source, ())
        assert percept.people == detect(frame.depth)


@pytest.mark.parametrize("base_height_m", [0.07, 0.2, 0.6, 1.2])
def test_a_base_above_the_floor_is_allowed_for(base_height_m):
    found = examine(render(MOUNT), placement=tf(MOUNT, base_height_m))
    assert (errors(found.mount, MOUNT) < [0.01, 0.3]).all()
    assert not found.problems


def test_tf_moves_the_mount_while_the_floor_is_hidden():
    examiner, raised = Examiner(), Mount(1.5, -35, 1)
    examine(render(MOUNT), examiner, placement=tf(MOUNT, 0.2))
    found = examine(render(raised), examiner, placement=tf(raised, 0.2))
    assert (errors(found.mount, raised) < [0.01, 0.3]).all()


def test_braking_that_tf_does_not_know_of_is_followed():
    examiner, dipped = Examiner(), Mount(1.2, 17.5, 1)
    mounts = [
        examine(render(m), examiner, placement=tf(MOUNT)).mount for m in (MOUNT, dipped, MOUNT)
    ]
    assert mounts[0] == mounts[2] == MOUNT
    assert (errors(mounts[1], dipped) < [0.01, 0.4]).all()


@pytest.mark.parametrize("told", [Mount(1.2, 0, 1), Mount(1.2, -90, -90)], ids=["pitch", "axes"])
def test_the_floor_overrules_a_wrong_tf_and_says_so(told):
    found = examine(render(MOUNT), placement=tf(told))
    assert (errors(found.mount, MOUNT) < [0.01, 0.3]).all()
    assert codes(found) == [("tf_disagrees", False)]


def test_a_ceiling_that_looks_like_a_floor_does_not_overrule_tf():
    told = Mount(1.85, -15, -179)  # by this, the furniture hangs from the ceiling
    found = examine(render(MOUNT), placement=tf(told))
    assert (found.mount, codes(found)) == (told, [("floor_unseen", False)])


def test_tf_is_used_unchecked_until_a_floor_is_seen_and_that_is_said():
    found = examine(WALL, placement=tf(MOUNT))
    assert (found.mount, codes(found)) == (MOUNT, [("floor_unseen", False)])


def test_a_live_stream_waits_for_a_floor_and_a_recording_looks_ahead():
    frames = frames_of([WALL, render(MOUNT), WALL])
    live, ahead = Perceiver(), Perceiver()
    percepts = list(map(live, frames))
    assert list(map(codes, percepts)) == [[("no_floor", True)], [], []]
    assert [percept.people.blind for percept in percepts] == [True, False, False]
    ahead.prime(frames)
    assert ahead(frames[0]).mount == percepts[1].mount


def test_a_cloud_gives_its_images_people():
    points = SHOP.rays() * np.where(DEPTHS[0] > 0, DEPTHS[0] / 1000, np.nan)[..., None]
    percept = Perceiver()(Cloud(0, None, points.astype(np.float32)))
    assert percept.people
    assert_same_people(percept.people, Detector(SHOP)(DEPTHS[0]))


def test_a_camera_may_change_and_ids_are_not_given_twice():
    perceive, (side, depths) = Perceiver(track=True), turned(SHOP, DEPTHS, 1)
    frames = frames_of(DEPTHS[:1] * 4, SHOP) + frames_of(depths[1:2] * 4, side)
    percepts = [
        perceive(replace(frame, stamp=k / 10 + 9 * (k > 3))) for k, frame in enumerate(frames)
    ]
    first, second = ({person.id for person in percepts[k].people} for k in (3, 7))
    assert first
    assert min(second) > max(first)


def test_a_camera_that_looks_steeply_down_can_use_tf():
    steep = Mount(2.2, 60)
    assert examine(render(steep), placement=tf(steep)).mount == steep
