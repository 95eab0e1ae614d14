from dataclasses import replace

import numpy as np
import pytest
import yaml
from rooms import CAMERA, errors, frames_of, render
from support import PARAMETERS, changed, example

from passerby import Mount, PasserbyError
from passerby.model import load_model
from passerby.perception import Examiner, Perceiver
from passerby.recordings.opening import open_recording
from passerby.sensors.readings import Cloud
from passerby.simulation.depth.recording import simulate_recording

MOUNT = Mount(1.2, 15, 1)
MOUNTED = replace(CAMERA, mount=MOUNT)
ROOM = [render(MOUNT, seed=seed) for seed in range(2)]
BLANK = np.zeros_like(ROOM[0])


def problems(depths, camera=MOUNTED):
    """Each frame's, in a live stream."""
    return [found.problems for found in map(Examiner(), frames_of(depths, camera))]


def refusal(depth, camera):
    percept = Perceiver()(frames_of([depth], camera)[0])
    (problem,) = percept.problems
    assert (problem.fatal, percept.people, percept.people.blind) == (True, [], True)
    return problem


@pytest.mark.parametrize("mount", [MOUNT, None])
@pytest.mark.parametrize(
    ("true", "stated"), [(0.0002, 0.001), (0.001, 0.0002), (0.01, 0.001), (0.001, 0.01)]
)
def test_a_wrong_unit_is_named(true, stated, mount):
    depth = np.round(ROOM[0] * (0.001 / true)).astype(np.uint16)
    problem = refusal(depth, replace(CAMERA, depth_unit_m=stated, mount=mount))
    assert problem.code == "wrong_unit"
    assert f"--depth-unit {true}," in problem.message


def test_whole_metres_are_a_wrong_unit():
    assert refusal(ROOM[0] // 1000, MOUNTED).code == "wrong_unit"


@pytest.mark.parametrize(
    "wrong",
    [
        {"height_m": 1.5},
        {"height_m": 0.9},
        {"pitch_deg": -15},
        {"pitch_deg": 22},
        {"roll_deg": 90},
        {"roll_deg": 180},
    ],
)
def test_a_wrong_mount_is_refused_with_the_measured_one(wrong):
    problem = refusal(ROOM[0], replace(CAMERA, mount=replace(MOUNT, **wrong)))
    measured = Mount(**yaml.safe_load(problem.message.split(" says ")[1].split(". ")[0]))
    assert problem.code == "wrong_mount"
    assert (errors(measured, MOUNT) < [0.015, 0.3]).all()


@pytest.mark.parametrize("index", [33, 39, 78])  # they show ceilings with lamps, and platforms
def test_no_single_view_refuses_a_right_mount(index, tmp_path):
    splits = {"validation": changed(PARAMETERS.simulate.splits["validation"], frames=12)}
    settings = changed(PARAMETERS.simulate, splits=splits)
    simulate_recording(tmp_path / "recording", settings, "validation", index)
    model = load_model("depth")
    for frame in open_recording(tmp_path / "recording"):
        assert not any(problem.fatal for problem in Examiner(model=model)(frame).problems)


def test_a_bump_is_borne_but_a_knocked_camera_is_not():
    knocked = [render(Mount(1.2, 24, 1), seed=seed) for seed in range(2)]
    assert not any(problems(ROOM + knocked * 3 + ROOM))
    *_, lasting, mended = problems(ROOM + knocked * 10 + ROOM[:1])
    assert ([(p.code, p.fatal) for p in lasting], mended) == ([("wrong_mount", True)], ())


@pytest.mark.parametrize("distance", [0.3, 0.8, 2.0])
def test_a_robot_may_face_a_wall(distance):
    wall = [((distance, -9, 0), (9, 9, 9))]
    assert not any(problems([render(MOUNT, wall, seed=seed) for seed in range(3)]))


def test_intrinsics_for_another_resolution():
    problem = refusal(ROOM[0][::2, ::2], MOUNTED)
    assert problem.code == "wrong_resolution"
    assert all(part in problem.message for part in ("120×90", "240×180", "by 0.5"))


@pytest.mark.parametrize("mount", [MOUNT, None])
def test_intrinsics_that_claim_the_right_size_but_are_for_half_of_it(mount):
    halved = replace(CAMERA, fx=85, fy=85, cx=59.5, cy=44.5, mount=mount)
    assert refusal(ROOM[0], halved).code == "wrong_resolution"


def test_a_cropped_image_with_its_mount_is_accepted():
    cropped = replace(MOUNTED, width=180, height=140)
    assert problems([ROOM[0][:140, :180]], cropped) == [()]


def test_no_intrinsics():
    assert refusal(ROOM[0], None).code == "no_intrinsics"
    assert not Examiner(camera=MOUNTED)(frames_of(ROOM, None)[0]).problems


def test_a_cloud_that_cannot_be_projected_is_a_problem():
    points = CAMERA.rays() * ROOM[0][..., None]
    percept = Perceiver()(Cloud(0, None, points.astype(np.float32)))
    assert ([p.code for p in percept.problems], percept.people.blind) == (["bad_cloud"], True)


@pytest.mark.parametrize("camera", [MOUNTED, CAMERA])
@pytest.mark.parametrize(
    ("depths", "expected"), [([], ["empty"]), ([BLANK] * 20, ["empty"]), ([BLANK, *ROOM], [])]
)
def test_only_a_stream_with_no_readings_at_all_is_empty(depths, expected, camera):
    perceive = Perceiver()
    for frame in frames_of(depths, camera):
        percept, blank = perceive(frame), frame.depth is BLANK
        assert [(p.code, p.fatal) for p in percept.problems] == [("blind", False)] * blank
        assert percept.people.blind == blank
    assert [problem.code for problem in perceive.conclude() if problem.fatal] == expected


def test_a_frozen_stream_is_suspected_then_refused_then_forgiven():
    found = [[(p.code, p.fatal) for p in some] for some in problems([ROOM[0]] * 16 + ROOM[1:])]
    assert found == [[]] * 4 + [[("frozen", False)]] * 10 + [[("frozen", True)]] * 2 + [[]]


def test_a_buffer_that_is_filled_again_is_not_frozen():
    examine, frame = Examiner(), frames_of([BLANK.copy()], MOUNTED)[0]
    for depth in ROOM * 10:
        frame.depth[:] = depth
        assert not examine(frame).problems


def test_a_bad_model_is_refused_before_any_frame():
    with pytest.raises(PasserbyError, match="ONNX"):
        Perceiver(example().path / "camera.yaml")
