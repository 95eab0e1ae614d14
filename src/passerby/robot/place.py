"""Where the robot is, on a topic of its own."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from passerby.errors import PasserbyError
from passerby.perception import ScanExaminer
from passerby.robot.bus import Bus, Delivery
from passerby.ros.messages import STRING, make
from passerby.sensors.readings import Scan

if TYPE_CHECKING:
    from passerby.places.labeller import PlaceLabeller


class PlaceTeller:
    """The bundled model is loaded at the first scan. A stated one is checked at once."""

    def __init__(self, bus: Bus, name: str, model: Path | None) -> None:
        self.publish = bus.publisher(f"/{name}/place", STRING, Delivery(), depth=1)
        self._label = _labeller(model) if model else None
        self._examiners: dict[str, ScanExaminer] = defaultdict(ScanExaminer)

    def __call__(self, scans: Mapping[str, Scan]) -> str:
        """Publish the place of the first scan that tells. Return it, or why none does."""
        refusals = []
        for topic, scan in scans.items():
            try:
                for problem in self._examiners[topic](scan):
                    if problem.fatal:
                        raise PasserbyError(problem.message)
                self._label = self._label or _labeller(None)
                place = self._label(scan)
            except PasserbyError as error:
                refusals.append(f"{topic}: {error}")
            else:
                self.publish(make(STRING, data=place.name))
                return place.name
        return f"unknown: {' '.join(refusals) or 'no laser scans come.'}"


def _labeller(model: Path | None) -> "PlaceLabeller":
    from passerby.places.labeller import PlaceLabeller

    return PlaceLabeller(model=model)
