"""`passerby inspect`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from passerby.cli.inputs import (
    describe_camera,
    describe_laser,
    describe_mount,
    stated_mount,
    views,
)
from passerby.errors import PasserbyError
from passerby.perception import Examiner, Findings, Problem, ScanExaminer
from passerby.recordings.opening import open_source
from passerby.recordings.series import MaybeMirroredError
from passerby.recordings.stated import refuse_on_scans
from passerby.sensors.camera import Mount
from passerby.sensors.readings import Cloud, Frame, Reading, Scan, Source

CHECKED_FRAMES = 100
_MOST_FRAMES = 1000  # where all so far are blind, as while a camera starts
_ONLY_NOTES = ("blind", "floor_unseen", "floor_presumed")  # nothing is known to be wrong


@dataclass
class _Report:
    source: Source
    first: Reading | None
    findings: Findings | None = None  # the first that has a mount, or else the last
    problems: dict[str, Problem] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, *problems: Problem) -> None:
        for problem in problems:
            known = self.problems.setdefault(problem.code, problem)
            if problem.fatal and not known.fatal:
                self.problems[problem.code] = problem


def run(
    input: Path,
    topic: str | None,
    camera: str | None,
    mount: Sequence[float] | None,
    depth_unit: float | None,
    mirrored: bool | None,
    as_json: bool,
) -> None:
    stated = stated_mount(mount, camera)
    try:
        report = _examine(open_source(input, camera, topic, depth_unit, mirrored), stated)
    except MaybeMirroredError as error:
        report = _examine(open_source(input, camera, topic, depth_unit, False), stated)
        report.add(Problem("maybe_mirrored", str(error), True))
    print(json.dumps(_fields(report)) if as_json else _plain(report, camera))


def _examine(source: Source, mount: Mount | None) -> _Report:
    refuse_on_scans(source, mount=mount)
    report, checked = _Report(source, next(iter(source), None)), 0
    examine = ScanExaminer() if source.kind == "scan" else Examiner(mount=mount)
    try:
        for problems in islice(_problems(report, examine), _MOST_FRAMES):
            checked += 1
            report.add(*problems)
            if checked >= CHECKED_FRAMES and "blind" not in (one.code for one in problems):
                break
        report.add(*examine.conclude())
    except MaybeMirroredError:
        raise
    except PasserbyError as error:
        report.add(Problem("unreadable", str(error), True))
    if CHECKED_FRAMES <= checked < len(source):
        report.notes.append(f"The first {checked} frames were checked.")
    return report


def _problems(report: _Report, examine: Examiner | ScanExaminer) -> Iterator[Sequence[Problem]]:
    """Of each frame."""
    if isinstance(examine, ScanExaminer):
        yield from (examine(scan) for scan in report.source if isinstance(scan, Scan))
        return
    examine.prime(views(report.source))
    for findings in map(examine, views(report.source)):
        if report.findings is None or report.findings.mount is None:
            report.findings = findings
        yield findings.problems


def _size(reading: Reading) -> tuple[int, int]:
    if isinstance(reading, Frame):
        return reading.depth.shape[1], reading.depth.shape[0]
    if isinstance(reading, Cloud):
        return reading.points.shape[1], reading.points.shape[0]
    return len(reading.ranges), 1


def _median_range(reading: Reading) -> float | None:
    with np.errstate(invalid="ignore"):
        if isinstance(reading, Frame):
            ranges = reading.depth[reading.depth < 65535] * reading.unit_m
        elif isinstance(reading, Cloud):
            ranges = np.linalg.norm(reading.points.astype(np.float64), axis=-1)
        else:
            ranges = reading.ranges.astype(np.float64)
    ranges = ranges[np.isfinite(ranges) & (ranges > 0)]
    return round(float(np.median(ranges)), 4) if ranges.size else None


def _sorted_out(report: _Report) -> tuple[list[Problem], list[str], bool]:
    """The problems, the notes, and whether `detect` can use the input."""
    found = report.problems.values()
    problems = [one for one in found if one.fatal or one.code not in _ONLY_NOTES]
    asides = [one.message for one in found if one not in problems]
    fit = not any(problem.fatal for problem in problems)
    return problems, [*report.source.notes, *asides, *report.notes], fit


def _fields(report: _Report) -> dict[str, object]:
    source, first, findings = report.source, report.first, report.findings
    width, height = _size(first) if first else (None, None)
    problems, notes, fit = _sorted_out(report)
    fields: dict[str, object] = {
        "kind": source.kind,
        "topic": source.topic,
        "frames": len(source),
        "width": width,
        "height": height,
        "median_range_m": first and _median_range(first),
    }
    if findings and findings.mount:
        fields["mount"] = {key: round(value, 3) for key, value in asdict(findings.mount).items()}
        fields["mount_source"] = findings.mount_source
    return fields | {
        "fit": fit,
        "problems": [problem.message for problem in problems],
        "problem_codes": [problem.code for problem in problems],
        "notes": notes,
    }


def _plain(report: _Report, camera: str | None) -> str:
    source, first, findings = report.source, report.first, report.findings
    problems, notes, fit = _sorted_out(report)
    rows = [("Kind", source.kind), ("Topic", source.topic), ("Frames", str(len(source)))]
    if first:
        median = _median_range(first)
        rows.append(("Size", "{}×{}".format(*_size(first))))
        rows.append(("Median range", "no readings" if median is None else f"{median:.3f} m"))
    if isinstance(first, Scan):
        rows.append(("Laser", describe_laser(first)))
    if findings:
        rows.append(("Camera", describe_camera(source, findings.frame, camera)))
        rows.append(("Mount", describe_mount(findings.mount, findings.mount_source)))
    rows += [("Note", note) for note in notes]
    rows += [("Problem", problem.message) for problem in problems]
    lines = [f"{name + ':':14}{text}" for name, text in rows if text]
    return "\n".join([*lines, "Fit for detection." if fit else "Not fit for detection."])
