"""Puts a sensor's messages together with its CameraInfo, with TF and with other lasers."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from passerby.errors import PasserbyError
from passerby.ros.frames import is_world
from passerby.ros.images import read_pixels
from passerby.ros.intrinsics import read_cameras
from passerby.ros.messages import CLOUD, SCAN, Message, frame_of, stamp_of
from passerby.ros.ranges import read_points, read_ranges
from passerby.ros.rigid import to_matrix
from passerby.ros.tf import TransformBuffer
from passerby.sensors.camera import Camera
from passerby.sensors.pose import Placement, Pose
from passerby.sensors.readings import Cloud, Frame, Reading, Scan
from passerby.sensors.units import MILLIMETRE, from_floats

_MAX_RESOLUTIONS = 8
_KEPT_SCANS = 32  # of each other laser, since an image may come late
_SATURATED = 65535
_OPTICAL_TO_BODY = to_matrix((0, 0, 0, -0.5, 0.5, -0.5, 0.5))


class Assembler:
    """One for each stream. It holds no reading back, and its memory is bounded.

    Wherever a message's stamp is zero, `received` stands in for it.
    """

    def __init__(self, topic: str, depth_unit_m: float = MILLIMETRE) -> None:
        self.transforms = TransformBuffer()
        self._topic, self._depth_unit_m = topic, depth_unit_m
        self._cameras: dict[tuple[int, ...], Camera] = {}  # by image shape, the newest last
        self._scans: dict[str, deque[Scan]] = {}

    def follow_lasers(self, topics: Iterable[str]) -> None:
        """The other lasers, whose scans go with each reading."""
        self._scans = {name: self._scans.get(name, deque(maxlen=_KEPT_SCANS)) for name in topics}

    def add_scan(self, topic: str, message: Message, received: float | None = None) -> Scan:
        """Of another laser. Raises PasserbyError for one that is malformed."""
        scan = _scan(message, 0, stamp_of(message) or received, Placement(frame_of(message)))
        self._scans[topic].append(scan)
        return scan

    def placed(self, scan: Scan) -> Scan:
        placement = self.transforms.placement(scan.placement.frame_id, scan.stamp)
        return replace(scan, placement=placement)

    def add_camera_info(self, info: Message) -> None:
        """Raises PasserbyError for one that cannot be used, and keeps the cameras that it had."""
        try:
            cameras = read_cameras(info, self._topic)
        except PasserbyError as error:
            raise PasserbyError(f"the CameraInfo cannot be used: {error}") from None
        for camera in cameras:
            self._cameras.pop((camera.height, camera.width), None)
            self._cameras[camera.height, camera.width] = camera
        while len(self._cameras) > _MAX_RESOLUTIONS:
            del self._cameras[next(iter(self._cameras))]

    def add_transforms(self, tf: Message, static: bool, received: float | None = None) -> None:
        for transform in tf.transforms:
            self.transforms.add(transform, static, received)

    def reading(self, message: Message, number: int, received: float | None = None) -> Reading:
        """From an image, a cloud or a scan. Raises PasserbyError for one that is malformed."""
        stamp = stamp_of(message) or received
        reading = self._alone(message, number, stamp)
        lasers = {topic: self._nearest(scans, stamp) for topic, scans in self._scans.items()}
        return replace(reading, lasers=lasers) if lasers else reading

    def _nearest(self, scans: deque[Scan], stamp: float | None) -> Scan | None:
        if not scans:
            return None
        return self.placed(min(reversed(scans), key=lambda s: abs((s.stamp or 0) - (stamp or 0))))

    def _alone(self, message: Message, number: int, stamp: float | None) -> Reading:
        placement = self.transforms.placement(frame_of(message), stamp)
        if message.__msgtype__ == CLOUD:
            return self._cloud(message, number, stamp, placement)
        if message.__msgtype__ == SCAN:
            return _scan(message, number, stamp, placement)
        return self._frame(message, number, stamp, _of_the_lens(placement))

    def _cloud(self, cloud: Message, number: int, stamp: float | None, at: Placement) -> Cloud:
        """One in the odometry frame or a map's is brought to the robot, which saw it."""
        points = read_points(cloud)
        if at.to_base is not None and is_world(at.frame_id):
            to_base = at.to_base[:3].astype(np.float32)
            points = points @ to_base[:, :3].T + to_base[:, 3]
            at = at.of_part(np.linalg.inv(at.to_base).astype(np.float64))
        return Cloud(number, stamp, points, at)

    def _frame(self, image: Message, number: int, stamp: float | None, at: Placement) -> Frame:
        pixels = read_pixels(image)
        if pixels.dtype == np.float32:
            depth, metric = from_floats(pixels)
        else:
            depth, metric = np.asarray(pixels, np.uint16), False
            if depth.max() == _SATURATED:
                depth = depth * (depth != _SATURATED)
        # Failing this resolution's, the newest: the health check then names the mismatch.
        camera = self._cameras.get(depth.shape) or next(reversed(self._cameras.values()), None)
        if camera and not metric and self._depth_unit_m != MILLIMETRE:
            camera = replace(camera, depth_unit_m=self._depth_unit_m)
        odometry = None if at.to_odometry is None else Pose.under(at.to_odometry)
        return Frame(number, stamp, depth, camera, at, odometry, metric)


def _scan(scan: Message, number: int, stamp: float | None, at: Placement) -> Scan:
    return Scan(number, stamp, read_ranges(scan), scan.angle_min, scan.angle_increment, at)


def _of_the_lens(at: Placement) -> Placement:
    """Gazebo's images often name the camera's body, whose z is up and whose y is level."""
    if at.to_base is None or "optical" in at.frame_id.lower():
        return at
    _, y_rise, z_rise, _ = at.to_base[2]
    return at.of_part(_OPTICAL_TO_BODY) if z_rise > 0.5 and abs(y_rise) < 0.25 else at
