"""Message types, as in ROS 2 Humble, and their bytes. Later releases send the same bytes."""

import struct
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from passerby.errors import PasserbyError

Message: TypeAlias = Any  # rosbags makes the classes at run time

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
CLOUD = "sensor_msgs/msg/PointCloud2"
SCAN = "sensor_msgs/msg/LaserScan"
TF = "tf2_msgs/msg/TFMessage"
FLOAT = "std_msgs/msg/Float32"
STRING = "std_msgs/msg/String"
DETECTIONS = "vision_msgs/msg/Detection3DArray"
MARKERS = "visualization_msgs/msg/MarkerArray"
DIAGNOSTICS = "diagnostic_msgs/msg/DiagnosticArray"

_VISION_MSGS = {
    "ObjectHypothesis": ["string class_id", "float64 score"],
    "ObjectHypothesisWithPose": [
        "vision_msgs/ObjectHypothesis hypothesis",
        "geometry_msgs/PoseWithCovariance pose",
    ],
    "BoundingBox3D": ["geometry_msgs/Pose center", "geometry_msgs/Vector3 size"],
    "Detection3D": [
        "std_msgs/Header header",
        "vision_msgs/ObjectHypothesisWithPose[] results",
        "vision_msgs/BoundingBox3D bbox",
        "string id",
    ],
    "Detection3DArray": ["std_msgs/Header header", "vision_msgs/Detection3D[] detections"],
}


@cache
def typestore() -> Typestore:
    store = get_typestore(Stores.ROS2_HUMBLE)
    for name, fields in _VISION_MSGS.items():
        store.register(get_types_from_msg("\n".join(fields), f"vision_msgs/msg/{name}"))
    return store


def deserialize(data: bytes | memoryview, type_name: str, ros1: bool = False) -> Message:
    """A ROS 2 message, also from ROS 1's bytes. A ROS 2 message's arrays are views of `data`."""
    store, view = typestore(), memoryview(data)
    layout = store.get_msgdef(type_name)
    readers = {b"\0\0": layout.deserialize_cdr_be, b"\0\1": layout.deserialize_cdr_le}
    # As in ROS, bytes after the last field are passed over: the RealSense SDK appends a field.
    # rosbags' own calls refuse them.
    try:
        if ros1:
            size, _ = layout.getsize_ros1_to_cdr(view, 0, None, 0, store)
            view = store.ros1_to_cdr(view[:size], type_name)
        return readers[bytes(view[:2])](view[4:], 0, layout.cls, store)[0]
    except (SerdeError, struct.error, ValueError, LookupError):
        raise PasserbyError(
            f"its {len(data)} bytes are not a {type_name}. Check what publishes it."
        ) from None


def serialize(message: Message) -> bytes:
    """CDR, with its four-byte encapsulation header."""
    return bytes(typestore().serialize_cdr(message, message.__msgtype__))


def make(type_name: str, /, **fields: object) -> Message:
    """A message whose other fields are zero or empty, and whose rotations are none."""
    return typestore().types[type_name](**{**_defaults(type_name), **fields})  # type: ignore[arg-type]


def header(stamp: float | None, frame_id: str) -> Message:
    seconds, nanoseconds = divmod(round((stamp or 0) * 1e6) * 1000, 10**9)
    time = make("builtin_interfaces/msg/Time", sec=seconds, nanosec=nanoseconds)
    return make("std_msgs/msg/Header", stamp=time, frame_id=frame_id)


def stamp_of(message: Message) -> float | None:
    """In seconds. None if the publisher left it at zero."""
    return float(message.header.stamp.sec + message.header.stamp.nanosec / 1e9) or None


def frame_of(message: Message) -> str:
    """ROS 1 allowed a leading slash, which is no part of the name."""
    return str(message.header.frame_id).lstrip("/")


@cache
def _defaults(type_name: str) -> dict[str, object]:
    """Messages share these values, so give a field to `make` and never change one in place."""
    fields = {name: _default(*field) for name, field in typestore().fielddefs[type_name][1]}
    return fields | {"w": 1.0} if type_name == "geometry_msgs/msg/Quaternion" else fields


def _default(node: Nodetype, detail: Any) -> object:
    if node == Nodetype.NAME:
        return make(detail)
    if node == Nodetype.BASE:
        return {"string": "", "bool": False, "float32": 0.0, "float64": 0.0}.get(detail[0], 0)
    (item_node, item), length = detail
    length = length if node == Nodetype.ARRAY else 0
    if item_node == Nodetype.NAME or item[0] == "string":
        return [_default(item_node, item)] * length
    return np.zeros(length, item[0])
