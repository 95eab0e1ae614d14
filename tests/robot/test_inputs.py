"""What the node reads and what it answers, over real DDS."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from support import EXAMPLE

from passerby.ros.messages import COMPRESSED_IMAGE, IMAGE, make
from passerby.sensors.readings import Cloud
from robot.rig import (
    ERROR,
    IMAGE_TOPIC,
    INFO_TOPIC,
    OK,
    assert_same,
    on_floor,
    optical_to_floor,
    pose_matrix,
    values,
)


@pytest.mark.parametrize("reliable", [True, False])
def test_with_no_options_but_no_tracking_it_answers_as_detect(rig, frames, expected, reliable):
    rig.start("run", "--no-track")
    for frame, people in zip(frames, expected, strict=True):
        messages = rig.messages(frame)
        image = messages[IMAGE_TOPIC]
        image.header.stamp.nanosec += 789  # which a float of seconds would lose
        answer = rig.answer(messages, reliable)
        assert answer.header == image.header
        assert_same(on_floor(answer, optical_to_floor(frame.camera.mount)), people)
        assert {detection.id for detection in answer.detections} == {""}

    def floors():
        links = (link for message in rig.heard["/tf"] for link in message.transforms)
        return [link for link in links if link.header == image.header]

    (floor,) = rig.until(floors)
    assert floor.child_frame_id == "passerby_floor"
    to_image = pose_matrix(floor.transform.translation, floor.transform.rotation)
    assert_same(on_floor(answer, np.linalg.inv(to_image)), people)


def test_compressed_depth_among_a_drivers_other_topics(rig, frames, expected):
    for stream in ("/camera/color/image_raw", "/camera/infra1/image_rect_raw"):
        rig.publisher(stream, IMAGE)
        rig.publisher(f"{stream}/compressedDepth", COMPRESSED_IMAGE)
    messages, png = rig.messages(frames[0]), BytesIO()
    Image.fromarray(frames[0].depth).save(png, "PNG")
    messages[f"{IMAGE_TOPIC}/compressedDepth"] = make(
        COMPRESSED_IMAGE,
        header=messages.pop(IMAGE_TOPIC).header,
        format="16UC1; compressedDepth png",
        data=np.frombuffer(bytes(12) + png.getvalue(), np.uint8),
    )
    rig.start("run", "--no-track")
    answer = rig.answer(messages)
    assert_same(on_floor(answer, optical_to_floor(frames[0].camera.mount)), expected[0])
    assert rig.publishers["/camera/color/image_raw"].listeners == 0


def test_a_cloud_is_answered_in_its_own_frame(rig, frames, expected):
    frame = frames[0]
    depth = np.where(frame.depth > 0, frame.depth / 1000, np.nan)[..., None]
    body_to_optical = np.eye(4)
    body_to_optical[:3, :3] = [[0, -1, 0], [0, 0, -1], [1, 0, 0]]
    points = (frame.camera.rays() * depth @ body_to_optical[:3, :3]).astype(np.float32)
    to_floor = optical_to_floor(frame.camera.mount) @ body_to_optical
    placement = replace(
        frame.placement, frame_id="head", base_id="base_footprint", to_base=to_floor
    )
    rig.start("run", "--no-track")
    answer = rig.answer(rig.messages(Cloud(0, None, points, placement)))
    assert answer.header.frame_id == "head"
    centers = np.array([pose[:3, 3] for _, _, pose, _ in on_floor(answer, to_floor)])
    near = [person for person in expected[0] if person["x"] < 7]  # a virtual camera is coarser
    assert near
    for person in near:
        assert np.linalg.norm(centers - person["box"]["center"], axis=1).min() < 0.15


def test_a_name_that_tells_nothing_and_a_camera_info_that_comes_late(rig, frames):
    messages = rig.messages(frames[0])
    info = messages.pop(INFO_TOPIC)
    messages["/front/image"] = messages.pop(IMAGE_TOPIC)
    rig.start("run")
    status = rig.diagnosis(ERROR, "no_camera_info", lambda: rig.send(messages))
    assert "/front/image" in status.message
    assert rig.command("health").returncode == 3
    assert not rig.detections
    assert rig.answer({"/front/camera_info": info, **messages})


def test_two_cameras_are_listed_and_the_settings_choose(rig, frames, expected, tmp_path):
    def camera(name):
        image = rig.messages(frames[0])[IMAGE_TOPIC]
        return {f"/{name}/depth/image_raw": image}

    rig.send(camera("front") | camera("rear"))
    undecided = rig.start("run")
    status = rig.diagnosis(ERROR, "no_topic")
    assert "/front/depth/image_raw, /rear/depth/image_raw" in status.message
    rig.until(lambda: status.message in rig.log.read_text())
    undecided.terminate()

    (tmp_path / "lens.yaml").write_text((EXAMPLE / "camera.yaml").read_text())
    (tmp_path / "node.yaml").write_text("topic: rear/depth/image_raw\ncamera: lens.yaml\n")
    rig.start("run", "--settings", tmp_path / "node.yaml", "--no-track")
    answer = rig.answer(camera("rear"))
    assert_same(on_floor(answer, optical_to_floor(frames[0].camera.mount)), expected[0])
    assert rig.publishers["/front/depth/image_raw"].listeners == 0


def test_play_feeds_it_and_tracks_have_ids_and_markers(rig):
    rig.start("run")
    rig.start("play", EXAMPLE, "--loop", "--rate", 5)
    assert values(rig.diagnosis(OK))["state"] == "working"
    answer = rig.until(lambda: next((m for m in rig.detections if m.detections), None))
    ids = [int(detection.id) for detection in answer.detections]
    assert len(set(ids)) == len(ids)

    def markers():
        arrays = (message.markers for message in rig.heard["/passerby/markers"])
        return next((array for array in arrays if array[0].header == answer.header), None)

    clear, *drawn = rig.until(markers)
    assert clear.action == clear.DELETEALL
    boxes = [marker for marker in drawn if marker.type == marker.CUBE]
    assert [(box.pose, box.scale) for box in boxes] == [
        (detection.bbox.center, detection.bbox.size) for detection in answer.detections
    ]
    assert len({(marker.ns, marker.id) for marker in drawn}) == len(drawn)
    assert all(marker.lifetime.sec for marker in drawn)
