"""Writes bags as a robot would, with rosbags, mcap and SciPy and none of passerby's own code."""

import csv
from functools import cache

import numpy as np
import yaml
from mcap.writer import CompressionType, IndexType
from mcap.writer import Writer as McapWriter
from PIL import Image
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scipy.spatial.transform import Rotation

ROS2 = get_typestore(Stores.ROS2_JAZZY)
DEPTH, INFO = "/camera/depth/image_raw", "/camera/depth/camera_info"
OPTICAL = "camera_depth_optical_frame"
START = 1_700_000_000.0


def new(name, /, *values, **fields):
    return ROS2.types[name.replace("/", "/msg/")](*values, **fields)


def header(stamp, frame):
    time = new("builtin_interfaces/Time", *divmod(round(stamp * 1e6) * 1000, 10**9))
    return new("std_msgs/Header", time, frame)


def image(pixels, stamp=START, frame=OPTICAL, encoding=None, padding=0):
    encoding = encoding or {2: "16UC1", 4: "32FC1"}[pixels.itemsize]
    rows = np.pad(np.ascontiguousarray(pixels).view(np.uint8), [(0, 0), (0, padding)], "edge")
    layout = encoding, int(pixels.dtype.byteorder == ">"), rows.shape[1]
    return new("sensor_msgs/Image", header(stamp, frame), *pixels.shape, *layout, rows.ravel())


def compressed(data, described_as, stamp=START):
    data = np.frombuffer(data, np.uint8)
    return new("sensor_msgs/CompressedImage", header(stamp, OPTICAL), described_as, data)


def camera_info(width, height, k=None, stamp=START, frame=OPTICAL, roi=(0, 0, 0, 0), **changes):
    k = [500, 0, width / 2, 0, 501, height / 2, 0, 0, 1] if k is None else k
    fields = {"distortion_model": "plumb_bob", "d": [0] * 5, "k": k, "r": [0] * 9, "p": [0] * 12}
    fields |= {"binning_x": 0, "binning_y": 0, **changes}
    fields |= {name: np.array(fields[name], float) for name in "dkrp"}
    fields["roi"] = new("sensor_msgs/RegionOfInterest", *roi, False)
    return new("sensor_msgs/CameraInfo", header(stamp, frame), height, width, **fields)


def cloud(points, stamp=START, frame=OPTICAL, padding=0):
    """`points` is a structured array of rows and columns."""
    fields = [
        new("sensor_msgs/PointField", name, offset, {"f": 7, "d": 8, "H": 4}[kind.char], 1)
        for name, (kind, offset) in points.dtype.fields.items()
    ]
    rows = np.pad(points.view(np.uint8), [(0, 0), (0, padding)], constant_values=77)
    layout = points.dtype["x"].byteorder == ">", points.itemsize, rows.shape[1], rows.ravel()
    head = header(stamp, frame)
    return new("sensor_msgs/PointCloud2", head, *points.shape, fields, *layout, False)


def tf(parent, child, shift=(0, 0, 0), turn=(0, 0, 0), stamp=START):
    """`turn` is yaw, pitch and roll in degrees, or a quaternion."""
    turn = turn if len(turn) == 4 else Rotation.from_euler("ZYX", turn, degrees=True).as_quat()
    vector = new("geometry_msgs/Vector3", *map(float, shift))
    motion = new("geometry_msgs/Transform", vector, new("geometry_msgs/Quaternion", *turn))
    stamped = new("geometry_msgs/TransformStamped", header(stamp, parent), child, motion)
    return new("tf2_msgs/TFMessage", [stamped])


