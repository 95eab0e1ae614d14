"""From any reading to people, with the checks that say when they cannot be trusted."""

from passerby.perception.examiner import Examiner, Findings
from passerby.perception.perceiver import Perceiver, Percept
from passerby.perception.problems import Problem
from passerby.perception.scan_examiner import ScanExaminer

__all__ = ["Examiner", "Findings", "Perceiver", "Percept", "Problem", "ScanExaminer"]
