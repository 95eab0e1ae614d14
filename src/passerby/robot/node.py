"""The node: from the newest frame to its people, or to the reason why there are none."""

import logging
import time
from dataclasses import replace

from passerby.errors import PasserbyError
from passerby.perception import Perceiver, Percept, Problem
from passerby.perception.problems import OF_ANOTHER_LASER
from passerby.robot.announcer import Announcer
from passerby.robot.bus import Bus, Delivery
from passerby.robot.feed import Feed
from passerby.robot.finder import Finder
from passerby.robot.heartbeat import State
from passerby.robot.outputs import Stage, no_markers
from passerby.robot.place import PlaceTeller
from passerby.robot.reporter import Reporter
from passerby.robot.settings import NodeSettings
from passerby.robot.status import Status
from passerby.ros.messages import DETECTIONS, MARKERS, TF, Message, header, stamp_of

_log = logging.getLogger(__name__)
_REPORT_EVERY_S = 0.5
_IDLE_WAIT_S, _SETTLING_WAIT_S = 0.1, 0.02


class Node:
    def __init__(self, bus: Bus, settings: NodeSettings, perceive: Perceiver) -> None:
        self._bus, self._settings, self._perceive = bus, settings, perceive
        name = settings.name
        self._detections = bus.publisher(f"/{name}/detections", DETECTIONS, Delivery(), depth=1)
        self._markers = bus.publisher(f"/{name}/markers", MARKERS, Delivery(), depth=1)
        self._tf = bus.publisher("/tf", TF, Delivery(), depth=1)
        self._reporter, self._announce = Reporter(bus, name), Announcer(bus, name)
        self._finder = Finder(bus, settings.topic, settings.lasers, settings.camera is None)
        self._place = PlaceTeller(bus, name, settings.place_model)
        self._feed: Feed | None = None
        self._status, self._next_report = Status(time.monotonic()), 0.0
        self._floor_id, self._floor_stamp = f"{name}_floor", None
        self._mount, self._last_failure = "unknown", ""

    def step(self) -> None:
        """Wait a moment for something to do, and do it."""
        self._bus.wait(_SETTLING_WAIT_S if self._finder.settling else _IDLE_WAIT_S)
        now = time.monotonic()
        in_use = self._feed.choice.topic if self._feed and self._feed.has_delivered else None
        if self._finder.look(now, in_use):
            self._follow(now)
        outcome = self._answer(self._feed, now) if self._feed else None
        if outcome:
            self._status.note(*outcome, taken=now, now=time.monotonic())
        # Best just after a frame: a CameraInfo, which also wakes us, comes just before the next.
        if now >= self._next_report + (0 if outcome else _IDLE_WAIT_S):
            self._next_report = now + _REPORT_EVERY_S
            self._report(time.monotonic())

    def _follow(self, now: float) -> None:
        choice, feed = self._finder.choice, self._feed
        if feed and choice and choice.topic.name == feed.choice.topic.name:
            feed.follow(choice)
        elif choice or (feed and not feed.has_delivered):  # a camera that has gone may come back
            if feed:
                feed.subscriptions.follow([])
            self._feed = None
            if choice:
                self._feed = Feed(self._bus, choice, self._settings.depth_unit_m, now)
                _log.info(f"reading {choice.topic.name}")
        publishers = (
            self._detections,
            self._markers,
            self._tf,
            self._reporter.publish,
            self._place.publish,
        )
        readers = self._feed.subscriptions.readers if self._feed else []
        self._announce(readers, [publisher.writer for publisher in publishers])

    def _answer(self, feed: Feed, now: float) -> tuple[State, list[Problem]] | None:
        topic = feed.choice.topic.name
        try:
            if (taken := feed.take(now)) is None:
                return None
            message, reading = taken
            percept = self._perceive(reading)
            self._publish(message, percept)
        except PasserbyError as error:
            return State.BLIND, [Problem("bad_message", f"{topic}: {error}", fatal=True)]
        except Exception as error:  # a fault of ours on one frame must not take the node down
            if (failure := type(error).__name__) != self._last_failure:
                self._last_failure = failure
                _log.exception("a frame could not be processed")
            cause = f"{topic}: processing failed with {error!r}. Report it, with the log."
            return State.FAILING, [Problem("failure", cause, fatal=True)]
        if any(problem.code == "no_intrinsics" for problem in percept.problems):
            return State.WAITING, [feed.why_no_intrinsics()]
        problems = [_naming(topic, problem) for problem in percept.problems] + feed.bad_scans()
        if feed.camera_info_error and not self._settings.camera:  # an earlier one still serves
            problems.append(Problem("bad_camera_info", feed.camera_info_error, fatal=False))
        return State.BLIND if percept.people.blind else State.WORKING, problems

    def _publish(self, image: Message, percept: Percept) -> None:
        if percept.people.blind:
            self._markers(no_markers())
            return
        placement, mount = percept.frame.placement, percept.mount
        stage = Stage.of(image.header.stamp, placement, mount, self._floor_id)
        self._detections(stage.detections(percept.people))
        if self._markers.listeners:
            self._markers(stage.markers(percept.people))
        if mount is None:  # a laser's people are in its own frame
            return
        stamp = image.header.stamp if stamp_of(image) else header(time.time(), "").stamp
        if placement.frame_id and stamp != self._floor_stamp:  # tf2 complains of a repeat
            self._floor_stamp = stamp
            self._tf(stage.floor(self._floor_id, stamp))
        self._mount = (
            f"{mount.height_m:.2f} m, pitch {mount.pitch_deg:.1f}°, roll {mount.roll_deg:.1f}° "
            f"({percept.mount_source})"
        )

    def _report(self, now: float) -> None:
        feed, problem = self._feed, self._finder.problem
        if feed and self._finder.choice:
            report = self._status.report(now, feed.why_silent(), [problem] if problem else [])
        else:
            assert problem
            report = self._status.report(now, problem)
        place = self._place(feed.take_scans() if feed else {})
        figures = self._status.figures(now) | {"mount": self._mount, "place": place}
        self._reporter(report, feed.choice.topic.name if feed else "", figures, now)


def _naming(topic: str, problem: Problem) -> Problem:
    """Another laser's problem names its own topic."""
    named = problem.code.startswith(OF_ANOTHER_LASER)
    return problem if named else replace(problem, message=f"{topic}: {problem.message}")
