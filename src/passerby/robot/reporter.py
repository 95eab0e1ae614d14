"""One report, told three ways: in /diagnostics, in the log and in the heartbeat."""

import logging
import math
import time

from passerby.errors import PasserbyError
from passerby.robot.bus import Bus, Delivery
from passerby.robot.heartbeat import beat
from passerby.robot.status import Report
from passerby.ros.messages import DIAGNOSTICS, header, make

_log = logging.getLogger(__name__)
_LOG_LEVELS = (logging.INFO, logging.WARNING, logging.ERROR)
_REPEAT_S = 10.0  # before the log says a thing again, so that a state that flaps cannot flood it


class Reporter:
    def __init__(self, bus: Bus, name: str) -> None:
        self.publish = bus.publisher("/diagnostics", DIAGNOSTICS, Delivery(), depth=1)
        self._name, self._has_beaten = name, False
        self._last_logged: object = None
        self._logged_at: dict[object, float] = {}

    def __call__(self, report: Report, topic: str, figures: dict[str, str], now: float) -> None:
        self._beat(report, now)
        codes = [problem.code for problem in report.problems]
        values = {"state": str(report.state), "problems": ", ".join(codes), **figures}
        status = make(
            "diagnostic_msgs/msg/DiagnosticStatus",
            level=report.level,
            name=f"{self._name}: people detection",
            message=report.message,
            hardware_id=topic,
            values=[
                make("diagnostic_msgs/msg/KeyValue", key=k, value=v) for k, v in values.items()
            ],
        )
        self.publish(make(DIAGNOSTICS, header=header(time.time(), ""), status=[status]))
        # A problem's message may hold measurements, which are no news.
        news = report.state, topic, *codes
        if news != self._last_logged and self._is_due(news, now):
            self._last_logged = news
            _log.log(_LOG_LEVELS[report.level], f"{report.state}: {report.message}")

    def _beat(self, report: Report, now: float) -> None:
        try:
            beat(report.state, report.message)
            self._has_beaten = True
        except PasserbyError as error:
            if not self._has_beaten:
                raise
            if self._is_due("heartbeat", now):  # a disk that fills up does not stop the detections
                _log.error(error)

    def _is_due(self, news: object, now: float) -> bool:
        if now - self._logged_at.get(news, -math.inf) < _REPEAT_S:
            return False
        recent = {old: when for old, when in self._logged_at.items() if now - when < _REPEAT_S}
        self._logged_at = recent | {news: now}
        return True
