"""Readings as the messages that a robot would publish."""

import math

import numpy as np

from passerby.ros.messages import CAMERA_INFO, CLOUD, IMAGE, SCAN, TF, Message, header, make
from passerby.ros.rigid import from_matrix, to_matrix
from passerby.sensors.camera import Camera
from passerby.sensors.pose import Transform
from passerby.sensors.readings import Cloud, Frame, Reading, Scan

BASE_FRAME, ODOMETRY_FRAME = "base_footprint", "odom"
_FRAMES = {Frame: "camera_depth_optical_frame", Cloud: "cloud", Scan: "laser"}


def encode(reading: Reading, stamp: float | None = None) -> dict[str, Message]:
    """Messages by topic, in the order to publish them. `stamp` replaces the reading's own."""
    stamp = reading.stamp if stamp is None else stamp
    head = header(stamp, reading.placement.frame_id or _FRAMES[type(reading)])
    messages = _transforms(reading, stamp, head.frame_id)
    if isinstance(reading, Cloud):
        return messages | {"/camera/depth/points": cloud_message(reading, head)}
    if isinstance(reading, Scan):
        return messages | {"/scan": scan_message(reading, head)}
    if reading.camera:
        messages["/camera/depth/camera_info"] = camera_info_message(reading.camera, head)
    return messages | {"/camera/depth/image_raw": image_message(reading, head)}


def image_message(frame: Frame, head: Message) -> Message:
    """16UC1 if the unit is millimetres, and else 32FC1 metres: CameraInfo has no unit."""
    unit = frame.camera.depth_unit_m if frame.camera else 0.001
    if unit == 0.001:
        encoding, pixels = "16UC1", np.ascontiguousarray(frame.depth, "<u2")
    else:
        metres = np.where((frame.depth > 0) & (frame.depth < 65535), frame.depth * unit, np.nan)
        encoding, pixels = "32FC1", np.ascontiguousarray(metres, "<f4")
    height, width = pixels.shape
    size = {"height": height, "width": width, "step": width * pixels.itemsize}
    return make(IMAGE, header=head, encoding=encoding, data=pixels.view(np.uint8).ravel(), **size)


def camera_info_message(camera: Camera, head: Message) -> Message:
    matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]], float)
    rational = len(camera.distortion) > 5
    return make(
        CAMERA_INFO,
        header=head,
        height=camera.height,
        width=camera.width,
        distortion_model="rational_polynomial" if rational else "plumb_bob",
        d=np.array(camera.lens()[: 8 if rational else 5]),
        k=matrix.ravel(),
        r=np.eye(3).ravel(),
        p=(matrix @ np.eye(3, 4)).ravel(),
    )


def cloud_message(cloud: Cloud, head: Message) -> Message:
    height, width, _ = cloud.points.shape
    fields = [
        make("sensor_msgs/msg/PointField", name=name, offset=4 * axis, datatype=7, count=1)
        for axis, name in enumerate("xyz")
    ]
    data = np.ascontiguousarray(cloud.points, "<f4").view(np.uint8).ravel()
    size = {"height": height, "width": width, "point_step": 12, "row_step": 12 * width}
    return make(CLOUD, header=head, fields=fields, data=data, **size)


def scan_message(scan: Scan, head: Message) -> Message:
    ranges = np.asarray(scan.ranges, np.float32)
    return make(
        SCAN,
        header=head,
        angle_min=scan.first_angle,
        angle_max=scan.first_angle + scan.angle_step * (len(ranges) - 1),
        angle_increment=scan.angle_step,
        range_max=float(np.nanmax(ranges, initial=0)) + 1,
        ranges=np.where(np.isnan(ranges), np.float32("inf"), ranges),
    )


def transform_message(
    transform: Transform, parent: str, child: str, stamp: float | None
) -> Message:
    """A TFMessage for the transform from `child`'s coordinates to `parent`'s."""
    x, y, z, *turn = from_matrix(transform)
    motion = make(
        "geometry_msgs/msg/Transform",
        translation=make("geometry_msgs/msg/Vector3", x=x, y=y, z=z),
        rotation=make("geometry_msgs/msg/Quaternion", **dict(zip("xyzw", turn, strict=True))),
    )
    stamped = make(
        "geometry_msgs/msg/TransformStamped",
        header=header(stamp, parent),
        child_frame_id=child,
        transform=motion,
    )
    return make(TF, transforms=[stamped])


def _transforms(reading: Reading, stamp: float | None, frame_id: str) -> dict[str, Message]:
    """From the stated mount and odometry, or else from the TF that the reading came with."""
    placement, messages = reading.placement, {}
    base, to_base, base_to_odometry = placement.base_id, placement.to_base, None
    if isinstance(reading, Frame) and reading.camera and (mount := reading.camera.mount):
        base, to_base = BASE_FRAME, np.eye(4)
        to_base[:3, :3], to_base[2, 3] = mount.rotation(), mount.height_m
        if pose := reading.odometry:
            half = math.radians(pose.yaw_deg) / 2
            base_to_odometry = to_matrix((pose.x, pose.y, 0, 0, 0, math.sin(half), math.cos(half)))
    elif to_base is not None and placement.to_odometry is not None:
        base_to_odometry = placement.to_odometry @ np.linalg.inv(to_base)
    if to_base is not None and base != frame_id:
        messages["/tf_static"] = transform_message(to_base, base, frame_id, stamp)
    if base_to_odometry is not None:
        messages["/tf"] = transform_message(base_to_odometry, ODOMETRY_FRAME, base, stamp)
    return messages
