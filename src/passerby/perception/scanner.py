"""One laser's people, with the checks that say when they cannot be trusted."""

from passerby.errors import PasserbyError
from passerby.laser.detector import LaserDetector
from passerby.model import Model
from passerby.people import People
from passerby.perception.problems import Problem
from passerby.perception.scan_examiner import BLIND_SCAN, ScanExaminer
from passerby.sensors.laser import as_scan
from passerby.sensors.readings import Scan


class Scanner:
    def __init__(self, model: Model, min_score: float) -> None:
        self.examine = ScanExaminer()
        self._detect = LaserDetector(model=model, min_score=min_score)

    def __call__(self, scan: Scan) -> tuple[People, tuple[Problem, ...]]:
        try:
            scan = as_scan(scan)
        except PasserbyError as error:
            return People(blind=True), (Problem("bad_array", str(error), True),)
        problems = self.examine(scan)
        if any(problem.fatal or problem == BLIND_SCAN for problem in problems):
            return People(blind=True), problems
        people = self._detect(scan)
        return people, (*problems, BLIND_SCAN) if people.blind else problems