def robot_messages(folder):
    """A recording's folder as (topic, time, message), from a robot whose base_link is raised."""
    camera = yaml.safe_load((folder / "camera.yaml").read_text())
    mount, size = camera["mount"], (camera["image_width"], camera["image_height"])
    tilt = 0, mount["pitch_deg"], mount["roll_deg"]
    for link in (
        tf("base_footprint", "base_link", (0, 0, 0.2)),
        tf("base_link", "camera_link", (0.1, 0, mount["height_m"] - 0.2), tilt),
        tf("camera_link", OPTICAL, turn=(-90, 0, -90)),
    ):
        yield "/tf_static", START, link
    stamps = {}
    if (folder / "frames.csv").exists():
        rows = csv.DictReader((folder / "frames.csv").read_text().splitlines())
        stamps = {int(row["frame"]): float(row["stamp"]) for row in rows}
    for number, path in enumerate(sorted(folder.glob("depth/*.png"))):
        time = START + stamps.get(int(path.stem), number)
        lens = camera["distortion_coefficients"]["data"]
        yield "/tf", time, tf("odom", "base_footprint", stamp=time)
        yield DEPTH, time, image(np.asarray(Image.open(path)), time)
        yield INFO, time, camera_info(*size, camera["camera_matrix"]["data"], time, d=lens)


def write_bag(path, messages, storage="sqlite3"):
    """Returns the bag's path. `storage` is a key of WRITERS; bytes stand for a bad message."""
    write, *options = WRITERS[storage]
    return write(path, messages, *options)


def _serialized(messages, ros1):
    types = {}
    for topic, time, message in messages:
        data = message
        if not isinstance(message, bytes):
            types[topic] = message.__msgtype__
            data = ROS2.serialize_cdr(message, types[topic])
            data = ROS2.cdr_to_ros1(data, types[topic]) if ros1 else data
        yield topic, types[topic], round(time * 1e6) * 1000, bytes(data)


@cache
def _noetic():
    store = get_typestore(Stores.ROS1_NOETIC)
    transforms = "geometry_msgs/TransformStamped[] transforms"
    store.register(get_types_from_msg(transforms, "tf2_msgs/msg/TFMessage"))
    return store


def _write_with_rosbags(writer, messages, ros1):
    connections, store = {}, _noetic() if ros1 else ROS2
    with writer:
        for topic, type_name, time, data in _serialized(messages, ros1):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, type_name, typestore=store)
            writer.write(connections[topic], time, data)
    return writer.path


def _write_ros1(path, messages, compression):
    writer = rosbag1.Writer(path.with_suffix(".bag"))
    writer.chunk_threshold = 20_000
    if compression:
        writer.set_compression(writer.CompressionFormat[compression])
    return _write_with_rosbags(writer, messages, ros1=True)


def _write_ros2(path, messages, plugin, mode=None):
    writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[plugin])
    if mode:
        writer.set_compression(rosbag2.CompressionMode[mode], rosbag2.CompressionFormat.ZSTD)
    return _write_with_rosbags(writer, messages, ros1=False)


def _write_mcap(path, messages, profile, options):
    channels, ros1 = {}, profile == "ros1"
    with path.with_suffix(".mcap").open("wb") as file:
        writer = McapWriter(file, chunk_size=20_000, **options)
        writer.start(profile)
        for topic, type_name, time, data in _serialized(messages, ros1):
            if topic not in channels:
                name = type_name.replace("/msg/", "/") if ros1 else type_name
                schema = writer.register_schema(name, f"{profile}msg", b"")
                channels[topic] = writer.register_channel(topic, "ros1" if ros1 else "cdr", schema)
            writer.add_message(channels[topic], time, data, time)
        writer.finish()
    return path.with_suffix(".mcap")


WRITERS = {
    "ros1": (_write_ros1, None),
    "ros1-lz4": (_write_ros1, "LZ4"),
    "ros1-bz2": (_write_ros1, "BZ2"),
    "sqlite3": (_write_ros2, "SQLITE3"),
    "sqlite3-zstd-file": (_write_ros2, "SQLITE3", "FILE"),
    "sqlite3-zstd-message": (_write_ros2, "SQLITE3", "MESSAGE"),
    "mcap": (_write_ros2, "MCAP"),
    "mcap-zstd-file": (_write_ros2, "MCAP", "FILE"),
    "mcap-zstd": (_write_mcap, "ros2", {}),
    "mcap-ros1-lz4": (_write_mcap, "ros1", {"compression": CompressionType.LZ4}),
    "mcap-unchunked": (_write_mcap, "ros2", {"use_chunking": False}),
    "mcap-unindexed": (
        _write_mcap,
        "ros2",
        {"index_types": IndexType.NONE, "repeat_channels": False, "repeat_schemas": False},
    ),
}
