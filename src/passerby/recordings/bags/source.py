"""One topic of a bag as readings, with the CameraInfo and TF that go with it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from passerby.errors import PasserbyError, accessing
from passerby.recordings.bags.bag import Bag, decode
from passerby.recordings.bags.storage import Channel, Record
from passerby.ros.assembler import Assembler
from passerby.ros.messages import CAMERA_INFO, COMPRESSED_IMAGE, FLOAT, IMAGE, SCAN, TF, Message
from passerby.ros.tf import MAX_FRAMES
from passerby.ros.topics import Topic, choose, depth_cameras, is_static, with_lasers
from passerby.sensors.readings import Reading
from passerby.sensors.units import MILLIMETRE

_LOOK_AHEAD_S = 0.2  # so that TF has a sample on each side of a reading
_START_UP_S = 3.0  # by when every frame of a robot's TF has been published
_TRIES = 30  # for a topic's first good message
Moment = tuple[int, float]  # how often the recorder's clock has jumped back, and its time


def open_bag(
    path: Path, topic: str | None = None, lasers: Sequence[str] | None = ()
) -> "BagSource":
    """With no `topic`, the only one that fits. `lasers` go with its readings; None is all."""
    with accessing(path):
        return BagSource(path, Bag(path), topic, lasers)


class BagSource:
    """A reading's number is its message's place in the topic, so a bad message leaves a gap."""

    def __init__(
        self, path: Path, bag: Bag, topic: str | None, lasers: Sequence[str] | None
    ) -> None:
        self.path, self._bag = path, bag
        self._bad: Counter[str] = Counter()
        self._first_cause: dict[str, str] = {}
        channels = {self._describe(channel): channel for channel in bag.counts}
        self._of_a_camera = bool(depth_cameras(list(channels)))
        try:
            choice = with_lasers(choose(channels, topic), list(channels), lasers)
        except PasserbyError as error:
            raise PasserbyError("\n".join([f"{path}: {error}", *self.notes[:1]])) from None
        self.kind, self.topic = choice.kind, choice.topic.name
        self._channel = channels[choice.topic]
        self._info = [channels[choice.camera_info]] if choice.camera_info else []
        self._lasers = [channels[laser] for laser in choice.lasers]
        self._is_static = {channels[tree]: is_static(tree) for tree in choice.transforms}
        self._early_transforms = list(self._first_transforms())
        self._depth_unit_m = self._realsense_unit()

    @property
    def notes(self) -> list[str]:
        notes = self._bag.notes
        silent = depth_cameras(
            [Topic(topic, type_name) for topic, type_name, _ in self._bag.silent]
        )
        if silent and not self._of_a_camera:
            notes.append(
                f"{min(topic.name for topic in silent)} has no messages. Record it again while the "
                "camera runs, with a QoS that matches its publisher's."
            )
        return notes + [
            f"left out {self._bad[topic] or 1} of the messages on {topic}. The first: {cause}"
            for topic, cause in self._first_cause.items()
        ]

    def __len__(self) -> int:
        return self._bag.counts[self._channel]

    def __iter__(self) -> Iterator[Reading]:
        assembler, good = self._primed(), 0
        companions = list(map(self._timed, (*self._info, *self._is_static, *self._lasers)))
        waiting = {stream: next(stream, None) for stream in companions}
        for number, ((laps, time), record) in enumerate(self._timed(self._channel)):
            for stream in companions:
                while (due := waiting[stream]) and due[0] <= (laps, time + _LOOK_AHEAD_S):
                    self._take(assembler, due[1])
                    waiting[stream] = next(stream, None)
            try:
                reading = assembler.reading(decode(record), number, record.received or None)
            except PasserbyError as error:
                self._leave_out(record, error)
            else:
                good += 1
                yield reading
        if not good and self._bad[self.topic]:
            cause = self._first_cause[self.topic]
            raise PasserbyError(f"{self.path}: no message on {self.topic} can be read: {cause}")

    def _primed(self) -> Assembler:
        """Knowing the camera and the robot from the start, however late they were recorded."""
        assembler = Assembler(self.topic, self._depth_unit_m)
        assembler.follow_lasers(channel.topic for channel in self._lasers)
        for transform, static, received in self._early_transforms:
            assembler.transforms.add(transform, static, received)
        for channel in self._info:
            for record in islice(self._bag.records(channel), _TRIES):
                if self._take(assembler, record):
                    break
        self._bad.clear()  # they are counted when their turn comes
        return assembler

    def _take(self, assembler: Assembler, record: Record) -> bool:
        try:
            if record.channel.type == TF:
                static = self._is_static[record.channel]
                assembler.add_transforms(decode(record), static, record.received)
            elif record.channel.type == SCAN:
                assembler.add_scan(record.channel.topic, decode(record), record.received or None)
            else:
                assembler.add_camera_info(decode(record))
        except PasserbyError as error:
            self._leave_out(record, error)
            return False
        return True

    def _leave_out(self, record: Record, error: PasserbyError) -> None:
        self._bad[record.channel.topic] += 1
        self._first_cause.setdefault(record.channel.topic, str(error))

    def _timed(self, channel: Channel) -> Iterator[tuple[Moment, Record]]:
        laps, before = 0, 0.0
        for record in self._bag.records(channel):
            laps, before = laps + (record.received < before - 1), record.received
            yield (laps, record.received), record

    def _first_transforms(self) -> Iterator[tuple[Message, bool, float]]:
        children: set[str] = set()
        for channel, static in self._is_static.items():
            start = None
            for record in self._bag.records(channel):
                start = record.received if start is None else start
                if not static and record.received > start + _START_UP_S:
                    break
                with suppress(PasserbyError):
                    for transform in decode(record).transforms:
                        if transform.child_frame_id not in children and len(children) < MAX_FRAMES:
                            children.add(transform.child_frame_id)
                            yield transform, static, record.received

    def _first_messages(self, channel: Channel) -> Iterator[Message]:
        for record in islice(self._bag.records(channel), _TRIES):
            with suppress(PasserbyError):
                yield decode(record)

    def _describe(self, channel: Channel) -> Topic:
        topic = Topic(channel.topic, channel.type)
        if channel.type in (IMAGE, COMPRESSED_IMAGE, CAMERA_INFO):
            return next(map(topic.seen, self._first_messages(channel)), topic)
        return topic

    def _realsense_unit(self) -> float:
        """The RealSense SDK records the unit, which is not a millimetre on every model."""
        sensor = re.escape(self.topic.partition("/Depth_")[0])
        for channel in self._bag.counts:
            named = re.fullmatch(f"{sensor}/option/Depth[ _]Units/value", channel.topic)
            for unit in self._first_messages(channel) if named and channel.type == FLOAT else ():
                if 1e-5 <= (metres := round(float(unit.data), 8)) <= 0.1:
                    return metres
        return MILLIMETRE
