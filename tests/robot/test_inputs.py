"""What the node reads and what it answers, over real DDS."""

from dataclasses import replace
from io import BytesIO
from itertools import cycle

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
    rig.await_tf(map(rig.messages, frames), reliable)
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

    def compressed(frame):
        messages, png = rig.messages(frame), BytesIO()
        Image.fromarray(frame.depth).save(png, "PNG")
        messages[f"{IMAGE_TOPIC}/compressedDepth"] = make(
            COMPRESSED_IMAGE,
            header=messages.pop(IMAGE_TOPIC).header,
            format="16UC1; compressedDepth png",
            data=np.frombuffer(bytes(12) + png.getvalue(), np.uint8),
        )
        return messages

    rig.start("run", "--no-track")
    rig.await_tf(map(compressed, frames))
    answer = rig.answer(compressed(frames[0]))
    assert_same(on_floor(answer, optical_to_floor(frames[0].camera.mount)), expected[0])
    rig.until(lambda: not rig.publishers["/camera/color/image_raw"].listeners)


def test_a_cloud_is_answered_in_its_own_frame(rig, frames, expected):
    frame = frames[0]
    body_to_optical = np.eye(4)
    body_to_optical[:3, :3] = [[0, -1, 0], [0, 0, -1], [1, 0, 0]]
    to_floor = optical_to_floor(frame.camera.mount) @ body_to_optical
    placement = replace(
        frame.placement, frame_id="head", base_id="base_footprint", to_base=to_floor
    )

    def cloud(frame):
        depth = np.where(frame.depth > 0, frame.depth / 1000, np.nan)[..., None]
        points = (frame.camera.rays() * depth @ body_to_optical[:3, :3]).astype(np.float32)
        return rig.messages(Cloud(0, None, points, placement))

    rig.start("run", "--no-track")
    rig.await_tf(map(cloud, frames))
    answer = rig.answer(cloud(frame))
    assert answer.header.frame_id == "head"
    centers = np.array([pose[:3, 3] for _, _, pose, _ in on_floor(answer, to_floor)])
    near = [person for person in expected[0] if person["x"] < 7]  # a virtual camera is coarser
    assert near
    for person in near:
        assert np.linalg.norm(centers - person["box"]["center"], axis=1).min() < 0.15


def test_a_name_that_tells_nothing_and_a_camera_info_that_comes_late(rig, frames):
    endless = cycle(frames)

    def send(with_info=False):
        messages = rig.messages(next(endless))
        info, image = messages.pop(INFO_TOPIC), messages.pop(IMAGE_TOPIC)
        messages |= {"/front/camera_info": info} if with_info else {}
        rig.send(messages | {"/front/image": image})

    rig.start("run")
    assert "/front/image" in rig.diagnosis(ERROR, "no_camera_info", send).message
    rig.await_health(3, "waiting", send)
    assert not rig.detections
    rig.until(lambda: rig.detections, lambda: send(with_info=True))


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
    undecided.wait()

    (tmp_path / "lens.yaml").write_text((EXAMPLE / "camera.yaml").read_text())
    (tmp_path / "node.yaml").write_text("topic: rear/depth/image_raw\ncamera: lens.yaml\n")
    rig.start("run", "--settings", tmp_path / "node.yaml", "--no-track")
    answer = rig.answer(camera("rear"))
    assert_same(on_floor(answer, optical_to_floor(frames[0].camera.mount)), expected[0])
    rig.until(lambda: not rig.publishers["/front/depth/image_raw"].listeners)


def test_play_feeds_it_and_tracks_have_ids_and_markers(rig):
    rig.start("run")
    rig.start("play", EXAMPLE, "--loop", "--rate", 5)
    assert values(rig.diagnosis(OK))["state"] == "working"

    def a_frame_with_both():
        for answer in rig.detections:
            for array in rig.heard["/passerby/markers"]:
                if answer.detections and array.markers[0].header == answer.header:
                    return answer, array.markers

    answer, (clear, *drawn) = rig.until(a_frame_with_both)
    ids = [int(detection.id) for detection in answer.detections]
    assert len(set(ids)) == len(ids)
    assert clear.action == clear.DELETEALL
    boxes = [marker for marker in drawn if marker.type == marker.CUBE]
    assert [(box.pose, box.scale) for box in boxes] == [
        (detection.bbox.center, detection.bbox.size) for detection in answer.detections
    ]
    assert len({(marker.ns, marker.id) for marker in drawn}) == len(drawn)
    assert all(marker.lifetime.sec for marker in drawn)
