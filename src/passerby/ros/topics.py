"""Which topic to read, and which others go with it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from passerby.errors import PasserbyError
from passerby.ros.images import DEPTH_ENCODINGS
from passerby.ros.messages import (
    CAMERA_INFO,
    CLOUD,
    COMPRESSED_IMAGE,
    IMAGE,
    SCAN,
    TF,
    Message,
    frame_of,
)
from passerby.sensors.readings import Kind

KINDS: dict[str, Kind] = {IMAGE: "depth", COMPRESSED_IMAGE: "depth", CLOUD: "cloud", SCAN: "scan"}

_TRANSPORT = re.compile(r"/(compressedDepth|compressed)$")
_ALIGNED_TO = re.compile(r"_to_[a-z0-9]+")
_CONTENT = re.compile(
    r"depth|colou?r|rgb(?!d)|mono|infra|(?<![a-z])(?:near)?ir(?![a-z])|amplitude|intensity|conf"
    r"|disparity|thermal|signal|reflec|noise|mask|label|segment"
)
_CAMERA = re.compile(r"cam|depth|rgbd|kinect|realsense|xtion|astra|zed|oak|tof|stereo")
# The parts of a name that tell one camera's outputs apart, and not one camera from another.
_OUTPUT = re.compile(
    r"(_?(depth|image|raw|rect(ified)?|[hs]w|registered|(un)?aligned|filtered|downsampled?"
    r"|color|rgb|points?2?|cloud2?|sd|q?hd))+"
)


@dataclass(frozen=True)
class Topic:
    """`encoding` and `frame_id` are a message's, and empty until one has been seen."""

    name: str
    type: str
    encoding: str = ""
    frame_id: str = ""

    def seen(self, message: Message) -> Self:
        encoding = message.encoding if self.type == IMAGE else ""
        if self.type == COMPRESSED_IMAGE:
            declared, _, _ = message.format.partition(";")
            lossy = "jp" in message.format.lower()
            encoding = "jpeg" if lossy else declared if ";" in message.format else ""
        return replace(self, encoding=encoding, frame_id=frame_of(message))

    @property
    def stream(self) -> str:
        """The name, with a leading slash and without image_transport's suffix."""
        return _TRANSPORT.sub("", "/" + self.name.lstrip("/"))


@dataclass(frozen=True)
class Choice:
    topic: Topic
    camera_info: Topic | None
    transforms: tuple[Topic, ...]
    lasers: tuple[Topic, ...] = ()  # other than `topic`

    @property
    def kind(self) -> Kind:
        return KINDS[self.topic.type]


def choose(topics: Iterable[Topic], wanted: str | None = None) -> Choice:
    """The topic that is `wanted`, or else the only one that fits. Errors list the choices."""
    known = sorted(set(topics), key=lambda topic: (topic.name, topic.type))
    readable = list(filter(_is_readable, known))
    fitting = best_fitting(known)
    if wanted is None:
        if len(fitting) > 1:
            raise PasserbyError(f"several topics fit. Choose one with --topic: {_list(fitting)}")
        if not fitting:
            fix = "If one of these does, name it with --topic" if readable else "The topics are"
            raise PasserbyError(
                "no topic holds depth images, a point cloud or laser scans. "
                f"{fix}: {_list(readable or known)}"
            )
        return _with_companions(fitting[0], known)
    named = [topic for topic in known if topic.name.strip("/") == wanted.strip("/")]
    named = named or [topic for topic in readable if topic.stream == "/" + wanted.strip("/")]
    if usable := list(filter(_is_readable, named)):
        return _with_companions(min(usable, key=lambda topic: _rank(topic, known)), known)
    cause = f"there is nothing on {wanted}"
    if named:
        cause = f"{wanted} holds {named[0].encoding or named[0].type}, and no distances"
    raise PasserbyError(f"{cause}. The choices for --topic: {_list(readable)}")


def lasers_among(topics: Iterable[Topic], wanted: Sequence[str] | None) -> list[Topic]:
    """Those that are `wanted`, in that order, or else all by name."""
    scans = sorted({topic for topic in topics if topic.type == SCAN}, key=lambda topic: topic.name)
    if wanted is None:
        return scans
    by_name = {topic.name.strip("/"): topic for topic in scans}
    names = dict.fromkeys(name.strip("/") for name in wanted)
    if missing := [name for name in names if name not in by_name]:
        raise PasserbyError(
            f"there are no scans on /{missing[0]}. The choices for --lasers: {_list(scans)}"
        )
    return [by_name[name] for name in names]


def with_lasers(choice: Choice, topics: Sequence[Topic], wanted: Sequence[str] | None) -> Choice:
    """By default all but those with a TF tree of their own, which are another robot's."""
    lasers = [laser for laser in lasers_among(topics, wanted) if laser.name != choice.topic.name]
    if wanted is None:
        trees = set(choice.transforms)
        lasers = [one for one in lasers if trees >= set(_with_companions(one, topics).transforms)]
    return replace(choice, lasers=tuple(lasers))


