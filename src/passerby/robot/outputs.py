"""A frame's people as messages, in the frame that its image or scan named."""

import colorsys
import math
from typing import Self

import numpy as np

from passerby.people import Person
from passerby.ros.encoding import transform_message
from passerby.ros.messages import DETECTIONS, MARKERS, Message, make
from passerby.ros.rigid import from_matrix
from passerby.sensors.camera import Mount
from passerby.sensors.pose import Placement, Transform
from passerby.tracking import Track

_MARKER = "visualization_msgs/msg/Marker"
_ARROW, _CUBE, _TEXT = 0, 1, 9
_DELETE_ALL = 3
_MARKER_LIFETIME_S = 2  # so that they also go when the camera or the node stops
_THINNEST_M = 0.05  # RViz complains of a flat box, which is what a laser gives
_SLOWEST_ARROW_M_S = 0.2


class Stage:
    """Where one frame's people stand: the floor frame, as seen from the header's."""

    def __init__(self, header: Message, floor_to_header: Transform) -> None:
        self._header, self._from_floor = header, floor_to_header

    @classmethod
    def of(cls, stamp: Message, placement: Placement, mount: Mount | None, floor_id: str) -> Self:
        """An image that names no frame gets the floor frame itself. A laser has no mount."""
        header = make("std_msgs/msg/Header", stamp=stamp, frame_id=placement.frame_id or floor_id)
        if not placement.frame_id or mount is None:
            return cls(header, np.eye(4))
        return cls(header, placement.to_frame @ mount.floor_to_optical())

    def floor(self, floor_id: str, stamp: Message) -> Message:
        """The floor frame, as a leaf of TF's tree."""
        message = transform_message(self._from_floor, self._header.frame_id, floor_id, None)
        message.transforms[0].header.stamp = stamp  # to the nanosecond
        return message

    def detections(self, people: list[Person]) -> Message:
        return make(DETECTIONS, header=self._header, detections=list(map(self._detection, people)))

    def markers(self, people: list[Person]) -> Message:
        markers = [make(_MARKER, header=self._header, action=_DELETE_ALL)]
        for index, person in enumerate(people):
            markers += self._markers(person, index)
        return make(MARKERS, markers=markers)

    def _detection(self, person: Person) -> Message:
        center = self._pose(*person.box.center, math.radians(person.box.yaw_deg))
        result = make(
            "vision_msgs/msg/ObjectHypothesisWithPose",
            hypothesis=make(
                "vision_msgs/msg/ObjectHypothesis", class_id=person.posture, score=person.score
            ),
            pose=make("geometry_msgs/msg/PoseWithCovariance", pose=center),
        )
        return make(
            "vision_msgs/msg/Detection3D",
            header=self._header,
            results=[result],
            bbox=make("vision_msgs/msg/BoundingBox3D", center=center, size=_size(*person.box.size)),
            id=str(person.id) if isinstance(person, Track) else "",
        )

    def _markers(self, person: Person, index: int) -> list[Message]:
        track = person if isinstance(person, Track) else None
        red, green, blue = colorsys.hsv_to_rgb(0.618 * track.id % 1 if track else 0.33, 0.7, 1)

        def marker(group: str, shape: int, opacity: float, **fields: object) -> Message:
            return make(
                _MARKER,
                header=self._header,
                ns=group,
                id=index,
                type=shape,
                color=make("std_msgs/msg/ColorRGBA", r=red, g=green, b=blue, a=opacity),
                lifetime=make("builtin_interfaces/msg/Duration", sec=_MARKER_LIFETIME_S),
                **fields,
            )

        center = self._pose(*person.box.center, math.radians(person.box.yaw_deg))
        overhead = self._pose(person.x, person.y, person.height + 0.25, 0)
        opacity = 0.25 if track and track.unseen_s else 0.6
        label = f"{track.id}\n{person.posture}" if track else person.posture
        size = _size(*(max(side, _THINNEST_M) for side in person.box.size))
        markers = [
            marker("boxes", _CUBE, opacity, pose=center, scale=size),
            marker("labels", _TEXT, 1, pose=overhead, scale=_size(0, 0, 0.16), text=label),
        ]
        if track and track.velocity and (speed := math.hypot(*track.velocity)) > _SLOWEST_ARROW_M_S:
            ahead, left = track.velocity
            feet = self._pose(person.x, person.y, 0.05, math.atan2(left, ahead))
            markers.append(
                marker("velocities", _ARROW, 1, pose=feet, scale=_size(speed, 0.05, 0.05))
            )
        return markers

    def _pose(self, x: float, y: float, z: float, yaw: float) -> Message:
        cos, sin = math.cos(yaw), math.sin(yaw)
        on_floor = np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, z], [0, 0, 0, 1]])
        x, y, z, qx, qy, qz, qw = from_matrix(self._from_floor @ on_floor)
        return make(
            "geometry_msgs/msg/Pose",
            position=make("geometry_msgs/msg/Point", x=x, y=y, z=z),
            orientation=make("geometry_msgs/msg/Quaternion", x=qx, y=qy, z=qz, w=qw),
        )


def no_markers() -> Message:
    return make(MARKERS, markers=[make(_MARKER, action=_DELETE_ALL)])


def _size(x: float, y: float, z: float) -> Message:
    return make("geometry_msgs/msg/Vector3", x=x, y=y, z=z)
