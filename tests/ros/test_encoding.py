from dataclasses import astuple, replace

import numpy as np
import pytest
from bags import DEPTH, ROS2, START

from passerby.ros.assembler import Assembler
from passerby.ros.encoding import encode
from passerby.ros.messages import CAMERA_INFO, DETECTIONS, MARKERS, TF, deserialize, make, serialize
from passerby.sensors.camera import KINECT2, Mount
from passerby.sensors.pose import Pose
from passerby.sensors.readings import Cloud, Frame, Scan

DEPTHS = np.random.default_rng(0).integers(0, 4000, (424, 512)).astype(np.uint16) * 5
MOUNT = Mount(1.2, 15, 90)


def published(reading):
    """What arrives at a subscriber, which has rosbags' own types for Jazzy."""
    assembler = Assembler(DEPTH)
    for topic, sent in encode(reading).items():
        message = ROS2.deserialize_cdr(serialize(sent), sent.__msgtype__)
        if sent.__msgtype__ == TF:
            assembler.add_transforms(message, topic == "/tf_static")
        elif sent.__msgtype__ == CAMERA_INFO:
            assembler.add_camera_info(message)
    return assembler.reading(message, 0)


def test_a_frame_keeps_its_camera_mount_and_odometry():
    frame = Frame(0, START + 0.25, DEPTHS, replace(KINECT2, mount=MOUNT), odometry=Pose(1, 2, -130))
    for got in (published(frame), published(published(frame))):
        assert (got.depth == DEPTHS).all()
        assert (got.stamp, got.camera) == (frame.stamp, KINECT2)
        assert astuple(got.odometry) == pytest.approx((1, 2, -130))
        np.testing.assert_allclose(got.placement.to_base[:3, :3], MOUNT.rotation(), atol=1e-9)
        assert got.placement.to_base[:3, 3] == pytest.approx([0, 0, 1.2])


def test_another_unit_is_published_in_metres():
    got = published(Frame(0, None, DEPTHS, replace(KINECT2, depth_unit_m=0.0002)))
    assert (got.depth == DEPTHS // 5).all()
    assert (got.stamp, got.camera.depth_unit_m, got.placement.to_base) == (None, 0.001, None)


def test_clouds_and_scans():
    points = np.array([[[1, 2, 3]], [[np.nan] * 3]], np.float32)
    np.testing.assert_equal(published(Cloud(0, 1, points)).points, points)
    scan = published(Scan(0, 1, points.ravel(), 1.5, -0.25))
    np.testing.assert_equal(scan.ranges, points.ravel())
    assert (scan.first_angle, scan.angle_step) == (1.5, -0.25)


def test_a_message_needs_only_the_fields_that_matter():
    markers = make(MARKERS, markers=[make("visualization_msgs/msg/Marker", text="7")])
    (marker,) = ROS2.deserialize_cdr(serialize(markers), MARKERS).markers
    assert (marker.text, marker.pose.orientation.w, marker.points) == ("7", 1, [])
    results = [make("vision_msgs/msg/ObjectHypothesisWithPose")]
    sent = make(DETECTIONS, detections=[make("vision_msgs/msg/Detection3D", results=results)])
    (detection,) = deserialize(serialize(sent), DETECTIONS).detections
    assert detection.results[0].pose.covariance.tolist() == [0] * 36