def is_static(topic: Topic) -> bool:
    return topic.name.endswith("tf_static")


def depth_cameras(topics: Sequence[Topic]) -> list[Topic]:
    """The best topic of each."""
    clouds = [topic for topic in topics if topic.type == CLOUD and _CAMERA.search(topic.name)]
    fitting = [topic for topic in topics if _holds_depth(topic, topics)] + clouds
    best: dict[str, Topic] = {}
    for topic in sorted(fitting, key=lambda topic: _rank(topic, topics)):
        parts = _ALIGNED_TO.sub("", topic.stream).split("/")
        name = "".join(f"{part}/" for part in parts if not _OUTPUT.fullmatch(part))
        # /oak/points is of /oak/stereo/image_raw, and so is what is made of it under /oak/stereo.
        images = (known for known, other in best.items() if other.type != CLOUD)
        if topic.type != CLOUD or not any(_nested(name, known) for known in images):
            best.setdefault(name, topic)
    return list(best.values())


def _nested(*namespaces: str) -> bool:
    outer, inner = sorted(namespaces)
    return outer != "/" and inner.startswith(outer)


def best_fitting(topics: Sequence[Topic]) -> list[Topic]:
    """The depth cameras, or failing those the clouds, or else the lasers."""
    clouds, scans = ([topic for topic in topics if topic.type == kind] for kind in (CLOUD, SCAN))
    return depth_cameras(topics) or clouds or scans


def _is_readable(topic: Topic) -> bool:
    other_codec = topic.type == COMPRESSED_IMAGE and topic.name.endswith(("/zstd", "/ffmpeg"))
    return topic.type in KINDS and topic.encoding in ("", *DEPTH_ENCODINGS) and not other_codec


def _holds_depth(topic: Topic, topics: Sequence[Topic]) -> bool:
    if not _is_readable(topic) or KINDS[topic.type] != "depth":
        return False
    # The last word decides: /depth_camera/ir/image is infra-red, /rgb/depth/image is depth.
    # The transport is no such word: ROS offers /compressedDepth of every image, of colour too.
    if words := _CONTENT.findall(_ALIGNED_TO.sub("", topic.stream.lower())):
        return bool(words[-1] == "depth")
    if topic.name.endswith("/compressedDepth"):  # where its raw image is there too, that tells
        return not any(other.type == IMAGE and other.stream == topic.stream for other in topics)
    return topic.encoding in ("16UC1", "32FC1")  # mono16 is as often a grey picture


def _rank(topic: Topic, topics: Sequence[Topic]) -> tuple[bool, ...]:
    """Lowest for what needs no option, has the camera's whole view and is quickest to decode."""
    return (
        topic.type != CLOUD and _camera_info(topic, topics) is None,
        topic.type == CLOUD,
        bool(re.search("_to_|registered|/q?hd/", topic.name)),
        topic.type == COMPRESSED_IMAGE,
        topic.name.endswith("/compressed"),
    )


def _with_companions(topic: Topic, topics: Sequence[Topic]) -> Choice:
    trees = [t for t in topics if t.type == TF and re.search(r"(^|/)tf(_static)?$", t.name)]
    # Robots that share a bag may each have a tree in their namespace, with the same frames in it.
    own = [t for t in trees if topic.stream.startswith(t.stream.rpartition("/")[0] + "/")]
    info = _camera_info(topic, topics) if KINDS[topic.type] == "depth" else None
    return Choice(topic, info, tuple(own))


def _camera_info(image: Topic, topics: Sequence[Topic]) -> Topic | None:
    """By name, or else by frame. Another lens's intrinsics would be worse than none."""
    infos = {topic.stream: topic for topic in topics if topic.type == CAMERA_INFO}
    folder = image.stream.rpartition("/")[0]
    names = (
        f"{image.stream}/camera_info",
        f"{image.stream}_camera_info",
        f"{image.stream}_info",
        f"{folder}/depth_camera_info",
        f"{folder}/camera_info",  # image_transport's rule
        f"{folder.removesuffix('/image')}/info/camera_info",  # the RealSense SDK's
    )
    by_name = [infos[name] for name in names if name in infos]
    by_frame = [info for info in infos.values() if info.frame_id == image.frame_id != ""]
    return next(iter(by_name + by_frame), None)


def _list(topics: Sequence[Topic]) -> str:
    """An encoding that holds no distances is named, since the topic's name may promise some."""
    names = {
        topic.name
        if topic.encoding in ("", *DEPTH_ENCODINGS)
        else f"{topic.name} ({topic.encoding})"
        for topic in topics
    }
    return ", ".join(sorted(names)) or "none"
