"""The node with lasers, alone and beside a camera."""

from itertools import cycle, groupby

import bags
import numpy as np
import walkabout
from walkabout import CORRIDOR, FRONT, LENS_AHEAD_M, MOUNT, REAR, STEPS, Lidar, moment, walker

from passerby.robot.bus import Delivery
from passerby.robot.settings import load_settings
from passerby.ros.messages import STRING, deserialize
from robot.rig import ERROR, OK, WARNING, on_floor, optical_to_floor, values


def static(*links):
    transforms = [link.transforms[0] for link in links]
    return {"/tf_static": bags.new("tf2_msgs/TFMessage", transforms)}


def answer(rig, messages):
    """The node's messages are of other classes than those that are sent, so never equal."""
    header = [*messages.values()][-1].header

    def key(header):
        return header.stamp.sec, header.stamp.nanosec, header.frame_id

    return rig.until(
        lambda: next((m for m in rig.detections if key(m.header) == key(header)), None),
        lambda: rig.send(messages),
        every_s=0.5,
    )


def places(message, to_floor):
    return [complex(*pose[:2, 3]) for _, _, pose, _ in on_floor(message, to_floor)]


def test_one_track_follows_a_person_out_of_the_cameras_view(rig):
    rig.send(static(*walkabout.links()) | moment(0))
    rig.start("run")
    rig.await_listeners()
    first_steps = cycle([moment(0), moment(1)])
    rig.diagnosis(OK, meanwhile=lambda: rig.send(next(first_steps)), mount="(tf)")
    seen = set()
    for step in range(2, STEPS):
        message = answer(rig, moment(step))
        (place,) = places(message, optical_to_floor(MOUNT))
        assert abs(place + LENS_AHEAD_M - walker(step)) < 0.35
        seen |= {(one.id, one.results[0].hypothesis.class_id) for one in message.detections}
    assert [posture for _, posture in seen] == ["standing"]


def test_lasers_lead_until_a_camera_comes_and_never_again(rig):
    behind, stamps = -2 + 0.5j, iter(np.arange(bags.START - 999, bags.START, 0.1))

    def scans():
        stamp = next(stamps)
        return {lidar.topic: lidar.scan([behind], stamp) for lidar in (REAR, FRONT)}

    rig.send(static(*walkabout.links()) | scans())
    rig.start("run")
    rig.await_listeners()  # else the first laser to be discovered would keep the lead
    rig.until(lambda: rig.detections and rig.detections[-1].detections, lambda: rig.send(scans()))
    (place,) = places(rig.detections[-1], np.eye(4))
    assert rig.detections[-1].header.frame_id == FRONT.frame
    assert abs(place - FRONT.sees(behind)) < 0.2
    rig.diagnosis(OK, meanwhile=lambda: rig.send(scans()), place="240°")

    answer(rig, moment(0))
    late = {topic: message for topic, message in moment(30).items() if "camera" in topic}
    status = rig.diagnosis(WARNING, "laser_silent", lambda: rig.send(late))
    assert REAR.topic in status.message
    del rig.publishers[bags.DEPTH]
    rig.diagnosis(ERROR, "no_publisher", lambda: rig.send(scans()))
    rig.diagnosis(ERROR, "no_publisher", lambda: rig.send(scans()))
    leaders = groupby(message.header.frame_id for message in rig.detections)
    assert [frame for frame, _ in leaders] == [FRONT.frame, bags.OPTICAL]


def test_a_played_scan_that_goes_all_round_tells_the_place(rig, tmp_path):
    times = bags.START + np.arange(5) / 10
    scans = [("/scan", time, Lidar("laser").scan([], time, CORRIDOR)) for time in times]
    ear = rig.bus.subscribe("/passerby/place", STRING, Delivery(), 1)
    rig.start("run")
    rig.start("play", bags.write_bag(tmp_path / "bag", scans), "--loop")
    assert deserialize(rig.until(ear.take)[0], STRING).data == "corridor"
    assert values(rig.diagnosis(OK, place="corridor"))["place"] == "corridor"


def test_settings_name_lasers_and_models_beside_their_file(tmp_path):
    path = tmp_path / "settings.yaml"
    path.write_text("lasers: none\nlaser_model: legs.onnx\n")
    settings = load_settings(path)
    assert (settings.lasers, settings.laser_model) == ((), tmp_path / "legs.onnx")
    assert load_settings(path, lasers=("/a", "b")).lasers == ("/a", "b")
